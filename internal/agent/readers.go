package agent

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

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

// readerOf returns an agent's reader. That of an unknown one has only its name.
func readerOf(agent string) source.Reader {
	if i := slices.IndexFunc(readers(), func(reader source.Reader) bool { return reader.Name == agent }); i >= 0 {
		return readers()[i]
	}
	return source.Reader{Name: agent, DisplayName: agent}
}

// DisplayName returns an agent's name as its makers write it. An unknown name
// is returned as it is.
func DisplayName(agent string) string { return readerOf(agent).DisplayName }

// Retention returns how long an agent keeps its logs by default, or 0 if it is
// not known to delete them.
func Retention(agent string) time.Duration { return readerOf(agent).Retention }

// Lag returns how long after an act an agent may write its log, or 0 if it does so at once.
func Lag(agent string) time.Duration { return readerOf(agent).Lag }

// InstructionsFile names the file in which an agent looks for a project's rules.
func InstructionsFile(agent string) string { return cmp.Or(readerOf(agent).Instructions, "AGENTS.md") }

// SettingsFile names the file in which an agent's model is chosen.
func SettingsFile(agent string) string {
	return cmp.Or(readerOf(agent).Settings, DisplayName(agent)+"'s settings")
}

// GitAIName returns the name that Git AI has for an agent.
func GitAIName(agent string) string {
	if names := readerOf(agent).GitAINames; len(names) > 0 {
		return names[0]
	}
	return agent
}

// FromGitAIName is the reverse of [GitAIName].
func FromGitAIName(tool string) string {
	for _, reader := range readers() {
		if slices.Contains(reader.GitAINames, tool) {
			return reader.Name
		}
	}
	return tool
}

// QualifiedModel returns "provider/model", or the model alone if its name does
// not show who made it.
func QualifiedModel(model string) string {
	for _, family := range [][2]string{
		{"claude-", "anthropic"}, {"gpt-", "openai"}, {"codex-", "openai"}, {"gemini-", "google"},
		{"qwen", "alibaba"}, {"deepseek-", "deepseek"}, {"grok-", "xai"},
	} {
		if strings.HasPrefix(model, family[0]) && !strings.Contains(model, "/") {
			return family[1] + "/" + model
		}
	}
	return model
}
