package jsondoc

import "github.com/git-ctx/ctx/internal/query"

// Replaced is the document of ctx why for a commit. Lines are numbered as in its parent.
type Replaced struct {
	Version int `json:"version"`
	Commit
	Files []ReplacedFile `json:"files"`
	More  int            `json:"more_files"`
}

// A ReplacedFile is the requests behind one file's old lines.
type ReplacedFile struct {
	Path        string    `json:"path"`
	Beside      bool      `json:"beside"`
	Requests    []Request `json:"requests"`
	Unexplained []Span    `json:"unexplained"`
}

// NewReplaced converts the explanation of what a commit took away.
func NewReplaced(replaced *query.Replaced) Replaced {
	return Replaced{Version, newCommit(replaced.Commit), each(replaced.Files, func(file query.ReplacedFile) ReplacedFile {
		reasons := NewReasons(file.Reasons)
		return ReplacedFile{file.Path, file.Beside, reasons.Requests, reasons.Unexplained}
	}), replaced.More}
}
