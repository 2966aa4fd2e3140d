package agent

import "strings"

// gitAINames pairs ctx's name for an agent with Git AI's, where they differ.
var gitAINames = [][2]string{{"claude-code", "claude"}, {"gemini-cli", "gemini"}, {"copilot-cli", "copilot"}}

// GitAIName returns the name that Git AI has for an agent.
func GitAIName(agent string) string {
	for _, pair := range gitAINames {
		if pair[0] == agent {
			return pair[1]
		}
	}
	return agent
}

// FromGitAIName is the reverse of [GitAIName].
func FromGitAIName(tool string) string {
	for _, pair := range gitAINames {
		if pair[1] == tool {
			return pair[0]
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
