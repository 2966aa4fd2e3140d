package source

import (
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Typed returns what a person typed in a user message. Agents wrap that in
// <user_query>, or surround it with elements of their own. It returns "" for a
// message that a program wrote.
func Typed(text string) string {
	if text = unwrapped(text); isNotice(text) {
		return ""
	}
	return text
}

// isNotice reports whether all of a message is a program's, whatever follows its start.
func isNotice(text string) bool {
	for _, start := range [...]string{
		"[Request interrupted by user", "This session is being continued from a previous conversation",
		"Caveat: The messages below were generated", "Operation stopped by hook:", "Base directory for this skill:",
		"Another Claude session sent a message", "# AGENTS.md instructions for ", "Unknown slash command: ", "Unknown skill: ",
		"<local-command-", "<bash-",
	} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	_, afterWord, _ := strings.Cut(text, " ")
	return strings.HasPrefix(afterWord, "hook feedback:") || isEnvelope(text) || isPlaceholder(text) || isEvent(text)
}

// isEnvelope reports whether text starts with an element in which a program
// delivers news: a notification, or a message that names its sender.
func isEnvelope(text string) bool {
	head, _, _ := strings.Cut(text, ">")
	head, tagged := strings.CutPrefix(head, "<")
	tag, attributes, _ := strings.Cut(strings.ReplaceAll(head, "_", "-"), " ")
	return tagged && (strings.HasSuffix(tag, "-notification") && attributes == "" ||
		strings.HasSuffix(tag, "-message") && (strings.HasPrefix(attributes, "from=") || strings.HasPrefix(attributes, "teammate-id=")))
}

// isPlaceholder reports whether text only stands for images.
func isPlaceholder(text string) bool {
	for strings.HasPrefix(text, "[Image") {
		_, text, _ = strings.Cut(text, "]")
		text = strings.TrimSpace(text)
	}
	return text == ""
}

// isEvent reports whether text is only a JSON object about an agent's own task or call.
func isEvent(text string) bool {
	if !strings.HasPrefix(text, "{") {
		return false
	}
	event := lazyjson.Parse([]byte(text))
	return event.Any("task_id", "taskId", "tool_use_id", "shell_id").Exists() || event.Get("type").Exists() && event.Get("from").Exists()
}

func unwrapped(text string) string {
	const query = "user_query"
	rest := strings.TrimSpace(text)
	lastQuery := strings.LastIndex(rest, "<"+query+">")
	afterLastQuery := len(rest) - lastQuery
	for {
		tag, after, ok := leadingElement(rest)
		if tag == query {
			// The person may have typed the closing tag too.
			rest = rest[strings.IndexByte(rest, '>')+1:]
			if end := strings.LastIndex(rest, "</"+query+">"); end >= 0 {
				rest = rest[:end]
			}
			return strings.Clone(strings.TrimSpace(rest))
		}
		if ok && lastQuery >= 0 && len(after) < afterLastQuery {
			// The query is inside this element.
			inner, _ := Element(rest, query)
			return strings.TrimSpace(inner)
		}
		if !ok || isEnvelope(rest) && lastQuery < 0 || !injected(tag, after) {
			return strings.Clone(WithoutReminders(rest))
		}
		rest = strings.TrimSpace(after)
	}
}

// injected reports whether the element with a tag, before some text, is the
// agent's. Their tags are of several words, but so are some that people paste,
// so an unfamiliar one is the agent's only if no plain text follows.
func injected(tag, after string) bool {
	for _, prefix := range [...]string{"system", "ide_", "command-", "local-command", "bash-", "task-", "user-prompt", "timestamp"} {
		if strings.HasPrefix(tag, prefix) {
			return true
		}
	}
	after = strings.TrimSpace(after)
	return strings.ContainsAny(tag, "-_") && (after == "" || after[0] == '<')
}

// leadingElement splits off the element that starts text.
func leadingElement(text string) (tag, after string, ok bool) {
	end := strings.IndexAny(text, " \n>")
	if !strings.HasPrefix(text, "<") || end < 2 {
		return "", text, false
	}
	tag = text[1:end]
	_, after, ok = strings.Cut(text, "</"+tag+">")
	return tag, after, ok
}

// WithoutReminders drops the reminders that agents append to a prompt.
func WithoutReminders(text string) string {
	for strings.HasSuffix(text, "</system-reminder>") {
		start := strings.LastIndex(text, "<system-reminder")
		if start < 0 {
			break
		}
		text = strings.TrimSpace(text[:start])
	}
	return text
}
