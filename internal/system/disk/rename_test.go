package disk

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"
)

func TestOnlyAFileInUseIsTriedAgain(t *testing.T) {
	for _, test := range []struct {
		refusal, want   error
		refusals, tries int
	}{
		{sharingViolation, nil, 3, 4},
		{accessDenied, accessDenied, 100, 10},
		{fs.ErrNotExist, fs.ErrNotExist, 3, 1},
	} {
		tries := 0
		err := whileInUse(func() error {
			if tries++; tries > test.refusals {
				return nil
			}
			return &os.LinkError{Err: test.refusal}
		}, func(time.Duration) {})
		if !errors.Is(err, test.want) || tries != test.tries {
			t.Errorf("%v: error %v after %d tries, want %v after %d", test.refusal, err, tries, test.want, test.tries)
		}
	}
}
