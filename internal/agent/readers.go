package agent

import (
	"github.com/git-ctx/ctx/internal/agent/claudecode"
	"github.com/git-ctx/ctx/internal/agent/source"
)

// readers lists every reader. Open tries them in order, so those that accept
// the most come last.
func readers() []source.Reader {
	return []source.Reader{
		claudecode.Reader{},
	}
}
