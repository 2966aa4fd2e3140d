package cli

import (
	"cmp"

	"github.com/git-ctx/ctx/internal/health"
	"github.com/git-ctx/ctx/internal/hint"
)

type statusJSON struct {
	Version    int                `json:"version"`
	OK         bool               `json:"ok"`
	Installed  bool               `json:"installed"`
	Displaced  []string           `json:"displaced_hooks"`
	Share      string             `json:"share_level"`
	SharedWith string             `json:"shared_with,omitempty"`
	Logs       map[string]int     `json:"logs"`
	Linked     int                `json:"linked"`
	Queued     int                `json:"queued"`
	Commits    []statusCommitJSON `json:"commits"`
	Problems   []statusNoticeJSON `json:"problems"`
	Warnings   []statusNoticeJSON `json:"warnings"`
}

type statusCommitJSON struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Linked  bool   `json:"linked"`
	Cause   string `json:"cause,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

type statusNoticeJSON struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func newStatusJSON(r health.Report) statusJSON {
	document := statusJSON{
		Version: jsonVersion, OK: r.Problems == nil, Installed: r.Hooks.Installed, Displaced: append([]string{}, r.Hooks.Displaced...),
		Share: cmp.Or(string(r.Share), "none"), SharedWith: r.SharedWith, Logs: r.Logs, Linked: r.Linked(), Queued: r.Queued,
		Commits: []statusCommitJSON{}, Problems: statusNotices(r.Problems), Warnings: statusNotices(r.Warnings),
	}
	for _, c := range r.Commits {
		document.Commits = append(document.Commits, statusCommitJSON{c.ID, c.Subject(), c.Linked, string(c.Miss.Cause), c.Miss.Reason, c.Miss.Hint})
	}
	return document
}

func statusNotices(findings []error) []statusNoticeJSON {
	notices := []statusNoticeJSON{}
	for _, finding := range findings {
		notices = append(notices, statusNoticeJSON{finding.Error(), hint.Of(finding)})
	}
	return notices
}
