package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Show is the transcripts of one commit, or one session across its commits.
type Show struct {
	Target      string    // names the same steps in another look-up
	Commits     []*Commit // whose notes these are, oldest first; none for a local log
	Transcripts []Transcript
	Focus       int // the step that wrote the line asked for, or 0

	outlined bool
}

// Whole returns the same steps with all of their text, where [Query.Outline] cut it.
func (s *Show) Whole() *Show {
	if !s.outlined {
		return s
	}
	whole := s.Commits[0].Show()
	for i, transcript := range s.Transcripts {
		whole.Transcripts[i].Before, whole.Transcripts[i].BeforeCommit = transcript.Before, transcript.BeforeCommit
	}
	return whole
}

// A Transcript is a session whose steps are numbered.
type Transcript struct {
	Session provenance.Session
	Task    string
	Steps   []Step
	// Before is the last few steps of the session's previous commit, BeforeCommit.
	Before       []Step
	BeforeCommit string
}

// A Step is a step of a session, and what is left of its work.
type Step struct {
	*provenance.Step
	Number int // from 1, through all the transcripts of a Show; 0 for context
	Wrote  []Written
}

// Written is the lines of one committed file that a call accounts for.
type Written struct {
	Commit, Path string
	Lines        []Line
	Removed      int
}

// Failed reports whether the step is a call that failed.
func (s Step) Failed() bool { return s.Call.Failed() }

// Contains reports whether any of the step's text, or of the lines that it wrote,
// has a word, whatever its case.
func (s Step) Contains(word string) bool {
	word = strings.ToLower(word)
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), word) }
	if s.Call == nil {
		return has(s.Text)
	}
	return has(s.Text) || has(s.Call.Tool) || has(s.Call.Target) || has(s.Call.Output) ||
		slices.ContainsFunc(s.Call.Excerpts, func(e provenance.Excerpt) bool { return has(e.Text) }) ||
		slices.ContainsFunc(s.Wrote, func(w Written) bool {
			return slices.ContainsFunc(w.Lines, func(l Line) bool { return has(l.Text) })
		})
}

// Models returns the models that took part, in the order of their first steps.
func (t Transcript) Models() []string {
	var models []string
	seen := map[string]bool{"": true}
	for _, step := range t.Steps {
		if !seen[step.Model] {
			models, seen[step.Model] = append(models, step.Model), true
		}
	}
	return models
}

// Open returns what the agent's task list still had to do at the end.
func (t Transcript) Open() []string { return intent.Read(t.Session.Steps).Open() }

// Tokens returns what the session's responses cost.
func (t Transcript) Tokens() provenance.Tokens {
	var tokens provenance.Tokens
	for _, usage := range t.Session.Usage {
		tokens = tokens.Add(usage.Tokens)
	}
	return tokens
}

// Len returns the number of steps.
func (s *Show) Len() int {
	count := 0
	for _, transcript := range s.Transcripts {
		count += len(transcript.Steps)
	}
	return count
}

// Step returns the step of that number.
func (s *Show) Step(number int) (Step, error) {
	index := number - 1
	for _, transcript := range s.Transcripts {
		if index >= 0 && index < len(transcript.Steps) {
			return transcript.Steps[index], nil
		}
		index -= len(transcript.Steps)
	}
	return Step{}, hint.Wrap(fmt.Errorf("there is no step %d: the transcript has %d", number, s.Len()), "ctx show "+s.Target+" lists them")
}

// StepOf returns the number of a session's tool call, or 0. An empty session stands for any.
func (s *Show) StepOf(session, call string) int {
	for _, transcript := range s.Transcripts {
		if session != "" && transcript.Session.ID != session {
			continue
		}
		if i := slices.IndexFunc(transcript.Steps, func(step Step) bool { return step.ID == call }); i >= 0 {
			return transcript.Steps[i].Number
		}
	}
	return 0
}

