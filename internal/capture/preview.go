package capture

import (
	"context"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Preview returns the note, slimmed and redacted, that changes would get if they were
// committed now on a parent, which is empty for a first commit. It stores nothing.
func (r *Recorder) Preview(ctx context.Context, parent string, changes []provenance.Change) (*notes.Note, error) {
	if len(changes) == 0 {
		return &notes.Note{}, nil
	}
	return guarded(func() (_ *notes.Note, err error) {
		a, f := r.newAttempt(), finding{note: &notes.Note{}}
		a.base, a.parentID, a.changes = parent, parent, changes
		if a.parent, err = a.parentTime(ctx); err != nil {
			return nil, err
		}
		index := r.search(a.until, nil)
		if err := index.CatchUp(ctx, a.parent, a.from); err != nil {
			return nil, err
		}
		b := r.newBatch(ctx, index)
		defer func() {
			if b.objects != nil {
				_ = b.objects.Close() // it only read
			}
		}()
		e, err := b.explain(ctx, a.subject)
		if err != nil {
			return nil, err
		}
		for _, claim := range e.Claims {
			f.note.AddFile(claim)
		}
		return f.note, b.addAuthors(ctx, &f, a.subject, e)
	})
}
