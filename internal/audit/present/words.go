package present

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/failure"
)

// JSON and SQL have the names of categories and causes. People get these words.
var (
	howItFailed = map[failure.Category]string{
		failure.ExitCode:         "exited with an error",
		failure.HookBlock:        "was blocked by a hook",
		failure.PathNotFound:     "failed on a missing path",
		failure.PermissionDenied: "was not permitted",
		failure.UserRejected:     "was declined by the person",
		failure.EditMismatch:     "did not match the file",
		failure.ShellQuoting:     "failed on shell quoting",
		failure.SubagentLimit:    "hit the limit on subagents",
		failure.Timeout:          "timed out",
		failure.Other:            "failed for another reason",
	}
	causeWords = map[failure.Cause]string{
		failure.MissingProgram: "a missing program",
		failure.NoMatch:        "text not found",
		failure.Ambiguous:      "text found more than once",
		failure.NoChange:       "nothing to change",
		failure.NotRead:        "a file not read first",
		failure.Stale:          "a file changed since it was read",
		failure.TooLarge:       "a file too large",
		failure.BadInput:       "bad input",
		failure.Cancelled:      "cancelled with another call",
	}
)

func title(f audit.Finding) string {
	if how, failed := howItFailed[f.Category]; failed {
		return cmp.Or(f.Tool, "A tool") + " " + how
	}
	return f.Title
}

// details gives a finding's commonest causes and targets.
func details(f audit.Finding) string {
	const rare = 5 // a cause of under a fifth would only mislead
	var causes, targets []string
	for _, cause := range f.Causes {
		if rare*cause.Count >= f.Count {
			causes = append(causes, fmt.Sprintf("%s (%s)", cmp.Or(causeWords[failure.Cause(cause.Value)], cause.Value), number(cause.Count)))
		}
	}
	for _, target := range f.Targets {
		targets = append(targets, fmt.Sprintf("%s (%s)", target.Value, number(target.Count)))
	}
	why, where := strings.Join(causes, ", "), strings.Join(targets, ", ")
	if why != "" && where != "" {
		return why + "; in " + where
	}
	return why + where
}
