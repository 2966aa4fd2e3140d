package capture

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/state"
)

// A batch examines commits, oldest first, against the logs as they were found once.
type batch struct {
	*Recorder
	settings settings
	index    *evidence.Index
	trees    []string
	stamp    uint64                 // of the logs
	previous map[string]state.Event // each session's last commit in the batch
	objects  *git.Objects           // started when first needed
}

func (r *Recorder) newBatch(ctx context.Context, logs []agent.Log) *batch {
	return &batch{
		Recorder: r, settings: r.settings(ctx), index: r.openIndex(logs), trees: r.workTrees(),
		stamp: evidence.Stamp(logs), previous: map[string]state.Event{},
	}
}

func (b *batch) close() {
	b.index.Save()
	b.closeObjects()
}

// closeObjects is close for a batch that had too few logs to make their catalogue.
func (b *batch) closeObjects() {
	if b.objects != nil {
		_ = b.objects.Close() // it only read
	}
}

// eachReadable is eachSubject, except that a commit which git cannot read goes to skip.
func (r *Recorder) eachReadable(ctx context.Context, commits []git.Commit, visit func(git.Commit, subject) error, skip func(git.Commit, error)) error {
	read := func(part []git.Commit, yield func(git.Commit, subject) error) error {
		return r.eachSubject(ctx, part, yield)
	}
	return git.PastUnreadable(commits, read, visit, skip)
}

// A finding is what the logs say about a commit.
type finding struct {
	note     *notes.Note
	complete bool     // sessions account for every change
	Sessions []string `json:"sessions,omitempty"` // that wrote it
	Lines    int      `json:"lines,omitempty"`    // that they explain
	Cause    Cause    `json:"cause,omitempty"`    // of a missing or partial note
	Detail   string   `json:"detail,omitempty"`
	Stamp    uint64   `json:"stamp,omitempty"` // of the logs that were examined
	// Unfinished means that a log will have more to say about the commit.
	Unfinished bool `json:"unfinished,omitempty"`
	// Discards are those that may have kept lines from being credited.
	Discards map[string]provenance.Discard `json:"discards,omitempty"`
}

func failure(err error) finding {
	if errors.Is(err, context.DeadlineExceeded) {
		return finding{Cause: CauseDeadline}
	}
	return finding{Cause: CauseFailed, Detail: err.Error()}
}

// retry reports whether another attempt may do better with the same logs.
func (f finding) retry() bool {
	return f.Cause == CauseDeadline || f.Cause == CauseFailed || f.Cause == CauseBadSetting
}

// late reports whether lines are unexplained that a log may yet account for.
func (f finding) late() bool { return f.Cause == CauseLateLog || f.Cause == CauseMissingLog }

func (f finding) event(commit string, made time.Time) state.Event {
	return state.Event{Commit: commit, Made: made, Sessions: f.Sessions, Cause: string(f.Cause), Detail: f.Detail, Discards: f.Discards}
}

// examine builds a commit's note, which is empty if no session had a part in it.
func (b *batch) examine(ctx context.Context, s subject) (finding, error) {
	maker, err := b.whoCommitted(ctx, s)
	if err != nil {
		return finding{}, err
	}
	maker.narrow(&s)
	e, err := b.explain(ctx, s)
	if err != nil {
		return finding{}, err
	}
	f := finding{note: &notes.Note{}, Lines: e.explained, Stamp: b.stamp, Unfinished: maker.unsure}
	f.Discards = b.discardsThatMatter(s, e)
	for _, claim := range e.Claims {
		f.note.AddFile(claim)
	}
	if err := b.addAuthors(ctx, &f, s, e); err != nil {
		return finding{}, err
	}
	wrote := func(a provenance.Author) bool { return a.Agent == maker.Agent && a.Session == maker.ID }
	if maker.ID != "" && !slices.ContainsFunc(e.Authors, wrote) {
		f.note.AddCommitter(notes.Committer{Agent: maker.Agent, Session: maker.ID, Time: s.from})
	}
	for _, session := range f.Sessions {
		b.previous[session] = f.event(s.id, s.until)
	}
	f.Cause, f.Detail = b.causeOf(f, s, e, maker)
	f.complete = len(f.Sessions) > 0 && len(e.open) == 0
	return f, nil
}

func (b *batch) discardsThatMatter(s subject, e explanation) map[string]provenance.Discard {
	discards := map[string]provenance.Discard{}
	for _, change := range e.open {
		if discard, found := s.discards[change.Path]; found && b.index.MayTouch(b.repo.WorkTree, []string{change.Path}) {
			discards[change.Path] = discard
		}
	}
	return discards
}

func (b *batch) causeOf(f finding, s subject, e explanation, maker committer) (cause Cause, detail string) {
	switch {
	case e.cutShort:
		return CauseDeadline, ""
	case len(f.Sessions) > 0 && b.settings.unsafe != nil:
		return CauseBadSetting, b.settings.unsafe.Error()
	case len(f.Sessions) > 0 && len(e.open) == 0:
		return "", ""
	}
	problems := b.index.Problems(s.parent)
	switch {
	case len(s.changes) == 0:
		return CauseNoChange, ""
	case maker.behind && maker.ID == "":
		return CauseMissingLog, agent.DisplayName(s.hints[0].Agent)
	case maker.behind:
		return CauseLateLog, agent.DisplayName(maker.Agent)
	case len(problems) > 0:
		return CauseBadLog, problems[0].String()
	case f.note.Len() > 0:
		return "", ""
	case !slices.ContainsFunc(s.changes, func(c provenance.Change) bool { return c.Skipped == "" }):
		return CauseNoText, ""
	}
	return CauseNoSession, ""
}
