package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
)

const (
	// RequestTimeout bounds one request to a forge's API.
	RequestTimeout = 30 * time.Second

	maxAttempts = 5
	maxWait     = 8 * time.Minute // in all, for one request
)

// ErrDenied means that the token lacks a permission.
var ErrDenied = errors.New("the token lacks a permission")

// An APIError is a request to a forge that failed.
type APIError struct {
	Err     error
	Status  int           // zero if no whole answer came
	Limited bool          // by a rate limit
	Pause   time.Duration // that the server asks for, if it says
}

// NewAPIError reads what HTTP itself says of a failure. The response may be nil.
func NewAPIError(err error, response *http.Response) *APIError {
	failure := &APIError{Err: err}
	if response == nil || response.StatusCode < http.StatusMultipleChoices {
		return failure
	}
	failure.Status, failure.Limited = response.StatusCode, response.StatusCode == http.StatusTooManyRequests
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		failure.Limited, failure.Pause = true, time.Duration(max(seconds, 1))*time.Second
	}
	return failure
}

func (e *APIError) Error() string { return e.Err.Error() }
func (e *APIError) Unwrap() error { return e.Err }

// HasStatus reports whether a forge refused with one of these statuses, for
// another reason than a rate limit.
func HasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*APIError](err)
	return ok && !failure.Limited && slices.Contains(statuses, failure.Status)
}

// Retry repeats work with the API or with git until it succeeds or fails for good.
func (j *Job) Retry(ctx context.Context, work func() error) error {
	after := j.After
	if after == nil {
		after = time.After
	}
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		err := work()
		delay := delayAfter(err, attempt)
		switch waited += delay; {
		case delay == 0 || ctx.Err() != nil:
			return err
		case waited > maxWait:
			return fmt.Errorf("the rate limit lasts for another %s: %w", delay.Round(time.Second), err)
		case attempt == maxAttempts:
			return fmt.Errorf("gave up after %d attempts: %w", attempt, err)
		}
		j.Log.Infof("trying again in %s: %v", delay.Round(time.Second), err)
		select {
		case <-after(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// delayAfter is zero if another attempt would not help.
func delayAfter(err error, attempt int) time.Duration {
	backOff := time.Duration(1) << (attempt - 1)
	switch failure, fromAPI := errors.AsType[*APIError](err); {
	case fromAPI && failure.Pause > 0:
		return failure.Pause
	case fromAPI && failure.Limited:
		return backOff * time.Minute
	case fromAPI && (failure.Status == 0 || failure.Status >= http.StatusInternalServerError), brokeOff(err):
		return backOff * time.Second
	}
	return 0
}

// brokeOff reports whether the server or the network ended a transfer of git's.
func brokeOff(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && slices.ContainsFunc([]string{
		"returned error: 5", "returned error: 429", "RPC failed", "early EOF", "Empty reply",
		"Failed to connect", "Could not resolve host", "Connection reset", "timed out", "too slow",
	}, func(sign string) bool { return strings.Contains(failure.Stderr, sign) })
}
