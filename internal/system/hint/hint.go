// Package hint lets an error carry the user's next command, and tell a negative
// answer from a failure.
package hint

import "errors"

type hinted struct {
	error
	next string
}

func (h hinted) Unwrap() error { return h.error }

// Wrap attaches advice to err: usually the command to run next.
func Wrap(err error, next string) error {
	if err == nil {
		return nil
	}
	return hinted{err, next}
}

// Of returns the outermost advice attached to err, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.next
}

type negative struct{ error }

func (n negative) Unwrap() error { return n.error }

// Negative marks err as an answer, such as "nothing found", and not a breakage.
func Negative(err error) error {
	if err == nil {
		return nil
	}
	return negative{err}
}

// IsNegative reports whether err was marked by [Negative].
func IsNegative(err error) bool {
	_, found := errors.AsType[negative](err)
	return found
}
