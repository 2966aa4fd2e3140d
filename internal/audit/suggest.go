package audit

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/failure"
)

// A Suggestion is a change that may prevent a finding. Where a hook, a
// permission or a person stopped the agent, it is always the agent that is to change.
type Suggestion struct {
	Files    []string `json:"files"`  // one for each agent among the examples
	Action   string   `json:"action"` // "add" Text to the files, or "check" them as Text says
	Text     string   `json:"text"`
	Evidence Finding  `json:"evidence"`
}

// Suggest returns a change for each finding, in the same order.
func Suggest(findings []Finding) []Suggestion {
	suggestions := []Suggestion{}
	for _, f := range findings {
		s, fileOf := Suggestion{Action: "add", Text: rule(f), Evidence: f}, agent.InstructionsFile
		if f.Kind == ModelMismatch {
			s.Action, fileOf = "check", agent.SettingsFile
		}
		for _, example := range f.Examples {
			if file := fileOf(example.Agent); !slices.Contains(s.Files, file) {
				s.Files = append(s.Files, file)
			}
		}
		suggestions = append(suggestions, s)
	}
	return suggestions
}

func rule(f Finding) string {
	such := suchAs(plainTargets(f))
	switch f.Kind {
	case HeadlessPermissions:
		return "In unattended runs nobody can approve a call" + such + ". Work with the tools that are already allowed. " +
			"If the task needs more, stop and say what and why; do not retry or look for a way around."
	case RetryLoops:
		return "If a call fails twice in the same way" + such + ", do not repeat it. Read the error, then change the approach or ask."
	case ReportedDone:
		return "Before you report a change as done, confirm it with `git diff`. Name every edit that failed."
	case OutsideEdits:
		return "Edit only files under `git rev-parse --show-toplevel` of the directory that you started in. Ask before you write anywhere else" + such + "."
	case SlowCalls:
		return "Run slow steps" + such + " on only the files or tests that you changed, and in full once, at the end."
	case ModelMismatch:
		return `Set "model" to the full id of a model that your provider serves, and look for a fallback, proxy or subagent setting that replaces it` + such + "."
	case TokenConcentration:
		return "Keep to one task a session. When it is finished, write a short hand-over note and propose a new session. Leave wide searches to a subagent."
	default:
		return failureRule(f, such)
	}
}

func failureRule(f Finding, such string) string {
	if text := causeRule(failure.Cause(f.mainCause()), f.Tool, such); text != "" {
		return text
	}
	switch f.Category {
	case failure.HookBlock:
		return "A hook checks " + f.Tool + " calls" + such + ". Meet its conditions before you call. If it refuses, do as its message says; never bypass it."
	case failure.PermissionDenied:
		return "Some " + f.Tool + " calls are not permitted here" + such + ". Do not retry or work around a refusal: say what you need and why."
	case failure.UserRejected:
		return "Say what you intend, and wait for agreement, before " + f.Tool + " calls that go beyond the request" + such + "."
	case failure.PathNotFound:
		return "Do not guess paths" + such + ". Find a file with `git ls-files` or a search first, and use its absolute path."
	case failure.EditMismatch:
		return "Read a file's current text just before you edit it, and copy the text to replace exactly, with enough context to be unique."
	case failure.ShellQuoting:
		return "Put text with quotes, `$` or several lines in a file or a quoted here-document (<<'EOF'), and quote every glob that you pass to a program" + such + "."
	case failure.SubagentLimit:
		return "Start few subagents at a time, wait for them before you start more, and do not have them start their own."
	case failure.Timeout:
		return "Run long steps" + such + " in the background with their output in a file, or on a smaller scope. Never start a watcher or a prompt in the foreground."
	case failure.ExitCode:
		return "Use the project's own commands, from the repository's root. Before you run a full check" + such + ", build and test just what you changed."
	default:
		return "When " + f.Tool + " fails" + such + ", read the whole error and check the tool's parameters before you call it again."
	}
}

func causeRule(cause failure.Cause, tool, such string) string {
	switch cause {
	case failure.MissingProgram:
		return "Some programs are not on the PATH here" + such + ". Check with `command -v`, and use the project's own scripts in their place."
	case failure.Ambiguous:
		return "When you edit, include enough neighbouring lines that the text to replace occurs only once."
	case failure.NotRead:
		return "Read every existing file before you edit or overwrite it."
	case failure.Stale:
		return "After a formatter, generator or git command has run, read a file again before you edit it."
	case failure.TooLarge:
		return "Search large files" + such + ", or read them by line range. Never read one whole."
	case failure.Cancelled:
		return "Call " + tool + " in parallel only with calls that are sure to succeed: one failure cancels the others."
	default:
		return ""
	}
}

// plainTargets returns a finding's targets without the tool's name that a report
// puts first, since an agent would take it for part of the command.
func plainTargets(f Finding) (targets []string) {
	withTool := f.Kind == HeadlessPermissions || f.Kind == RetryLoops || f.Kind == SlowCalls
	for _, target := range f.Targets {
		text := target.Value
		if _, rest, found := strings.Cut(text, ": "); found && withTool {
			text = rest
		}
		if !slices.Contains(targets, text) {
			targets = append(targets, text)
		}
	}
	return targets
}

// suchAs quotes targets as code. They come from logs and go into an agent's
// instructions, so one that could pass for a sentence is left out.
func suchAs(targets []string) string {
	const maxSpaces, maxLength = 2, 80
	var quoted []string
	for _, text := range targets {
		if len(text) <= maxLength && strings.Count(text, " ") <= maxSpaces && !strings.ContainsAny(text, "`\n\r") {
			quoted = append(quoted, "`"+text+"`")
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	return " (such as " + strings.Join(quoted, ", ") + ")"
}
