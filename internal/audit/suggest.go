package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/audit/remedy"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// A Suggestion is a change that may prevent a finding. Where a hook, a
// permission or a person stopped the agent, it is always the agent that is to change.
type Suggestion struct {
	Files    []string `json:"files"`  // one for each agent among the examples
	Action   string   `json:"action"` // "add" Text to the files, or "check" them as Text says
	Text     string   `json:"text"`
	Evidence Finding  `json:"evidence"`
}

// Suggest returns a change for each finding whose evidence points to one, in the same order.
func Suggest(findings []Finding) []Suggestion {
	suggestions := []Suggestion{}
	for _, f := range findings {
		s, fileOf := Suggestion{Action: "add", Text: rule(f), Evidence: f}, agent.InstructionsFile
		if s.Text == "" {
			continue
		}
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
		return "Before you report a change as done" + such + ", confirm it with `git diff`. Name every edit that failed."
	case OutsideEdits:
		return "Edit only files under `git rev-parse --show-toplevel` of the directory that you started in. Ask before you write anywhere else" + such + "."
	case SlowCalls:
		return "Run slow steps" + such + " on only the files or tests that you changed, and in full once, at the end."
	case ModelMismatch:
		return `Set "model" to the full id of a model that your provider serves, and look for a fallback, proxy or subagent setting that replaces it` + such + "."
	default:
		var rules []string
		for _, repeat := range f.Repeats {
			rules = append(rules, repeatRule(f, repeat))
		}
		return strings.Join(rules, " ")
	}
}

// worthARule is false for what is often the work itself, such as a failing test or a
// plan that was sent back, and for an error whose remedy the finding has already.
func worthARule(f Finding, r remedy.Repeat) bool {
	const persistent = 3
	switch {
	case r.Instead != "" || r.First != "":
		return true
	case r.Command == "" && (f.Category == failure.UserRejected || slices.ContainsFunc(f.Repeats, func(o remedy.Repeat) bool { return o.Cause == r.Cause })):
		return false
	}
	return failureRule(f, r.Cause) != "" || r.Count >= persistent && !r.Checks
}

func repeatRule(f Finding, r remedy.Repeat) string {
	switch {
	case r.Instead != "":
		return "Run " + code(r.Instead) + " instead of " + code(r.Command) + ", which fails here with " + code(r.Error) + "."
	case r.First != "":
		return "Run " + code(r.First) + " before " + code(r.Command) + ", which otherwise fails here with " + code(r.Error) + "."
	}
	return strings.TrimSpace(code(cmp.Or(r.Command, f.Tool)) + " keeps failing with " + code(r.Error) + ". " + failureRule(f, r.Cause))
}

// code quotes a log's text so that, in Markdown, nothing in it can end the quotation.
func code(text string) string {
	fence := wording.Backticks(text, 1)
	if fence == "`" {
		return fence + text + fence
	}
	return fence + " " + text + " " + fence
}

func failureRule(f Finding, cause failure.Cause) string {
	if text := causeRule(cause); text != "" {
		return text
	}
	switch f.Category {
	case failure.HookBlock:
		return "A hook checks " + f.Tool + " calls. Meet its conditions before you call. If it refuses, do as its message says; never bypass it."
	case failure.PermissionDenied:
		return "Some " + f.Tool + " calls are not permitted here. Do not retry or work around a refusal: say what you need and why."
	case failure.UserRejected:
		return "Say what you intend, and wait for agreement, before " + f.Tool + " calls that go beyond the request."
	case failure.PathNotFound:
		return "Do not guess paths. Find a file with `git ls-files` or a search first, and use its absolute path."
	case failure.EditMismatch:
		return "Read a file's current text just before you edit it, and copy the text to replace exactly, with enough context to be unique."
	case failure.ShellQuoting:
		return "Put text with quotes, `$` or several lines in a file or a quoted here-document (<<'EOF'), and quote every glob that you pass to a program."
	case failure.SubagentLimit:
		return "Start few subagents at a time, wait for them before you start more, and do not have them start their own."
	case failure.Timeout:
		return "Run long steps in the background with their output in a file, or on a smaller scope. Never start a watcher or a prompt in the foreground."
	default:
		return ""
	}
}

func causeRule(cause failure.Cause) string {
	switch cause {
	case failure.MissingProgram:
		return "That program is not on the PATH here, so do not call it."
	case failure.Ambiguous:
		return "When you edit, include enough neighbouring lines that the text to replace occurs only once."
	case failure.NotRead:
		return "Read every existing file before you edit or overwrite it."
	case failure.Stale:
		return "After a formatter, generator or git command has run, read a file again before you edit it."
	case failure.TooLarge:
		return "Search large files, or read them by line range. Never read one whole."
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
