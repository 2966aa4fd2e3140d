package prose

import "strings"

// IsNotice reports whether a message in the person's place is a program's: an event, a
// notification, or another agent's message. Notes may hold them as prompts.
func IsNotice(text string) bool {
	const opening = 200 // bytes
	head := strings.TrimSpace(text[:min(len(text), opening)])
	switch {
	case strings.HasPrefix(head, "{"):
		return containsAny(head, []string{`"task_id"`, `"taskId"`, `"tool_use_id"`, `"shell_id"`}) && strings.HasSuffix(strings.TrimSpace(text), "}")
	case strings.HasPrefix(head, "<"):
		tag, _, _ := strings.Cut(strings.ReplaceAll(head, "_", "-"), ">")
		return strings.HasSuffix(tag, "-notification") || containsAny(tag, []string{"-message from=", "-message teammate-id="})
	}
	return strings.HasPrefix(head, "Another Claude session sent a message") || strings.HasPrefix(head, "This session is being continued from a previous")
}

// WithoutPointer removes the path of a transcript that a program put after a plan.
func WithoutPointer(plan string) string {
	plan, _, _ = strings.Cut(plan, "\nIf you need specific details from before exiting plan mode")
	return plan
}
