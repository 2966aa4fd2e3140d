package terminal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Ellipsis ends text that was cut. It is ASCII, because terminals disagree on
// the width of "…".
const Ellipsis = "..."

// Width returns the columns that escaped text takes: two for a Chinese character.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

// Pad adds spaces to text until it takes width columns.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-Width(text)))
}

// Truncate cuts text to width columns, and marks the cut.
func Truncate(text string, width int) string {
	if _, rest := splitAt(text, width); rest == "" {
		return text
	}
	if width <= len(Ellipsis) {
		return Ellipsis[:max(0, width)]
	}
	start, _ := splitAt(text, width-len(Ellipsis))
	return start + Ellipsis
}

// splitAt returns the characters that fit in width columns, and the rest.
func splitAt(text string, width int) (start, rest string) {
	state := -1
	for rest = text; rest != ""; {
		_, after, columns, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if width -= columns; width < 0 {
			break
		}
		rest, state = after, next
	}
	return text[:len(text)-len(rest)], rest
}

// Wrap breaks one line of escaped text into lines of at most width columns. It
// follows Unicode's rules, so Chinese breaks between characters, but not before
// punctuation. Continued lines keep the indentation of the first.
func Wrap(line string, width int) []string {
	const narrowest = 4 // every character fits
	width = max(width, narrowest)
	line = strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " ")
	if Width(line) <= width {
		return []string{line}
	}
	rest := strings.TrimLeft(line, " ")
	indent := line[:min(len(line)-len(rest), width/2)]
	width -= len(indent)
	var lines []string
	var current, word string
	used, state := 0, -1
	flush := func() { lines, current, used = append(lines, indent+strings.TrimRight(current, " ")), "", 0 }
	for rest != "" {
		word, rest, state = nextClause(rest, state, width, used > 0 && runsOn(current))
		if used > 0 && used+Width(strings.TrimRight(word, " ")) > width {
			flush()
		}
		for used == 0 {
			start, overflow := splitAt(word, width)
			if start == "" || strings.TrimLeft(overflow, " ") == "" {
				break
			}
			lines, word = append(lines, indent+start), overflow
		}
		current, used = current+word, used+Width(word)
	}
	flush()
	return lines
}

// nextClause is [nextWord], but keeps a clause of Chinese or Japanese whole if a line can hold it.
func nextClause(text string, state, width int, broken bool) (clause, rest string, next int) {
	word, afterWord, next := nextWord(text, state)
	if broken {
		return word, afterWord, next
	}
	for clause, rest, state = word, afterWord, next; rest != ""; clause = text[:len(text)-len(rest)] {
		if !runsOn(clause) {
			break
		}
		if _, rest, state = nextWord(rest, state); Width(text[:len(text)-len(rest)]) > width {
			return word, afterWord, next
		}
	}
	return clause, rest, state
}

func runsOn(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}

// nextWord reads up to the next place where a line may break. Between ASCII
// characters only a space is one, so that paths and flags stay whole.
func nextWord(text string, state int) (word, rest string, next int) {
	for rest = text; ; {
		_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		word = text[:len(text)-len(rest)]
		if last := word[len(word)-1]; rest == "" || last == ' ' || last >= utf8.RuneSelf || rest[0] >= utf8.RuneSelf {
			return word, rest, state
		}
	}
}
