package prose

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Ellipsis stands for text that was left out.
const Ellipsis = "…"

var (
	link   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\[\]\n]+)\]\([^()\s]+\)`) })
	bullet = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*+•>]\s+|#{1,6}\s+|\[[ xX]\]\s+|\d{1,2}[.)]\s+)+`)
	})
)

// Plain returns Markdown as one line, without the marks of lists, headings, links and bold text.
func Plain(markdown string) string {
	var lines []string
	for line := range strings.Lines(markdown) {
		if line = strings.TrimSpace(strings.ReplaceAll(line, "**", "")); strings.HasPrefix(line, "|") {
			line = strings.Trim(line, "| ")
		}
		lines = append(lines, bullet().ReplaceAllString(line, ""))
	}
	return strings.Join(strings.Fields(link().ReplaceAllString(strings.Join(lines, " "), "$1")), " ")
}

// Join puts sentences on one line.
func Join(sentences ...string) string {
	var line strings.Builder
	for _, sentence := range sentences {
		last, _ := utf8.DecodeLastRuneInString(line.String())
		switch {
		case sentence == "":
			continue
		case line.Len() == 0 || strings.ContainsRune("。？！：", last):
		case strings.ContainsRune(".?!:,;"+Ellipsis, last):
			line.WriteString(" ")
		default:
			line.WriteString("; ")
		}
		line.WriteString(sentence)
	}
	return line.String()
}

// Shorten cuts a text to at most limit bytes, between words if one ends near.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := text[:runeStart(text, max(0, limit-len(Ellipsis)))]
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)*4/5 {
		kept = kept[:space]
	}
	return kept + Ellipsis
}

// IsQuestion reports whether a sentence asks something.
func IsQuestion(sentence string) bool {
	sentence = strings.TrimRight(sentence, "*_) 。")
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") || strings.HasSuffix(sentence, "ますか") || strings.HasSuffix(sentence, "吗")
}

// Flowing returns a quote as one paragraph.
func Flowing(quote string) string {
	var lines []string
	for line := range strings.Lines(quote) {
		if strings.HasPrefix(line, "#") && strings.HasSuffix(line, "\n") {
			line = strings.TrimRight(line, ": \n") + ":"
		}
		plain := Plain(line)
		switch wrapped := len(lines) > 0 && plain != "" && isLower(plain[0]) && plain == strings.TrimSpace(line) && !isOutput(plain); {
		case wrapped:
			lines[len(lines)-1] += " " + plain
		case strings.Trim(plain, "`-|: ") != "" && !strings.HasPrefix(plain, "```"):
			lines = append(lines, plain)
		}
	}
	return cmp.Or(Join(lines...), strings.Join(strings.Fields(quote), " "))
}
