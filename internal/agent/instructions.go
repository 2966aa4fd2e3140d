package agent

// InstructionsFile names the file in which an agent looks for a project's rules.
func InstructionsFile(agent string) string {
	switch agent {
	case "claude-code":
		return "CLAUDE.md"
	case "gemini-cli":
		return "GEMINI.md"
	case "qwen-code":
		return "QWEN.md"
	case "workbuddy", "codebuddy":
		return "CODEBUDDY.md"
	}
	return "AGENTS.md"
}

// SettingsFile names the file in which an agent's model is chosen.
func SettingsFile(agent string) string {
	switch agent {
	case "claude-code":
		return ".claude/settings.json"
	case "codex":
		return "~/.codex/config.toml"
	case "gemini-cli":
		return ".gemini/settings.json"
	case "qwen-code":
		return ".qwen/settings.json"
	case "opencode":
		return "opencode.json"
	case "codebuddy":
		return ".codebuddy/settings.json"
	}
	return DisplayName(agent) + "'s settings"
}
