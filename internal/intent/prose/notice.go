package prose

import (
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// IsNotice reports whether a message in the person's place is a program's, whatever
// follows its start. Readers drop these, and older notes may hold them as prompts.
func IsNotice(text string) bool {
	for _, start := range [...]string{
		"[Request interrupted by user", "This session is being continued from a previous conversation",
		"Caveat: The messages below were generated", "Operation stopped by hook:", "Base directory for this skill:",
		"# AGENTS.md instructions for ", "Unknown slash command: ", "Unknown skill: ",
		"<local-command-", "<bash-",
	} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	first, afterWord, _ := strings.Cut(text, " ")
	_, afterName, _ := strings.Cut(afterWord, " ")
	return first == "Another" && strings.HasPrefix(afterName, "session sent a message") ||
		strings.HasPrefix(afterWord, "hook feedback:") || IsEnvelope(text) || isEvent(text)
}

// IsEnvelope reports whether text starts with an element in which a program
// delivers news: a notification, or a message that names its sender.
func IsEnvelope(text string) bool {
	head, _, _ := strings.Cut(text, ">")
	head, tagged := strings.CutPrefix(head, "<")
	tag, attributes, _ := strings.Cut(strings.ReplaceAll(head, "_", "-"), " ")
	return tagged && (strings.HasSuffix(tag, "-notification") && attributes == "" ||
		strings.HasSuffix(tag, "-message") && (strings.HasPrefix(attributes, "from=") || strings.HasPrefix(attributes, "teammate-id=")))
}

// isEvent reports whether text is only a JSON object about an agent's own task or call.
func isEvent(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	event := lazyjson.Parse([]byte(text))
	return event.Any("task_id", "taskId", "tool_use_id", "shell_id").Exists() || event.Get("type").Exists() && event.Get("from").Exists()
}

// WithoutPointer removes the path of a transcript that a program put after a plan.
func WithoutPointer(plan string) string {
	plan, _, _ = strings.Cut(plan, "\nIf you need specific details from before exiting plan mode")
	return plan
}
