package jsondoc

import "github.com/git-ctx/ctx/internal/query"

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
		Prompts: each(why.Prompts, newStep), Failures: each(why.Failures, newStep), Abandoned: each(why.Abandoned, newStep),
		Reasoning: optional(why.Reasoning), Edit: optional(why.Edit), Test: optional(why.Test), Retest: optional(why.Retest),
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
