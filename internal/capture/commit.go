package capture

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/rewrite"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/state"
)

// minStoreTime is given to storing a note, however late it is. Past it, the note
// waits in the store's journal.
const minStoreTime = time.Second

// A Result says what became of a commit.
type Result struct {
	Commit   string
	Replayed bool // git made it from another commit, whose note is the one to carry
	Sessions int  // that wrote it
	Lines    int  // that they wrote, blank ones aside
	Problem  Miss // what the user should know; its Cause is empty if nothing
}

// Commit records the commit that was just made. It is the post-commit hook.
func (r *Recorder) Commit(ctx context.Context) (Result, error) {
	mendErr := r.mend(ctx) // after an amend, git writes to the notes next
	if r.repo.Has("rebase-merge") && !r.repo.Has("rebase-merge/stopped-sha") {
		return Result{}, mendErr // a rebase's own picks get their notes at its end
	}
	result, err := r.record(ctx)
	return result, errors.Join(err, mendErr)
}

func (r *Recorder) record(ctx context.Context) (Result, error) {
	m, err := r.lastMove(ctx)
	if err != nil || m.Commit == "" {
		return Result{}, err
	}
	result := Result{Commit: m.Commit, Replayed: isReplay(m.Action) || rewrite.New(r.repo).Reverting()}
	switch {
	case Disabled(r.repo.Env):
		event := finding{Cause: CauseDisabled}.event(m.Commit, time.Now())
		return Result{}, errors.Join(r.optOuts.Add(event), r.history.Add(event))
	case result.Replayed:
		return result, errors.Join(r.history.Add(finding{Cause: CauseReplayed, Detail: m.Action}.event(m.Commit, m.When)), r.carryTo(ctx, m))
	}
	a := r.newAttempt()
	f := a.examineCommit(ctx, m)
	if f.note.Len() > 0 {
		storing, cancel := context.WithTimeout(ctx, minStoreTime)
		defer cancel()
		if err := r.store.Add(storing, map[string]*notes.Note{m.Commit: f.note}); err != nil {
			f.Cause, f.Detail = CauseFailed, err.Error()
		}
	}
	result.Sessions, result.Lines = len(f.Sessions), f.Lines
	if f.retry() {
		result.Problem = explainMiss(f.Cause, f.Detail)
	}
	return result, errors.Join(a.remember(f, m), r.Start(ctx), r.carryTo(ctx, m), a.settleUrgent(ctx, f))
}

func (a *attempt) examineCommit(ctx context.Context, m move) finding {
	a.id, a.base, a.parent, a.moves = m.Commit, m.Commit+"^", m.parentMade, m.recent
	if !m.on.Amend {
		a.parentID = m.on.Head
	}
	f, holds := a.takeDraft(m.on)
	if holds = holds && m.Action != ""; holds && !f.late() {
		return f
	}
	if a.findBeyondShortlist(); holds && f.Stamp == evidence.Stamp(a.logs) {
		return f
	}
	return a.run(ctx)
}

// remember keeps the outcome, and queues the commit if there is more to come.
func (a *attempt) remember(f finding, m move) error {
	var err error
	if f.retry() || f.Unfinished {
		entry := state.Entry{Commit: a.id, WorkTree: a.workTree, Made: a.until, Hints: a.hints}
		entry.Urgent = f.retry() || f.late()
		if !f.retry() {
			entry.Stamp = f.Stamp
		}
		if !entry.Urgent {
			entry.Lines = f.Lines
		}
		err = a.queue.Put(entry)
	}
	event := f.event(a.id, a.until)
	event.Original = m.Action == "commit" // an orphan branch's first commit may be a squash
	return errors.Join(err, a.history.Add(event))
}

// settleUrgent spends what is left of the deadline on earlier commits whose
// lines are still unexplained. Closing messages can wait for a push or a look-up.
func (a *attempt) settleUrgent(ctx context.Context, f finding) error {
	if f.retry() || f.Cause == CauseNoLogs {
		return nil
	}
	entries := a.queue.Urgent()
	if entries = slices.DeleteFunc(entries, func(entry state.Entry) bool { return entry.Commit == a.id }); len(entries) == 0 {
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
	on         footing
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
		m.on = footing{entries[0].Commit, m.Action == "commit (amend)"}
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
