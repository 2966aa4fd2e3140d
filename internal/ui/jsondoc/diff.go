package jsondoc

import "github.com/git-ctx/ctx/internal/query"

// Diff is the document of ctx diff.
type Diff struct {
	Version int        `json:"version"`
	Files   []DiffFile `json:"files"`
}

// A DiffFile is one file's patch.
type DiffFile struct {
	Path    string   `json:"path"`
	OldPath string   `json:"old_path,omitempty"` // a new file has none
	Header  []string `json:"header"`
	Hunks   []Hunk   `json:"hunks"`
}

// A Hunk is git's lines, each with its mark, and what produced them.
type Hunk struct {
	Header  string       `json:"header"`
	Reasons []HunkReason `json:"reasons"`
	Lines   []string     `json:"lines"`
}

// A HunkReason is the added lines of one origin and request. It has none if the hunk only removes lines.
type HunkReason struct {
	Lines []query.Span `json:"lines"`
	Source
	Commit   string `json:"commit,omitempty"` // zeros for uncommitted work
	Task     string `json:"task,omitempty"`
	Respaced bool   `json:"white_space_only,omitempty"`
}

// NewDiff converts a diff.
func NewDiff(diff *query.Diff) Diff {
	return Diff{Version, each(diff.Files, func(file query.DiffFile) DiffFile {
		return DiffFile{file.Path, file.OldPath, file.Header, each(file.Hunks, newHunk)}
	})}
}

func newHunk(hunk query.Hunk) Hunk {
	return Hunk{hunk.Header, each(hunk.Reasons, newHunkReason), each(hunk.Lines, func(line query.HunkLine) string { return line.Text })}
}

func newHunkReason(reason *query.HunkReason) HunkReason {
	converted := HunkReason{Lines: list(reason.Spans), Source: Source(reason.Source), Task: reason.Task, Respaced: reason.Respaced}
	if reason.Commit != nil {
		converted.Commit = reason.Commit.ID
	}
	return converted
}
