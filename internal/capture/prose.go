package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/capture/evidence"
	"github.com/git-ctx/ctx/internal/capture/state"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/provenance"
)

// addAuthors adds to a note the commit's part of each session that wrote it.
func (b *batch) addAuthors(ctx context.Context, f *finding, s subject, e explanation) error {
	for _, author := range e.Authors {
		f.Sessions = append(f.Sessions, author.Session)
		if b.settings.unsafe != nil {
			f.note.AddSession(provenance.Session{Agent: author.Agent, ID: author.Session})
		}
	}
	if len(e.Authors) == 0 || b.settings.unsafe != nil {
		return nil
	}
	redactor, err := b.newRedactor(b.settings, s.changes)
	if err != nil {
		return err
	}
	// Every session teaches the redactor before any is stored, since a secret can pass between them.
	parts, offRecord := make([]part, len(e.Authors)), b.lastDisabled(s)
	for i, author := range e.Authors {
		if parts[i], err = b.readPart(ctx, s, e, author, offRecord); err != nil {
			return err
		}
		redactor.Learn(parts[i].session)
		if err := b.index.Secrets(ctx, evidence.Session{Agent: author.Agent, ID: author.Session}, redactor.Learn); err != nil {
			return err
		}
	}
	for i, p := range parts {
		options := b.slimOptions(b.settings, e.edits.Roots(), redactor)
		options.Budget, options.Since, options.Until, options.Keep = b.settings.Budget, p.since, s.until, e.Authors[i].Calls
		options.OffRecord = offRecord.Made
		slim := provenance.Slim(p.session, options)
		b.withholdUntracked(ctx, slim, s.changes)
		if p.unread > 0 {
			slim.Omitted = append(slim.Omitted, provenance.Omission{Steps: p.unread, Reason: "earlier in a very long session"})
		}
		f.note.AddSession(slim)
		f.Unfinished = f.Unfinished || midTurn(p.session, s)
	}
	return nil
}

// A part is as much of a session as a commit's note may draw on.
type part struct {
	session provenance.Session
	since   time.Time
	unread  int
}

func (b *batch) readPart(ctx context.Context, s subject, e explanation, author provenance.Author, offRecord state.Event) (p part, err error) {
	name := evidence.Session{Agent: author.Agent, ID: author.Session}
	if p.since, err = b.previousCommit(ctx, name, s, e.edits, offRecord); err != nil {
		return p, err
	}
	p.session, p.unread, err = e.edits.Turns(ctx, name, p.since, author.Calls)
	return p, err
}

// previousCommit returns when a session's work last went into a commit, or zero.
// One that is later than the parent has been amended or reset away, and its work
// belongs to this one.
func (b *batch) previousCommit(ctx context.Context, name evidence.Session, s subject, edits *evidence.Edits, offRecord state.Event) (time.Time, error) {
	precedes := func(event state.Event) bool {
		// Git dates a commit before its hooks run, so after slow ones only the id tells.
		earlier := event.Commit == s.parentID || !event.Made.After(endOf(s.parent).Add(hookDelay))
		return event.Commit != s.id && earlier && event.Made.Before(s.until)
	}
	ends := func(event state.Event) bool { return precedes(event) && slices.Contains(event.Sessions, name.ID) }
	event := b.previous[name.ID]
	if !ends(event) {
		event, _ = b.history.Last(ends, name.ID)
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
func (b *batch) lastDisabled(s subject) state.Event {
	event, _ := b.history.Last(func(event state.Event) bool {
		return Cause(event.Cause) == CauseDisabled && event.Commit != s.id && event.Made.Before(s.until)
	}, string(CauseDisabled))
	return event
}

// hookDelay allows for a hook that reads the clock a moment after git did.
const hookDelay = 200 * time.Millisecond

// midTurn reports whether the turn that was under way at a commit may not have
// had its closing message yet.
func midTurn(session provenance.Session, s subject) bool {
	var last provenance.Step
	for _, step := range session.Steps {
		if step.Thread != "" {
			continue
		}
		if last = step; step.Kind == provenance.Prompt && step.Time.After(s.until) {
			return false
		}
	}
	// A message after the commit may be the last of the turn, or only the latest.
	return last.Kind != provenance.Closing && (last.Kind != provenance.Message || len(s.hints) > 0 || last.Time.After(s.until))
}

func (r *Recorder) slimOptions(s settings, roots []string, redactor *redact.Redactor) provenance.SlimOptions {
	options := provenance.SlimOptions{Roots: roots, Home: filepath.ToSlash(r.user.Home), Clean: redactor.Text}
	if len(s.Exclude) > 0 {
		options.Exclude = s.Exclude.MatchIn(r.repo.WorkTree)
	}
	return options
}

// newRedactor returns one that knows the values in the work tree's own .env files:
// those at its root, and in the folders above the changes.
func (r *Recorder) newRedactor(s settings, changes []provenance.Change) (*redact.Redactor, error) {
	redactor, err := s.Redactor(r.user.Home)
	if err != nil {
		return nil, err
	}
	for _, folder := range foldersAbove(changes) {
		redactor.LearnFolder(filepath.Join(r.repo.WorkTree, folder))
	}
	return redactor, nil
}

// foldersAbove stops where a project's settings are no longer likely, to bound the cost.
func foldersAbove(changes []provenance.Change) []string {
	const maxDepth, maxFolders = 2, 32
	folders := []string{"."}
	for _, change := range changes {
		names := strings.Split(change.Path, "/")
		for depth := 1; depth < len(names) && depth <= maxDepth && len(folders) < maxFolders; depth++ {
			if folder := filepath.Join(names[:depth]...); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
