package jsondoc

import (
	"cmp"

	"github.com/git-ctx/ctx/internal/query/health"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Status is the document of ctx status.
type Status struct {
	Version    int            `json:"version"`
	OK         bool           `json:"ok"`
	Installed  bool           `json:"installed"`
	Displaced  []string       `json:"displaced_hooks"`
	Share      string         `json:"share_level"`
	SharedWith string         `json:"shared_with,omitempty"`
	Logs       map[string]int `json:"logs"`
	Linked     int            `json:"linked"`
	Queued     int            `json:"queued"`
	Commits    []StatusCommit `json:"commits"`
	Problems   []Notice       `json:"problems"`
	Warnings   []Notice       `json:"warnings"`
}

// A StatusCommit is a recent commit, and why it has no note if it has none.
type StatusCommit struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Linked  bool   `json:"linked"`
	Cause   string `json:"cause,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// A Notice is a problem or a warning.
type Notice struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// NewStatus converts a health report.
func NewStatus(r health.Report) Status {
	return Status{
		Version: Version, OK: r.Problems == nil, Installed: r.Hooks.Installed, Displaced: list(r.Hooks.Displaced),
		Share: cmp.Or(string(r.Share), "none"), SharedWith: r.SharedWith, Logs: r.Logs, Linked: r.Linked(), Queued: r.Queued,
		Commits: each(r.Commits, newStatusCommit), Problems: each(r.Problems, newNotice), Warnings: each(r.Warnings, newNotice),
	}
}

func newStatusCommit(c health.Commit) StatusCommit {
	return StatusCommit{c.ID, c.Subject(), c.Linked, string(c.Miss.Cause), c.Miss.Reason, c.Miss.Hint}
}

func newNotice(finding error) Notice { return Notice{finding.Error(), hint.Of(finding)} }
