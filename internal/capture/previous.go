package capture

import (
	"context"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// previousCommit returns when a session's work last went into a commit, or zero.
// One that is later than the parent has been amended or reset away, and its work
// belongs to this one.
func (b *batch) previousCommit(ctx context.Context, name provenance.SessionName, s subject, edits *evidence.Edits, offRecord outcome.Outcome) (time.Time, error) {
	precedes := func(event outcome.Outcome) bool {
		// Git dates a commit before its hooks run, so after slow ones only the id tells.
		earlier := event.Commit == s.parentID || !event.Made.After(endOf(s.parent).Add(hookDelay))
		return event.Commit != s.id && earlier && event.Made.Before(s.until)
	}
	ends := func(event outcome.Outcome) bool { return precedes(event) && slices.Contains(event.Sessions, name.ID) }
	event := b.previous[name.ID]
	if !ends(event) {
		event = b.history.Read().Last(name.ID, ends)
	}
	// The work behind a commit that was made with recording off stays out of this note too.
	if precedes(offRecord) && offRecord.Made.After(event.Made) {
		event = offRecord
	}
	if slices.Contains(event.Sessions, name.ID) {
		return event.Made, nil
	}
	// With no record of it, what the session did before the parent is taken as committed.
	if worked, err := edits.WorkedBefore(ctx, name, s.parent); !worked {
		return event.Made, err
	}
	if event.Made.After(s.parent) {
		return event.Made, nil
	}
	return s.parent, nil
}

// lastDisabled returns the last commit that was made with recording off, if any. A
// note for that commit itself, which only the user can ask for, tells its whole story.
func (b *batch) lastDisabled(s subject) outcome.Outcome {
	return b.optOuts.Read().Last("", func(event outcome.Outcome) bool { return event.Commit != s.id && event.Made.Before(s.until) })
}

// hookDelay allows for a hook that reads the clock a moment after git did.
const hookDelay = 200 * time.Millisecond
