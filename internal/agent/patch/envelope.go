package patch

import (
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Edits returns what a patch in the "*** Begin Patch" form asks for, with paths
// taken from dir. The form has no line numbers.
func Edits(text, dir string) (edits []provenance.Edit) {
	operations := map[string]provenance.EditOp{
		"*** Add File": provenance.OpWrite, "*** Update File": provenance.OpPatch, "*** Delete File": provenance.OpDelete,
	}
	var bodies [][]string // the lines of each edit
	for line := range strings.Lines(text) {
		line = withoutEnding(line)
		marker, name, _ := strings.Cut(line, ":")
		if strings.TrimRight(marker, " \t") == "*** End Patch" {
			break
		}
		switch name, last := strings.TrimSpace(name), len(edits)-1; {
		case operations[marker] != "" && name != "":
			edits, bodies = append(edits, provenance.Edit{Op: operations[marker], Path: source.AbsPath(dir, name)}), append(bodies, nil)
		case last < 0:
		case marker != "*** Move to":
			bodies[last] = append(bodies[last], line)
		case name != "" && edits[last].Op == provenance.OpPatch:
			edits[last] = provenance.Edit{Op: provenance.OpMove, From: edits[last].Path, Path: source.AbsPath(dir, name)}
		}
	}
	for i, body := range bodies {
		if edits[i].Op == provenance.OpWrite {
			edits[i].New = addedText(body)
		} else if edits[i].Op != provenance.OpDelete {
			edits[i].Hunks = bareHunks(body)
		}
	}
	return edits
}

func addedText(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			text.WriteString(added + "\n")
		}
	}
	return text.String()
}

// Target returns the path that stands for a list of edits: the first one's.
func Target(edits []provenance.Edit) string {
	if len(edits) == 0 {
		return ""
	}
	return edits[0].Path
}

// bareHunks splits lines at each "@@", which the first hunk may leave out.
func bareHunks(lines []string) []provenance.Hunk {
	var hunks []provenance.Hunk
	inHunk := false
	for _, line := range lines {
		if line == "" && inHunk {
			line = " "
		}
		if line == "" || strings.IndexByte(" -+", line[0]) < 0 {
			inHunk = false
			continue
		}
		if !inHunk {
			hunks, inHunk = append(hunks, provenance.Hunk{}), true
		}
		last := &hunks[len(hunks)-1]
		last.Lines = append(last.Lines, line)
	}
	return hunks
}
