// Package failure says why a tool call failed. It is the one definition of each
// category: the index stores its verdict, and every report only counts those.
package failure

import (
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A Category is a kind of failure.
type Category string

// The categories.
const (
	ExitCode         Category = "exit_code"
	HookBlock        Category = "hook_block"
	PathNotFound     Category = "path_not_found"
	PermissionDenied Category = "permission_denied"
	UserRejected     Category = "user_rejected"
	EditMismatch     Category = "edit_mismatch"
	ShellQuoting     Category = "shell_quoting"
	SubagentLimit    Category = "subagent_limit"
	Timeout          Category = "timeout"
	Other            Category = "other"
)

// Categories returns every category.
func Categories() []Category {
	return []Category{
		ExitCode, HookBlock, PathNotFound, PermissionDenied, UserRejected,
		EditMismatch, ShellQuoting, SubagentLimit, Timeout, Other,
	}
}

// A Cause narrows a category down to what a rule could prevent. It may be empty.
type Cause string

// The causes.
const (
	MissingProgram Cause = "missing_program"
	NoMatch        Cause = "no_match"
	Ambiguous      Cause = "ambiguous"
	NoChange       Cause = "no_change"
	NotRead        Cause = "not_read"
	Stale          Cause = "stale"
	TooLarge       Cause = "too_large"
	BadInput       Cause = "bad_input"
	Cancelled      Cause = "cancelled" // because a call beside it failed
)

const (
	// headSize is how much of a message is read. The rest quotes the call's
	// input or the person's reply, which may say anything.
	headSize = 600
	// briefLines is the most that a command prints when it fails for one plain reason.
	briefLines = 10
	// edgeLines at either end of a longer output are where a shell or an agent speaks.
	edgeLines = 5
)

// Classify returns why a failed call failed.
func Classify(call *provenance.Call) (Category, Cause) {
	output := strings.ToLower(call.Output)
	found := rule{category: Other}
	switch {
	case call.Outcome == provenance.Succeeded: // a pipe hid the exit code
		found.category = ExitCode
	case call.Action == provenance.ActionCommand && call.ExitCode != 0:
		found = classifyExit(output, call.ExitCode)
	case call.Action == provenance.ActionDelegate && mentionsLimit(head(output)):
		found = earliest(head(output), rule{category: SubagentLimit}, refusals)
	case call.Action == provenance.ActionEdit:
		found = earliest(head(output), found, refusals, mismatches, toolErrors, systemErrors)
	case call.Action == provenance.ActionCommand:
		found = earliest(head(output), found, refusals, shellErrors, toolErrors, systemErrors)
	default:
		found = earliest(head(output), found, refusals, toolErrors, systemErrors)
	}
	return found.category, found.cause
}

// classifyExit judges a command that ran. A test suite may print any phrase, so
// a long output counts only where it begins and ends, and never for a system error.
func classifyExit(output string, code int) rule {
	const timedOut, notFound = 124, 127
	var lines []string
	for line := range strings.Lines(output) {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "command: ") {
			lines = append(lines, line)
		}
	}
	fallback := rule{category: ExitCode}
	switch code {
	case timedOut:
		fallback.category = Timeout
	case notFound:
		fallback.cause = MissingProgram
	}
	if len(lines) > briefLines {
		edges := strings.Join(lines[:edgeLines], "") + strings.Join(lines[len(lines)-edgeLines:], "")
		return earliest(edges, fallback, shellErrors)
	}
	return earliest(strings.Join(lines, ""), fallback, shellErrors, systemErrors, []rule{hookRefusal})
}

func head(text string) string { return text[:min(len(text), headSize)] }

// mentionsLimit is for a limit on subagents, not for a provider's.
func mentionsLimit(text string) bool {
	return firstIndex(text, []string{"rate limit", "rate_limit", "usage limit", "too many requests"}) < 0 &&
		firstIndex(text, []string{"limit", "maximum", "max turns", "max_turns", "too many", "depth", "nested", "cannot spawn"}) >= 0
}

// earliest returns the rule whose phrase comes first in text. A hook's refusal
// wins over any other in the first line, since hooks word their own reasons.
func earliest(text string, fallback rule, lists ...[]rule) rule {
	found, at := fallback, len(text)
	for _, rules := range lists {
		for _, r := range rules {
			i := firstIndex(text, r.phrases)
			if i >= 0 && r.category == HookBlock && found.category != UserRejected && !strings.Contains(text[:i], "\n") {
				return r
			}
			if i >= 0 && i < at {
				found, at = r, i
			}
		}
	}
	return found
}

func firstIndex(text string, phrases []string) int {
	first := -1
	for _, phrase := range phrases {
		if i := strings.Index(text, phrase); i >= 0 && (first < 0 || i < first) {
			first = i
		}
	}
	return first
}
