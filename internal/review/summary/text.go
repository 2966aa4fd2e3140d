package summary

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/git-ctx/ctx/internal/system/wording"
)

// Untrusted text reaches the Markdown only through code, cell and fence. GitHub
// makes no mention, link, image or tag of what is inside a code span or block;
// backslashes and entities would not stop it.

// maxBackticks bounds a run of them, because cmark-gfm does not see a span with
// very long delimiters as code.
const maxBackticks = 8

// flatten returns text as one line of visible characters.
func flatten(text string) string {
	backticks := 0
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			r = ' '
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		if backticks++; r != '`' {
			backticks = 0
		}
		if backticks > maxBackticks {
			return -1
		}
		return r
	}, text)
	// Printed in a job's log, "##[" would start a workflow command.
	return strings.ReplaceAll(wording.OneLine(visible), "##[", "## [")
}

// shorten cuts text to width characters, at a space if one is near.
func shorten(text string, width int) string {
	runes := []rune(text)
	if len(runes) <= width {
		return text
	}
	kept := string(runes[:width-1])
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*4/5 {
		kept = kept[:space]
	}
	return kept + "…"
}

// shortenPath cuts from the start, since the file's name says the most.
func shortenPath(path string, width int) string {
	if runes := []rune(flatten(path)); len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return path
}

// code returns untrusted text as a code span of at most width characters.
func code(text string, width int) string {
	if text = shorten(flatten(text), width); text == "" {
		text = "?"
	}
	run := wording.Backticks(text, 1)
	if len(run) > 1 {
		text = " " + text + " "
	}
	return run + text + run
}

// cell fits Markdown for a table, where a pipe ends the cell even inside code.
func cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }

// fence returns lines that went through flatten as a code block.
func fence(lines string) string {
	run := wording.Backticks(lines, 3)
	return run + "text\n" + lines + run + "\n"
}

// excerpt returns the start of untrusted prose as code spans, which wrap where a
// block would not: one a line, for at most height lines and width characters.
func excerpt(text string, height, width int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = flatten(line); strings.Trim(line, "`-=#* ") != "" {
			lines = append(lines, line)
		}
	}
	const stub = 30 // characters, too few to be worth a line
	var spans []string
	for i, line := range lines {
		line = shorten(line, width)
		width -= len([]rune(line))
		if i+1 < len(lines) && (i+1 == height || width < stub) {
			line = strings.TrimSuffix(line, "…") + " …"
			return append(spans, code(line, len(line)))
		}
		spans = append(spans, code(line, len(line)))
	}
	return spans
}

// undecorated drops the marks of headings and bold text, which agents' answers
// are full of and which mean nothing inside code.
func undecorated(markdown string) string {
	return decoration().ReplaceAllString(markdown, "$1")
}

var decoration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^#{1,6} +|\B\*\*([^*\s][^*\n]*)\*\*\B`) })

// some lists the first few items, and says how many more there are.
func some[T any](items []T, most int, show func(T) string) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(shown, ", "), wording.Number(len(items)-most))
	}
	return strings.Join(shown, ", ")
}

// fit joins as many whole rows as fit in budget bytes, and says how many did.
func fit[T any](items []T, budget int, row func(T) string) (text string, taken int) {
	var rows strings.Builder
	for _, item := range items {
		next := row(item)
		if rows.Len()+len(next) > budget {
			break
		}
		rows.WriteString(next)
		taken++
	}
	return rows.String(), taken
}

// fold hides Markdown under a title, which is HTML and so must be our own text.
func fold(title, markdown string) string {
	return "<details><summary>" + title + "</summary>\n\n" + markdown + "\n</details>\n\n"
}
