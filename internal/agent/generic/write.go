package generic

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/wording"
)

const (
	documentTitle = "# Agent Session Transcript"
	minFence      = 3
	fenceInfo     = "text"
	ellipsis      = "…"
	maxTitle      = 100
	markup        = "\\`*[]<>&#!~" // escaped in a heading or the head
)

// WriteMarkdown writes a transcript in the form that [ParseMarkdown] reads.
// Text that could pass for markup or for a step is escaped or fenced.
func WriteMarkdown(w io.Writer, t Transcript) error {
	var out strings.Builder
	out.WriteString(documentTitle + "\n")
	for _, commit := range t.Commits {
		fmt.Fprintf(&out, "commit: %s\n", escapeLine(commit))
	}
	if !t.Time.IsZero() {
		fmt.Fprintf(&out, "timestamp: %s\n", t.Time.Format(time.RFC3339))
	}
	task, steps := takeTask(t.Session)
	if own := summary(t.Task); own != "" && !sameStart(own, task) {
		task, steps = own, t.Session.Steps
	}
	fmt.Fprintf(&out, "task: %s\n", escapeLine(task))
	if t.Session.Agent != name && t.Session.ID != "" {
		fmt.Fprintf(&out, "agent: %s\nsession: %s\n", escapeLine(t.Session.Agent), escapeLine(t.Session.ID))
	}
	for i, step := range steps {
		title, body := describe(step)
		fmt.Fprintf(&out, "\n## Step %d: %s\n", i+1, escapeLine(title))
		if body != "" {
			out.WriteString(body + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// sameStart reports whether one line starts with the other, white space aside.
func sameStart(a, b string) bool {
	a, b = wording.OneLine(a), wording.OneLine(b)
	return b != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// takeTask returns the head's task, and the steps that it does not cover.
func takeTask(session provenance.Session) (string, []provenance.Step) {
	i := slices.IndexFunc(session.Steps, func(step provenance.Step) bool { return step.Kind == provenance.Prompt })
	if i < 0 {
		return session.Title, session.Steps
	}
	task := summary(session.Steps[i].Text)
	if rest := session.Steps[1:]; i == 0 && task == session.Steps[0].Text && (len(rest) == 0 || rest[0].Kind != provenance.Prompt) {
		return task, rest
	}
	return task, session.Steps
}

func describe(step provenance.Step) (title, body string) {
	call := step.Call
	if step.Kind == provenance.Prompt {
		return promptTitle, prose(step.Text)
	}
	if call == nil {
		if title = summary(step.Text); strings.EqualFold(title, promptTitle) {
			return "", prose(step.Text)
		} else if title == step.Text {
			return title, ""
		}
		return title, prose(step.Text)
	}
	full := strings.TrimSpace(strings.TrimPrefix(call.Tool+" ", "step ") + call.Target)
	title, details := summary(full), call.Output
	if title != full {
		details = strings.TrimSpace(full + "\n" + details)
	}
	if body = prose(details); call.Outcome == provenance.Failed {
		body = strings.TrimSpace(failedLabel + "\n" + body)
	}
	return title, body
}

// summary returns the start of a text's first line.
func summary(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(strings.TrimSpace(line)); len(runes) > maxTitle {
		return string(runes[:maxTitle]) + ellipsis
	}
	return strings.TrimSpace(line)
}

// prose returns text as it is if it is one plain line, or else fenced.
func prose(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	if text == "" || !strings.ContainsAny(text, markup+colons+"\n") && unicode.IsLetter([]rune(text)[0]) {
		return text
	}
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", max(minFence, longest+1))
	return fence + fenceInfo + "\n" + text + "\n" + fence
}

// unfence undoes [prose].
func unfence(text string) string {
	opening, rest, _ := strings.Cut(text, "\n")
	fence, ours := strings.CutSuffix(opening, fenceInfo)
	inner, closed := strings.CutSuffix(rest, "\n"+fence)
	if ours && closed && len(fence) >= minFence && strings.Trim(fence, "`") == "" && !strings.Contains(inner, fence) {
		return inner
	}
	return text
}

func escapeLine(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(markup, r) {
			out.WriteByte('\\')
		} else if unicode.IsControl(r) {
			r = ' '
		}
		out.WriteRune(r)
	}
	return out.String()
}

func unescapeLine(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(markup, text[i+1]) >= 0 {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