// Show returns the transcripts of a revision or, if there is none of that name,
// of the session whose id starts with target. Where there are no transcripts,
// the error is a negative answer that says why.
func (q *Query) Show(ctx context.Context, target string) (*Show, error) {
	return q.showTarget(ctx, target, (*Commit).Show)
}

// Outline is [Query.Show] for a map of the steps, which must appear at once. Long
// texts may be cut.
func (q *Query) Outline(ctx context.Context, target string) (*Show, error) {
	return q.showTarget(ctx, target, (*Commit).outline)
}

func (q *Query) showTarget(ctx context.Context, target string, number func(*Commit) *Show) (*Show, error) {
	recent, err := q.withAncestors(ctx, target)
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); unknown {
		if show, sessionErr := q.showSession(ctx, target); !errors.Is(sessionErr, ErrNoSession) {
			return show, sessionErr
		}
	}
	if err != nil {
		return nil, err
	}
	commits, err := q.loadCounted(ctx, recent[:1])
	if err != nil {
		return nil, err
	}
	show := number(commits[0])
	if len(show.Transcripts) == 0 {
		return nil, q.WhyNoTranscript(ctx, commits[0])
	}
	return show, q.addContext(ctx, show, recent[1:])
}

// ShowLine returns the transcripts of the commit that wrote a line, with the
// line's step in focus. Like [Query.Why], it walks back over later changes.
func (q *Query) ShowLine(ctx context.Context, at Position) (*Show, error) {
	why, err := q.Why(ctx, at)
	if err != nil {
		return nil, err
	}
	if why.Show == nil {
		return nil, q.WhyUnexplained(ctx, why)
	}
	recent, err := q.withAncestors(ctx, why.Show.Commits[0].ID)
	if err != nil {
		return nil, err
	}
	why.Show.Commits[0].Commit = recent[0]
	return why.Show, q.addContext(ctx, why.Show, recent[1:])
}

// Show numbers the commit's steps as [Query.Show] does, but adds none of an earlier commit.
func (c *Commit) Show() *Show { return newShow(git.Short(c.ID), []*Commit{c}, c.Sessions()) }

func (c *Commit) outline() *Show {
	show := newShow(git.Short(c.ID), []*Commit{c}, c.withoutStrays(c.Note.Outline()))
	show.outlined = true
	return show
}

func newShow(target string, commits []*Commit, sessions []provenance.Session) *Show {
	show, wrote, number := &Show{Target: target, Commits: commits}, writtenBy(commits), 0
	changes, subjects := changesOf(commits...)
	for _, session := range sessions {
		task := taskOf(session, changes, subjects)
		session.Steps = generic.Numbered(session)
		steps := make([]Step, len(session.Steps))
		for i := range session.Steps {
			number++
			steps[i] = Step{Step: &session.Steps[i], Number: number}
			if steps[i].Call != nil {
				steps[i].Wrote = wrote[callName{session.ID, steps[i].ID}]
			}
		}
		show.Transcripts = append(show.Transcripts, Transcript{Session: session, Task: task, Steps: steps})
	}
	return show
}

type callName struct{ session, call string }

func writtenBy(commits []*Commit) map[callName][]Written {
	wrote := map[callName][]Written{}
	for _, commit := range commits {
		for _, file := range commit.Files {
			entry := func(source provenance.Source) *Written {
				name := callName{source.Session, source.Call}
				if all := wrote[name]; len(all) == 0 || all[len(all)-1].Commit != commit.ID || all[len(all)-1].Path != file.Path {
					wrote[name] = append(all, Written{Commit: commit.ID, Path: file.Path})
				}
				return &wrote[name][len(wrote[name])-1]
			}
			for _, line := range file.Added {
				if line.Origin.Credited() {
					written := entry(line.Source)
					written.Lines = append(written.Lines, line)
				}
			}
			for _, deletion := range file.Deleted {
				entry(deletion.Source).Removed += deletion.Lines
			}
		}
	}
	return wrote
}
