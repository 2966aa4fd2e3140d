package agent_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
)

func TestAnAgentAsCoauthor(t *testing.T) {
	for trailer, want := range map[string]bool{
		"Claude Opus 4.6 <noreply@anthropic.com>":                      true,
		"Copilot <223556219+Copilot@users.noreply.github.com>":         true,
		"Cursor Agent <cursoragent@cursor.com>":                        true,
		"Qwen-Coder <qwen-coder@alibabacloud.com>":                     true,
		"Codex <codex@openai.com>":                                     true,
		"Claude Dupont <1+claude@users.noreply.github.com>":            false,
		"factory-droid[bot] <1+factory-droid[bot]@github.com>":         true,
		"aider (gpt-5) <aider@aider.chat>":                             true,
		"google-labs-jules[bot] <1+google-labs-jules[bot]@github.com>": true,
		"Devin Jones <devin@example.com>":                              false,
		"Ann <noreply@example.com>":                                    false,
	} {
		if got := agent.IsCoauthor("Fix\n\nCo-Authored-By: " + trailer + "\n"); got != want {
			t.Errorf("%s: got %v", trailer, got)
		}
	}
}
