package notes

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/git-ctx/ctx/internal/store/notetree"
)

// errMoved means that a ref changed between reading and writing.
var errMoved = errors.New("another process keeps changing the notes")

// contended is a failure of git that counts as errMoved.
type contended struct{ error }

func (c contended) Is(target error) bool { return target == errMoved }
func (c contended) Unwrap() error        { return c.error }

func contendedIfLocked(err error) error {
	if notetree.IsLockFailure(err) {
		return contended{err}
	}
	return err
}

// retry repeats try while it fails with errMoved.
func retry(ctx context.Context, attempts int, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if !errors.Is(err, errMoved) || attempt == attempts || pause(ctx, attempt) != nil {
			return err
		}
	}
}

// pause waits longer with each attempt, and by chance, so that rivals part.
func pause(ctx context.Context, attempt int) error {
	select {
	case <-time.After(rand.N(4 * time.Millisecond << min(attempt, 7))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
