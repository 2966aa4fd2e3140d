package agent

import (
	"sync"

	"github.com/git-ctx/ctx/internal/agent/claudecode"
	"github.com/git-ctx/ctx/internal/agent/cline"
	"github.com/git-ctx/ctx/internal/agent/codex"
	"github.com/git-ctx/ctx/internal/agent/copilot"
	"github.com/git-ctx/ctx/internal/agent/cursor"
	"github.com/git-ctx/ctx/internal/agent/droid"
	"github.com/git-ctx/ctx/internal/agent/gemini"
	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/agent/opencode"
	"github.com/git-ctx/ctx/internal/agent/pi"
	"github.com/git-ctx/ctx/internal/agent/qwencode"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/vscode"
	"github.com/git-ctx/ctx/internal/agent/workbuddy"
)

// readers lists every reader. Open tries them in order, so those that accept
// the most come last.
var readers = sync.OnceValue(func() []source.Reader {
	return []source.Reader{
		claudecode.Reader(),
		workbuddy.WorkBuddy(),
		workbuddy.CodeBuddy(),
		qwencode.Reader(),
		codex.Reader(),
		opencode.OpenCode(),
		opencode.Kilo(),
		cline.Reader(),
		gemini.Reader(),
		copilot.Reader(),
		vscode.Reader(),
		pi.Reader(),
		droid.Reader(),
		cursor.Reader(),
		generic.Reader(),
	}
})
