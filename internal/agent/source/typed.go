package source

import (
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

// Typed returns what a person typed in a user message. Agents wrap that in
// <user_query>, or surround it with elements of their own. It returns "" for a
// message that a program wrote.
func Typed(text string) string {
	if text = unwrapped(text); prose.IsNotice(text) || isPlaceholder(text) {
		return ""
	}
	return text
}

// isPlaceholder reports whether text only stands for images.
func isPlaceholder(text string) bool {
	for strings.HasPrefix(text, "[Image") {
		_, text, _ = strings.Cut(text, "]")
		text = strings.TrimSpace(text)
	}
	return text == ""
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
		if !ok || prose.IsEnvelope(rest) && lastQuery < 0 || !injected(tag, after) {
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
