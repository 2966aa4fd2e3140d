package agent

import (
	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/provenance"
)

// Numbered returns a session's steps, such that those of a Markdown transcript
// have the numbers that its author gave them.
func Numbered(session provenance.Session) []provenance.Step { return generic.Numbered(session) }
