package evidence

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
)

// Lags reports whether a log may have yet to get what was done by a time: its agent
// writes late, was at work shortly before, and has not had the time to catch up.
func (x *Index) Lags(at time.Time) bool {
	const longestLag = time.Hour
	return slices.ContainsFunc(x.writtenSince(at.Add(-longestLag)), func(l *logIndex) bool {
		lag := agent.Lag(l.Agent)
		return lag > 0 && time.Since(at) < lag && at.Sub(l.Modified) < lag
	})
}
