package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Identity returns the user's "Name <address>" as a commit would have it, or ""
// if git knows of none.
func (r *Repo) Identity(ctx context.Context) string {
	line, _ := r.Line(ctx, "var", "GIT_COMMITTER_IDENT") // it fails for a user without one
	identity, _ := splitIdentity(line)
	return identity
}

// RecentIdentity is [Repo.Identity] without a process, if git has just written
// it to the reflog, as it has in a hook.
func (r *Repo) RecentIdentity(ctx context.Context) string {
	lines, _ := lastLines(filepath.Join(r.GitDir, "logs", "HEAD"), reflogLineSize) // then git is asked
	if len(lines) > 0 {
		head, _, _ := strings.Cut(lines[len(lines)-1], "\t")
		if fields := strings.SplitN(head, " ", 3); len(fields) == 3 {
			if identity, when := splitIdentity(fields[2]); identity != "" && time.Since(when).Abs() < 10*time.Second {
				return identity
			}
		}
	}
	return r.Identity(ctx)
}

// splitIdentity reads "Name <address> seconds zone".
func splitIdentity(line string) (identity string, when time.Time) {
	identity, date, found := strings.Cut(line, "> ")
	if !found || strings.Index(identity, " <") < 1 {
		return "", when
	}
	digits, _, _ := strings.Cut(date, " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64) // a broken date is a very old one
	return identity + ">", time.Unix(seconds, 0)
}
