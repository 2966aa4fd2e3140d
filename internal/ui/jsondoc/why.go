package jsondoc

import (
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/query"
)

// Why is the document of ctx why.
type Why struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Line           // as it is now
	// Changes lead, newest first, back to Explained: the version of the line that the rest is about.
	Changes   []LineChange `json:"changes"`
	Explained Line         `json:"explained"`
	WrittenIn Commit       `json:"written_in"`
	Strength  string       `json:"strength,omitempty"`
	Reason    string       `json:"reason,omitempty"`
	Task      string       `json:"task,omitempty"`
	Quotes    []Quote      `json:"quotes"`
	Prompts   []Step       `json:"prompts"`
	Reasoning *Step        `json:"reasoning,omitempty"`
	Failures  []Step       `json:"failures"`
	Abandoned []Step       `json:"abandoned"`
	Edit      *Step        `json:"edit,omitempty"`
	Test      *Step        `json:"test,omitempty"`
	Retest    *Step        `json:"retest,omitempty"`
	// TestResult is that of Retest, or else of Test.
	TestResult query.TestResult `json:"test_result,omitempty"`
}

// A LineChange is a commit that changed a line after a session wrote it.
type LineChange struct {
	Commit
	Text   string `json:"text"`
	Layout bool   `json:"layout_only"`
	Moved  bool   `json:"moved"`
}

// NewWhy converts the explanation of a line.
func NewWhy(why *query.Why) Why {
	document := Why{
		Version: Version, Path: why.Path, Line: newLine(why.Line),
		Changes:   each(why.Changes, newLineChange),
		Explained: newLine(why.Version), WrittenIn: newCommit(why.Version.Written.Commit),
		Task: why.Task, Quotes: each(why.Reason, newQuote),
		Prompts: each(why.Prompts(), newStep), Failures: each(why.Failures, newStep), Abandoned: each(why.Abandoned, newStep),
		Edit: optional(why.Edit), Test: optional(why.Test), Retest: optional(why.Retest),
	}
	if own := why.Quoted(intent.RoleBecause, intent.RoleSaid); len(own) > 0 {
		document.Reasoning = optional(&own[0])
	}
	_, document.TestResult = why.LastTest()
	if why.Version.Origin.Credited() {
		document.Strength, document.Reason = query.Strength(why.Version.Source)
	}
	return document
}

func newLineChange(c query.LineChange) LineChange {
	return LineChange{newCommit(c.Commit), c.Text, c.Layout, c.Moved}
}

func optional(step *query.Step) *Step {
	if step == nil {
		return nil
	}
	return new(newStep(*step))
}

// A Quote is the part of a step's text that tells why.
type Quote struct {
	Role intent.Role `json:"role"`
	Step int         `json:"step"`
	Text string      `json:"text"`
}

func newQuote(q query.Quote) Quote { return Quote{q.Role, q.Step.Number, q.Text} }

// Reasons is the document of ctx why for a range or a file.
type Reasons struct {
	Version     int          `json:"version"`
	Path        string       `json:"path"`
	Requests    []Request    `json:"requests"`
	Unexplained []query.Span `json:"unexplained"`
}

// A Request is the lines that one request wrote. The quotes' steps are those of the commit WrittenIn.
type Request struct {
	Lines     []query.Span `json:"lines"`
	Agent     string       `json:"agent"`
	Session   string       `json:"session"`
	Task      string       `json:"task"`
	Quotes    []Quote      `json:"quotes"`
	WrittenIn string       `json:"written_in"`
	Commits   []Commit     `json:"commits"`
}

// NewReasons converts the explanation of many lines.
func NewReasons(reasons *query.Reasons) Reasons {
	return Reasons{Version, reasons.Path, each(reasons.Requests, func(r *query.RequestLines) Request {
		return Request{
			r.Spans, r.Source.Agent, r.Source.Session, r.Task, each(r.Reason, newQuote),
			r.Source.Written.Commit.ID, each(r.Commits, newCommit),
		}
	}), list(reasons.Unexplained)}
}

// Replaced is the document of ctx why for a commit. Lines are numbered as in its parent.
type Replaced struct {
	Version int `json:"version"`
	Commit
	Files []ReplacedFile `json:"files"`
	More  int            `json:"more_files"`
}

// A ReplacedFile is the requests behind one file's old lines.
type ReplacedFile struct {
	Path        string       `json:"path"`
	Beside      bool         `json:"beside"`
	Requests    []Request    `json:"requests"`
	Unexplained []query.Span `json:"unexplained"`
}

// NewReplaced converts the explanation of what a commit took away.
func NewReplaced(replaced *query.Replaced) Replaced {
	return Replaced{Version, newCommit(replaced.Commit), each(replaced.Files, func(file query.ReplacedFile) ReplacedFile {
		reasons := NewReasons(file.Reasons)
		return ReplacedFile{file.Path, file.Beside, reasons.Requests, reasons.Unexplained}
	}), replaced.More}
}
