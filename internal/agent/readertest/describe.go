package readertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

// WantSteps fails the test unless a session's steps have these outlines, such
// as `prompt "Fix it"` or `Bash failed(1) "make" -> "no rule"`.
func WantSteps(t testing.TB, session provenance.Session, want ...string) {
	t.Helper()
	same(t, "steps", want, outlines(session))
}

func outlines(session provenance.Session) (lines []string) {
	for _, step := range session.Steps {
		lines = append(lines, outline(step))
	}
	return lines
}

// outline describes what a step says, apart from its place in the log.
func outline(step provenance.Step) string {
	var words []string
	if step.Thread != "" {
		words = append(words, step.Thread+":")
	}
	call := step.Call
	if step.Kind == provenance.Tasks {
		return strings.Join(append(words, fmt.Sprint("tasks ", step.Items())), " ")
	}
	if call == nil {
		return strings.Join(append(words, string(step.Kind), quote(step.Text)), " ")
	}
	outcome := string(call.Outcome)
	if call.ExitCode != 0 {
		outcome += fmt.Sprintf("(%d)", call.ExitCode)
	}
	words = append(words, call.Tool, outcome, quote(call.Target))
	if call.Commit != "" {
		words = append(words, "commit", call.Commit)
	}
	for _, edit := range call.Edits {
		words = append(words, outlineEdit(edit, call.Target))
	}
	if call.Output != "" {
		words = append(words, "->", quote(call.Output))
	}
	return strings.Join(words, " ")
}

func outlineEdit(edit provenance.Edit, target string) string {
	words := []string{string(edit.Op)}
	add := func(wanted bool, word string) {
		if wanted {
			words = append(words, word)
		}
	}
	add(edit.Path != target, edit.Path)
	add(edit.From != "", "from "+edit.From)
	add(edit.Old != "", "-"+quote(edit.Old))
	add(edit.New != "", "+"+quote(edit.New))
	if edit.Before != nil {
		words = append(words, "before "+quote(*edit.Before))
	}
	for _, hunk := range edit.Hunks {
		words = append(words, fmt.Sprintf("@%d,%d %s", hunk.OldStart, hunk.NewStart, quote(strings.Join(hunk.Lines, "\n"))))
	}
	add(edit.All, "all")
	add(edit.Observed, "observed")
	add(edit.Amended, "amended")
	return "[" + strings.Join(words, " ") + "]"
}

// quote shows the start of a long text, and its length.
func quote(text string) string {
	const shown = 60
	if len(text) <= shown {
		return fmt.Sprintf("%q", text)
	}
	return fmt.Sprintf("%.*q(%d bytes)", shown, text, len(text))
}

// describe returns the text of a golden file.
func describe(session provenance.Session) string {
	var text strings.Builder
	fmt.Fprintf(&text, "session %s %s version=%q dir=%q title=%q headless=%t\n",
		session.Agent, session.ID, session.Version, session.Dir, session.Title, session.Headless)
	for _, step := range session.Steps {
		details := []string{step.Time.UTC().Format("15:04:05.000"), step.ID, step.Model}
		if step.Call != nil {
			details = append(details, string(step.Call.Action), step.Call.Dir)
		}
		fmt.Fprintf(&text, "%s\n\t%s\n", strings.Join(slices.DeleteFunc(details, func(s string) bool { return s == "" }), " "), outline(step))
	}
	return text.String() + "\n"
}
