package capture

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/store/state"
)

// minStoreTime is given to storing a note, however late it is. Past it, the note
// waits in the store's journal.
const minStoreTime = time.Second

// draftLifetime keeps the draft of a commit that was aborted from serving a later one.
const draftLifetime = time.Minute

// Commit records the commit that was just made. It is the post-commit hook.
func (r *Recorder) Commit(ctx context.Context) (outcome.Outcome, error) {
	mendErr := r.mend(ctx) // after an amend, git writes to the notes next
	if r.repo.Has("rebase-merge") && !r.repo.Has("rebase-merge/stopped-sha") {
		return outcome.Outcome{}, mendErr // a rebase's own picks get their notes at its end
	}
	o, err := r.record(ctx)
	return o, errors.Join(err, mendErr)
}

func (r *Recorder) record(ctx context.Context) (outcome.Outcome, error) {
	m, err := r.lastMove(ctx)
	if err != nil || m.Commit == "" {
		return outcome.Outcome{}, err
	}
	draft := state.ReadDraft(r.repo)
	_ = state.Draft{Source: draft.Source}.Save(r.repo) // its basis keeps the rest from being used twice
	switch {
	case Disabled(r.repo.Env):
		o := outcome.Outcome{Commit: m.Commit, Made: time.Now(), Cause: outcome.Disabled}
		return o, errors.Join(r.optOuts.Add(o), r.history.Add(o))
	case isReplay(m.Action) || draft.Revert:
		o := outcome.Outcome{Commit: m.Commit, Made: m.When, Cause: outcome.Replayed, Detail: m.Action}
		return o, errors.Join(r.history.Add(o), r.carryTo(ctx, m))
	}
	a := r.newAttempt()
	f := a.examineCommit(ctx, m, draft)
	if f.note.Len() > 0 {
		storing, cancel := context.WithTimeout(ctx, minStoreTime)
		defer cancel()
		if err := r.store.Add(storing, map[string]*notes.Note{m.Commit: f.note}); err != nil {
			f.Cause, f.Detail = outcome.Failed, err.Error()
		}
	}
	f.Commit, f.Made, f.WorkTree, f.Hints = a.id, a.until, a.workTree, a.hints
	f.Original = m.Action == "commit" // an orphan branch's first commit may be a squash
	return f.Outcome, errors.Join(a.enqueue(f.Outcome), a.history.Add(f.Outcome), r.Start(ctx), r.carryTo(ctx, m), a.settleUrgent(ctx, f))
}

// examineCommit takes the message hook's finding, if that still holds.
func (a *attempt) examineCommit(ctx context.Context, m move, draft state.Draft) finding {
	a.id, a.base, a.parent = m.Commit, m.Commit+"^", m.parentMade
	if !m.on.Amend {
		a.parentID = m.on.Head
	}
	holds := m.Action != "" && time.Since(draft.Examined) < draftLifetime && draft.Basis == state.BasisOf(a.repo, m.on)
	if !holds || draft.Outcome.Late() {
		if a.findLogs(); !holds || draft.Outcome.Stamp != a.index.Stamp() {
			return a.run(ctx)
		}
	}
	a.repo.PlainObjects = draft.PlainObjects
	return finding{draft.Outcome, notes.Parse(draft.Note)}
}

// enqueue queues a new commit if there is more to come.
func (r *Recorder) enqueue(o outcome.Outcome) error {
	if o.Retry() {
		o.Stamp = 0
	} else if !o.Unfinished {
		return nil
	}
	if o.Urgent = o.Retry() || o.Late() || o.Awaited; o.Urgent {
		o.Lines = 0
	}
	return r.queue.Put(o)
}

// settleUrgent spends what is left of the deadline on earlier commits whose
// lines are still unexplained. Closing messages can wait for a push or a look-up.
func (a *attempt) settleUrgent(ctx context.Context, f finding) error {
	if f.Retry() || f.Cause == outcome.NoLogs {
		return nil
	}
	entries := a.queue.Urgent()
	if entries = slices.DeleteFunc(entries, func(entry outcome.Outcome) bool { return entry.Commit == a.id }); len(entries) == 0 {
		return nil
	}
	if a.settings(ctx).unsafe != nil {
		return nil
	}
	return a.settleBy(ctx, a.from.Add(a.settings(ctx).Deadline/2), entries)
}

// A move is the last change of HEAD. Without a reflog only its Commit is known.
type move struct {
	git.ReflogEntry
	recent     []git.ReflogEntry // ending with it
	on         state.Footing
	parentMade time.Time // if the parent was made by the move before
}

func (r *Recorder) lastMove(ctx context.Context) (move, error) {
	head, err := r.repo.Head(ctx)
	if err != nil {
		return move{}, err
	}
	m := move{ReflogEntry: git.ReflogEntry{Commit: head}}
	entries, _ := r.repo.Reflog(ctx, rewrite.Moves) // git may keep none
	if len(entries) == 0 || entries[len(entries)-1].Commit != head {
		if r.repo.Has("CHERRY_PICK_HEAD") {
			m.Action = "cherry-pick"
		}
		return m, nil
	}
	m.recent, entries = entries, entries[max(0, len(entries)-2):]
	if m.ReflogEntry = entries[len(entries)-1]; len(entries) == 2 && m.Action != "commit (initial)" {
		m.on = state.Footing{Head: entries[0].Commit, Amend: m.Action == "commit (amend)"}
		if m.Action == "commit" {
			m.parentMade = madeAt(entries[0])
		}
	}
	return m, nil
}

// madeAt returns when an entry's commit was made, if that is what the entry records.
func madeAt(entry git.ReflogEntry) time.Time {
	if !strings.HasPrefix(entry.Action, "commit") {
		return time.Time{}
	}
	return entry.When
}

// isReplay reports whether a reflog action makes a commit out of another's change
// alone. Sessions that are open at the time have no part in it, unless git had
// stopped for a conflict or an edit.
func isReplay(action string) bool {
	verb, _, _ := strings.Cut(action, " ")
	switch verb {
	case "cherry-pick", "revert", "rebase", "pull", "am":
		return !strings.HasSuffix(action, "(continue)")
	}
	return false
}
