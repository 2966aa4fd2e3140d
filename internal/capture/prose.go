package capture

import (
	"context"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/store/outcome"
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
		if err := b.index.Secrets(ctx, provenance.SessionName{Agent: author.Agent, ID: author.Session}, redactor.Learn); err != nil {
			return err
		}
	}
	for i, p := range parts {
		options := b.slimOptions(b.settings, e.edits.Roots(), redactor)
		options.Budget, options.Since, options.Until, options.Keep = b.settings.Budget, p.since, s.until, e.Authors[i].Calls
		options.OffRecord, options.Parent = offRecord.Made, b.parentText(ctx, s)
		slimmed := slim.Session(p.session, options)
		b.withholdUntracked(ctx, slimmed, p.session, options, s.changes)
		if p.unread > 0 {
			slimmed.Omitted = append(slimmed.Omitted, provenance.Omission{Steps: p.unread, Reason: "earlier in a very long session"})
		}
		f.note.AddSession(slimmed)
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

func (b *batch) readPart(ctx context.Context, s subject, e explanation, author provenance.Author, offRecord outcome.Outcome) (p part, err error) {
	name := provenance.SessionName{Agent: author.Agent, ID: author.Session}
	if p.since, err = b.previousCommit(ctx, name, s, e.edits, offRecord); err != nil {
		return p, err
	}
	p.session, p.unread, err = e.edits.Turns(ctx, name, p.since, author.Calls)
	return p, err
}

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
	return last.Kind != provenance.Closing && last.Kind != provenance.Plan && (last.Kind != provenance.Message || len(s.hints) > 0 || last.Time.After(s.until))
}
