package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

const (
	maxAttempts = 5
	maxWait     = 8 * time.Minute // in all, for one request
)

// ErrDenied means that the token lacks a permission.
var ErrDenied = errors.New("the token lacks a permission")

// retry runs request until it succeeds or fails for good.
func (c *Client) retry(ctx context.Context, request func() error) error {
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		err := request()
		if err == nil || ctx.Err() != nil {
			return err
		}
		delay, worthRetrying := delayAfter(err, attempt)
		if !worthRetrying {
			return explain(err)
		}
		if waited += delay; waited > maxWait {
			return gaveUp{fmt.Errorf("GitHub's rate limit lasts for another %s: %w", delay.Round(time.Second), err)}
		}
		if attempt == maxAttempts {
			return gaveUp{fmt.Errorf("gave up after %d attempts: %w", attempt, err)}
		}
		if err := c.wait(ctx, delay, err); err != nil {
			return err
		}
	}
}

// gaveUp keeps an outer retry from starting again what an inner one has ended.
type gaveUp struct{ error }

func (g gaveUp) Unwrap() error { return g.error }

// delayAfter goes by status and headers, because go-github takes only some
// answers for rate limits.
func delayAfter(err error, attempt int) (delay time.Duration, worthRetrying bool) {
	if _, ended := errors.AsType[gaveUp](err); ended || errors.Is(err, ErrStale) {
		return 0, false
	}
	backOff := time.Duration(1) << (attempt - 1)
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok && limit.Response.Header.Get("Retry-After") == "" {
		return until(limit.Rate.Reset.Time), true
	}
	if limit, ok := errors.AsType[*github.AbuseRateLimitError](err); ok && limit.RetryAfter != nil {
		return max(*limit.RetryAfter, time.Second), true
	}
	response := responseOf(err)
	if response == nil || response.StatusCode >= http.StatusInternalServerError {
		return backOff * time.Second, true
	}
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return until(time.Unix(reset, 0)), true
	}
	limited := response.StatusCode == http.StatusTooManyRequests || strings.Contains(err.Error(), "rate limit")
	return backOff * time.Minute, limited
}

func until(reset time.Time) time.Duration { return max(time.Until(reset), 0) + time.Second }

// responseOf returns GitHub's refusal, or nil if no whole answer came.
func responseOf(err error) *http.Response {
	if failure, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return failure.Response
	}
	if failure, ok := errors.AsType[*github.RateLimitError](err); ok {
		return failure.Response
	}
	if failure, ok := errors.AsType[*github.AbuseRateLimitError](err); ok {
		return failure.Response
	}
	return nil
}

func hasStatus(err error, status int) bool {
	response := responseOf(err)
	return response != nil && response.StatusCode == status
}

func explain(err error) error {
	if _, ended := errors.AsType[gaveUp](err); ended || errors.Is(err, ErrDenied) || !hasStatus(err, http.StatusForbidden) {
		return err
	}
	if needed := responseOf(err).Header.Get("X-Accepted-GitHub-Permissions"); needed != "" {
		return fmt.Errorf("%w (%s): %w", ErrDenied, needed, err)
	}
	return fmt.Errorf("%w: %w", ErrDenied, err)
}
