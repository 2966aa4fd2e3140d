package query

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/provenance"
)

// A Show is the transcripts of one commit, or one session across its commits.
type Show struct {
	Target      string    // names the same steps in another look-up
	Commits     []*Commit // whose notes these are, oldest first; none for a local log
	Transcripts []Transcript
	Focus       int // the step that wrote the line asked for, or 0
}

// A Transcript is a session whose steps are numbered.
type Transcript struct {
	Session provenance.Session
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
func (s Step) Failed() bool { return s.Call != nil && s.Call.Outcome == provenance.Failed }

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
	id, err := q.resolveCommit(ctx, target)
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); unknown {
		if show, sessionErr := q.ShowSession(ctx, target); !errors.Is(sessionErr, ErrNoSession) {
			return show, sessionErr
		}
	}
	if err != nil {
		return nil, err
	}
	show, err := q.showCommit(ctx, id)
	if err == nil && len(show.Transcripts) == 0 {
		return nil, q.WhyNoTranscript(ctx, show.Commits[0])
	}
	return show, err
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
	return why.Show, nil
}

func (q *Query) showCommit(ctx context.Context, id string) (*Show, error) {
	const lookBack = "--max-count=50"
	recent, err := q.repo.Commits(ctx, lookBack, "--first-parent", id, "--")
	if err != nil {
		return nil, err
	}
	commits, err := q.load(ctx, recent[:1], nil)
	if err != nil {
		return nil, err
	}
	show := newShow(git.Short(id), commits, commits[0].Sessions())
	return show, q.addContext(ctx, show, recent[1:])
}

func newShow(target string, commits []*Commit, sessions []provenance.Session) *Show {
	show, wrote, number := &Show{Target: target, Commits: commits}, writtenBy(commits), 0
	for _, session := range sessions {
		steps := make([]Step, len(session.Steps))
		for i := range session.Steps {
			number++
			steps[i] = Step{Step: &session.Steps[i], Number: number}
			if steps[i].Call != nil {
				steps[i].Wrote = wrote[callName{session.ID, steps[i].ID}]
			}
		}
		show.Transcripts = append(show.Transcripts, Transcript{Session: session, Steps: steps})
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

// addContext gives each transcript the end of its part of an earlier commit: the
// nearest whose trailer names the session, or else the parent.
func (q *Query) addContext(ctx context.Context, show *Show, ancestors []git.Commit) error {
	if len(ancestors) == 0 {
		return nil
	}
	earlier := map[string]*Commit{}
	var commits []*Commit
	for i := range show.Transcripts {
		transcript := &show.Transcripts[i]
		nearest := ancestors[max(0, slices.IndexFunc(ancestors, func(c git.Commit) bool {
			return slices.Contains(c.Sessions(), transcript.Session.ID)
		}))]
		if earlier[nearest.ID] == nil {
			earlier[nearest.ID] = &Commit{Commit: nearest}
			commits = append(commits, earlier[nearest.ID])
		}
		transcript.BeforeCommit = nearest.ID
	}
	if err := q.findNotes(ctx, commits); err != nil {
		return err
	}
	for i := range show.Transcripts {
		transcript := &show.Transcripts[i]
		if transcript.Before = transcript.stepsBefore(earlier[transcript.BeforeCommit]); transcript.Before == nil {
			transcript.BeforeCommit = ""
		}
	}
	return nil
}

func (t *Transcript) stepsBefore(earlier *Commit) []Step {
	const count = 3
	session := t.Session
	if len(session.Steps) == 0 || !hasSession(earlier.Note, session.ID) {
		return nil
	}
	var steps []Step
	for _, part := range earlier.Note.Sessions() {
		for i := range part.Steps {
			if part.ID == session.ID && provenance.CompareSteps(part.Steps[i], session.Steps[0]) < 0 {
				steps = append(steps, Step{Step: &part.Steps[i]})
			}
		}
	}
	return steps[max(0, len(steps)-count):]
}
