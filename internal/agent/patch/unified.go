// Package patch reads the two ways in which agents log a change: unified diffs,
// and the "*** Begin Patch" form that the apply_patch tool takes.
package patch

import (
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// Hunks returns the hunks of one file's unified diff. It skips file headers,
// and keeps what there is of a hunk that was cut short.
func Hunks(diff string) []provenance.Hunk {
	var hunks []provenance.Hunk
	oldLeft, newLeft := 0, 0
	for line := range strings.Lines(diff) {
		line = withoutEnding(line)
		if before, after, ok := parseHeader(line); ok {
			hunks = append(hunks, provenance.Hunk{OldStart: before.start, NewStart: after.start})
			oldLeft, newLeft = before.length, after.length
			continue
		}
		if line == "" {
			line = " "
		}
		switch {
		case line[0] == ' ' && oldLeft > 0 && newLeft > 0:
			oldLeft, newLeft = oldLeft-1, newLeft-1
		case line[0] == '-' && oldLeft > 0:
			oldLeft--
		case line[0] == '+' && newLeft > 0:
			newLeft--
		default:
			continue
		}
		last := &hunks[len(hunks)-1]
		last.Lines = append(last.Lines, line)
	}
	return hunks
}

// Adding returns the one hunk that adds text at a line, which is 0 if unknown.
func Adding(text string, line int) []provenance.Hunk {
	hunk := provenance.Hunk{OldStart: line, NewStart: line}
	for added := range strings.Lines(text) {
		hunk.Lines = append(hunk.Lines, "+"+strings.TrimRight(added, "\r\n"))
	}
	return []provenance.Hunk{hunk}
}

type span struct{ start, length int }

// parseHeader reads a line such as "@@ -3 +3,4 @@".
func parseHeader(line string) (before, after span, ok bool) {
	rest, isHeader := strings.CutPrefix(line, "@@ -")
	if !isHeader {
		return span{}, span{}, false
	}
	ranges, _, _ := strings.Cut(rest, " @@")
	oldRange, newRange, _ := strings.Cut(ranges, " +")
	before, oldOK := parseSpan(oldRange)
	after, newOK := parseSpan(newRange)
	return before, after, oldOK && newOK
}

func parseSpan(text string) (span, bool) {
	first, count, counted := strings.Cut(text, ",")
	if !counted {
		count = "1"
	}
	start, startErr := strconv.ParseUint(first, 10, 30)
	length, lengthErr := strconv.ParseUint(count, 10, 30)
	return span{int(start), int(length)}, startErr == nil && lengthErr == nil
}

func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}
