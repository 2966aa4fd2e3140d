package jsondoc

import (
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
)

// Show is the document of ctx show.
type Show struct {
	Version  int       `json:"version"`
	Commits  []Commit  `json:"commits"`
	Sessions []Session `json:"sessions"`
	Files    []File    `json:"files"`
	Focus    int       `json:"focus,omitempty"` // the number of the step asked for
}

// A File is a commit's change to one file.
type File struct {
	Commit  string `json:"commit"`
	Path    string `json:"path"`
	Added   Tally  `json:"added"`
	Removed int    `json:"removed"`
}

// A Session is a transcript.
type Session struct {
	Agent   string      `json:"agent"`
	ID      string      `json:"session"`
	Title   string      `json:"title,omitempty"`
	Task    string      `json:"task"`
	Models  []string    `json:"models"`
	Tokens  cost.Tokens `json:"tokens"`
	Before  []Step      `json:"before"` // context from the session's previous commit
	Steps   []Step      `json:"steps"`
	Omitted []Omission  `json:"omitted"`
}

// An Omission counts steps that the note leaves out.
type Omission struct {
	Steps  int    `json:"steps"`
	Reason string `json:"reason"`
}

// A Step is one event of a session. The fields from Tool on are a call's.
type Step struct {
	Number   int                 `json:"step,omitempty"`
	ID       string              `json:"id"`
	Kind     provenance.StepKind `json:"kind"`
	Time     time.Time           `json:"time,omitzero"`
	Subagent string              `json:"subagent,omitempty"`
	Model    string              `json:"model,omitempty"`
	Text     string              `json:"text,omitempty"`
	Tool     string              `json:"tool,omitempty"`
	Action   provenance.Action   `json:"action,omitempty"`
	Target   string              `json:"target,omitempty"`
	Outcome  provenance.Outcome  `json:"outcome,omitempty"`
	Result   provenance.Outcome  `json:"result,omitempty"` // the outcome, unless that hides how tests or checks ended
	ExitCode int                 `json:"exit_code,omitempty"`
	Output   string              `json:"output,omitempty"`
	Excerpts []Excerpt           `json:"excerpts,omitzero"`
	Wrote    []Written           `json:"wrote,omitzero"`
}

// An Excerpt is a piece of an edit that failed or was abandoned.
type Excerpt struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Written is the lines of one committed file that a call accounts for.
type Written struct {
	Commit  string        `json:"commit"`
	Path    string        `json:"path"`
	Lines   []WrittenLine `json:"lines"`
	Removed int           `json:"removed"`
}

// A WrittenLine is one of those lines.
type WrittenLine struct {
	Line   int               `json:"line"`
	Text   string            `json:"text"`
	Origin provenance.Origin `json:"origin"`
}

// NewShow converts transcripts.
func NewShow(show *query.Show) Show {
	files := []File{}
	for _, commit := range show.Commits {
		for _, file := range commit.Files {
			files = append(files, File{commit.ID, file.Path, newTally(file.Tally()), file.Removed})
		}
	}
	return Show{Version, each(show.Commits, newCommit), each(show.Transcripts, newSession), files, show.Focus}
}

// OneStep is the document of ctx show --step.
type OneStep struct {
	Version int `json:"version"`
	Step
}

// NewOneStep converts a step.
func NewOneStep(step query.Step) OneStep { return OneStep{Version, newStep(step)} }

func newSession(t query.Transcript) Session {
	return Session{
		Agent: t.Session.Agent, ID: t.Session.ID, Title: t.Session.Title, Task: t.Task,
		Models: list(t.Models()), Tokens: cost.Tokens(t.Tokens()),
		Before: each(t.Before, newStep), Steps: each(t.Steps, newStep),
		Omitted: each(t.Session.Omitted, func(o provenance.Omission) Omission { return Omission(o) }),
	}
}

func newStep(from query.Step) Step {
	step := Step{
		Number: from.Number, ID: from.ID, Kind: from.Kind, Time: printable(from.Time),
		Subagent: from.Thread, Model: from.Model, Text: from.Text,
	}
	if call := from.Call; call != nil {
		step.Tool, step.Action, step.Target = call.Tool, call.Action, call.Target
		step.Outcome, step.Result, step.ExitCode, step.Output = call.Outcome, call.Result(), call.ExitCode, call.Output
		step.Excerpts = each(call.Excerpts, func(e provenance.Excerpt) Excerpt { return Excerpt(e) })
		step.Wrote = each(from.Wrote, newWritten)
	}
	return step
}

func newWritten(w query.Written) Written {
	lines := each(w.Lines, func(l query.Line) WrittenLine { return WrittenLine{l.Number, l.Text, l.Origin} })
	return Written{w.Commit, w.Path, lines, w.Removed}
}
