package generic

import (
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// Numbered returns the steps that count. In the Markdown form the head's task
// is a prompt too, but has no number.
func Numbered(session provenance.Session) []provenance.Step {
	if session.Agent != name || !strings.HasPrefix(session.ID, markdownPrefix) {
		return session.Steps
	}
	if _, steps := takeTask(session); len(steps) > 0 {
		return steps
	}
	return session.Steps
}
