package patch

import (
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// Edits returns what a patch in the "*** Begin Patch" form asks for, with paths
// taken from dir. The form has no line numbers.
func Edits(text, dir string) []provenance.Edit {
	var edits []provenance.Edit
	for _, file := range sections(text) {
		edit := provenance.Edit{Op: file.op, Path: source.AbsPath(dir, file.name)}
		switch file.op {
		case provenance.OpWrite:
			edit.New = addedText(file.lines)
		case provenance.OpPatch:
			edit.Hunks = bareHunks(file.lines)
			if file.movedTo != "" {
				edit.Op, edit.From, edit.Path = provenance.OpMove, edit.Path, source.AbsPath(dir, file.movedTo)
			}
		}
		edits = append(edits, edit)
	}
	return edits
}

// Target returns the path that stands for a list of edits: the first one's.
func Target(edits []provenance.Edit) string {
	if len(edits) == 0 {
		return ""
	}
	return edits[0].Path
}

// A section is the part of a patch that concerns one file.
type section struct {
	op            provenance.EditOp
	name, movedTo string
	lines         []string
}

func sections(text string) []section {
	var files []section
	for line := range strings.Lines(text) {
		line = withoutEnding(line)
		marker, name, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		switch op := operation(marker); {
		case op != "" && name != "":
			files = append(files, section{op: op, name: name})
		case strings.TrimRight(marker, " \t") == "*** End Patch":
			return files
		case len(files) == 0:
		case marker == "*** Move to":
			files[len(files)-1].movedTo = name
		default:
			files[len(files)-1].lines = append(files[len(files)-1].lines, line)
		}
	}
	return files
}

func operation(marker string) provenance.EditOp {
	switch marker {
	case "*** Add File":
		return provenance.OpWrite
	case "*** Update File":
		return provenance.OpPatch
	case "*** Delete File":
		return provenance.OpDelete
	}
	return ""
}

func addedText(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			text.WriteString(added)
			text.WriteByte('\n')
		}
	}
	return text.String()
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
