// Package prose picks the telling sentences out of what people and agents write.
// It only selects and quotes. Start with [Split], [Digest] and [Passage].
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Form is what a sentence is in its text.
type Form uint8

// The forms.
const (
	Text    Form = iota
	Heading      // also a line that is all bold
	Pasted       // code, or a program's output
)

// A Sentence is a sentence, or a line that has none.
type Sentence struct {
	Text       string
	Start, End int // in the whole text
	Form       Form
	Opens      bool // it starts a line
	Paragraph  int
	Section    int // the index of the heading above it, or -1
}

// Of a longer text only the two ends are read, where people say what they want.
const maxHead, maxTail = 48 << 10, 16 << 10

// Split returns the sentences of a text that have a letter or a digit.
func Split(text string) []Sentence {
	s := splitter{text: text, section: -1}
	if len(text) <= maxHead+maxTail {
		s.read(0, len(text))
		return s.found
	}
	s.read(0, runeStart(text, maxHead))
	s.fenced = strings.Count(text[:len(text)-maxTail], "```")%2 == 1
	s.paragraph++
	s.read(runeStart(text, len(text)-maxTail), len(text))
	return s.found
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

type splitter struct {
	text               string
	found              []Sentence
	fenced             bool
	paragraph, section int
}

func (s *splitter) read(at, end int) {
	for at < end {
		next := s.lineEnd(at, end)
		raw := s.text[at:next]
		switch line := strings.TrimSpace(raw); {
		case strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1:
			s.fenced = !s.fenced
		case line == "":
			s.paragraph++
		case s.fenced || isOutput(line) || s.continuesOutput(raw):
			s.add(at, next, Pasted, true)
		case isHeading(line):
			s.section = -1
			if s.add(at, next, Heading, true) {
				s.section = len(s.found) - 1
			}
		case line[0] == '|': // a row of a table
			s.add(at, next, Text, true)
		default:
			for start := at; start < next; {
				stop := start + sentenceLength(s.text[start:next])
				s.add(start, stop, Text, start == at)
				start = stop
			}
		}
		at = next
	}
}

// continuesOutput reports whether a line is indented under a program's, as the frames of a stack are.
func (s *splitter) continuesOutput(raw string) bool {
	last := len(s.found) - 1
	return (raw[0] == ' ' || raw[0] == '\t') && last >= 0 && s.found[last].Form == Pasted && s.found[last].Paragraph == s.paragraph &&
		!strings.Contains(s.text[s.found[last].End:min(len(s.text), s.found[last].End+16)], "```") && !bullet().MatchString(strings.TrimSpace(raw))
}

// lineEnd reads on where an editor has wrapped a sentence.
func (s *splitter) lineEnd(at, end int) int {
	const wrapped = 55 // the least columns at which people wrap
	for {
		length := strings.IndexByte(s.text[at:end], '\n')
		if length < 0 {
			return end
		}
		line, rest := strings.TrimSpace(s.text[at:at+length]), strings.TrimLeft(s.text[at+length+1:end], " ")
		at += length + 1
		unfinished := strings.Contains(" the a an to of and or in for with ", " "+line[strings.LastIndexByte(line, ' ')+1:]+" ") && strings.Contains(line, " ")
		if s.fenced || len(line) < wrapped && !unfinished || len(line) > 2*wrapped+10 || rest == "" || !isLower(rest[0]) ||
			!isLower(line[len(line)-1]) && line[len(line)-1] != ',' || line[0] == '#' || isOutput(line) {
			return at
		}
	}
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func (s *splitter) add(start, end int, form Form, opens bool) bool {
	raw := s.text[start:end]
	text := strings.TrimSpace(raw)
	if !strings.ContainsFunc(text, isWordRune) {
		return false
	}
	start += strings.Index(raw, text)
	s.found = append(s.found, Sentence{text, start, start + len(text), form, opens, s.paragraph, s.section})
	return true
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isHeading(line string) bool {
	if rest := strings.TrimLeft(line, "#"); rest != line {
		return strings.HasPrefix(rest, " ")
	}
	return strings.HasPrefix(line, "**") && strings.Count(line, "**") == 2 && strings.HasSuffix(strings.TrimRight(line, ":："), "**")
}

// sentenceLength does not stop inside code or quotation marks, or after a list's number.
func sentenceLength(line string) int {
	inCode, depth := false, 0
	for i, r := range line {
		end := i + utf8.RuneLen(r)
		switch r {
		case '`':
			inCode = !inCode
		case '「', '（', '“':
			depth++
		case '」', '）', '”':
			depth = max(depth-1, 0)
		case '。', '？', '！':
			if !inCode && depth == 0 {
				return end
			}
		case '.', '?', '!':
			if strings.HasPrefix(line[end:], "** ") {
				end += len("**")
			}
			if !inCode && strings.HasPrefix(line[end:], " ") && (r != '.' || endsSentence(line[:i])) {
				return end
			}
		}
	}
	return len(line)
}

func endsSentence(before string) bool {
	last := before[strings.LastIndexAny(before, " (")+1:]
	label := len(strings.Trim(before, "-*#> \t0123456789")) <= 1
	return !label && !strings.Contains(" e.g i.e vs etc cf .. ", " "+strings.ToLower(last)+" ") || last == ""
}

// isOutput tells a program's line from a person's: it starts as they do, or few of
// its words are words.
func isOutput(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	lower := strings.ToLower(strings.Trim(first, "[]"))
	for _, sign := range [...]string{"error:", "exception:", "panic:", "fatal:", "warning:", "traceback"} {
		if strings.HasSuffix(lower, sign) {
			return true
		}
	}
	switch first {
	case "$", "➜", "❯", "---", "+++", "@@", "E", "FAIL", "FAILED", "ERROR", "WARN", "[ERROR]", "[WARNING]", "[WARN]", "[INFO]", "//":
		return true
	}
	if line[0] == '{' || line[0] == '<' && strings.HasSuffix(line, ">") || line[0] == '|' && strings.Trim(line, "|-: ") == "" {
		return true
	}
	plain, other := 0, 0
	for word := range strings.FieldsSeq(line[:min(len(line), 400)]) {
		switch {
		case strings.ContainsFunc(word, isUnspaced): // it is many words
			plain += max(1, utf8.RuneCountInString(word)/4)
		case isPlainWord(word):
			plain++
		case strings.ContainsAny(word, "=(){};:") && !strings.ContainsAny(word, "`") && !strings.Contains(word, "](") && !strings.Contains(word, "://"):
			other++
		}
	}
	return other > 0 && other >= plain || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");")
}

func isPlainWord(word string) bool {
	word = strings.Trim(word, `.,:;!?*_"'()`+"`")
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'’-", r) })
}

// isUnspaced reports whether a letter is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x3040 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}
