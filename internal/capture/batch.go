package capture

import (
	"context"
	"errors"
	"slices"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// A batch examines commits, oldest first, against the logs as they were found once.
type batch struct {
	*Recorder
	settings settings
	index    *evidence.Index
	trees    []string
	vanished vanished                   // only in a backfill
	previous map[string]outcome.Outcome // each session's last commit in the batch
	objects  *git.Objects               // started when first needed
}

func (r *Recorder) newBatch(ctx context.Context, index *evidence.Index) *batch {
	return &batch{Recorder: r, settings: r.settings(ctx), index: index, trees: r.workTrees(), previous: map[string]outcome.Outcome{}}
}

func (b *batch) close() {
	b.index.Save()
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

// A finding is an outcome with its note, which is empty if no session had a part in the commit.
type finding struct {
	outcome.Outcome
	note *notes.Note
}

func missed(cause outcome.Cause) finding { return finding{Outcome: outcome.Outcome{Cause: cause}} }

func failure(err error) finding {
	if errors.Is(err, context.DeadlineExceeded) {
		return missed(outcome.Deadline)
	}
	return finding{Outcome: outcome.Outcome{Cause: outcome.Failed, Detail: err.Error()}}
}

// examine builds a commit's note.
func (b *batch) examine(ctx context.Context, s subject) (finding, error) {
	// After a narrow start, settling looks at the other logs too.
	f := finding{note: &notes.Note{}}
	f.Stamp, f.Unfinished = b.index.Stamp(), b.index.Narrow()
	maker, err := b.whoCommitted(ctx, s)
	if err != nil {
		return finding{}, err
	}
	maker.narrow(&s)
	e, err := b.explain(ctx, s)
	if err != nil {
		return finding{}, err
	}
	f.Commit, f.Made, f.Lines, f.Unfinished = s.id, s.until, e.explained, f.Unfinished || maker.unsure
	if len(e.open) > 0 && b.index.Lags(s.until) {
		f.Awaited, f.Unfinished = true, true
	}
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
		b.previous[session] = f.Outcome
	}
	f.Cause, f.Detail = b.causeOf(f, s, e, maker)
	return f, nil
}

func (b *batch) causeOf(f finding, s subject, e explanation, maker committer) (cause outcome.Cause, detail string) {
	switch {
	case e.cutShort:
		return outcome.Deadline, ""
	case len(f.Sessions) > 0 && b.settings.unsafe != nil:
		return outcome.BadSetting, b.settings.unsafe.Error()
	case len(f.Sessions) > 0 && len(e.open) == 0:
		return "", ""
	}
	problems, tool := b.index.Problems(s.parent), e.unknownTool(s)
	switch {
	case len(s.changes) == 0:
		return outcome.NoChange, ""
	case maker.behind && maker.ID == "":
		return outcome.MissingLog, agent.DisplayName(s.hints[0].Agent)
	case maker.behind:
		return outcome.LateLog, agent.DisplayName(maker.Agent)
	case tool != "":
		return outcome.UnknownTool, tool
	case len(problems) > 0:
		return outcome.BadLog, problems[0].String()
	case f.note.Len() > 0:
		return "", ""
	case !slices.ContainsFunc(s.changes, func(c provenance.Change) bool { return c.Skipped == "" }):
		return outcome.NoText, ""
	}
	return outcome.NoSession, ""
}
