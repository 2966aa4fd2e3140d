package detect

import (
	"sort"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

// encodingSigns show that a text spells the punctuation which detectors go by in
// another way: for a URL, for HTML or JSON, or with a terminal's colours between.
const encodingSigns = `%22 %27 %3A %3D &quot; &#34; &#39; &#x27; \u002 \u003 :\/ ` + "\x1b["

// decoded runs the detectors on the text as it reads without such escapes.
func (s *Scan) decoded() {
	var plain strings.Builder
	// From each of these places on, the plain text is shorter by so many bytes.
	type shift struct{ from, by int }
	shifts := []shift{{}}
	for i := 0; i < len(s.text); {
		meaning, length := unescape(s.text[i:])
		plain.WriteString(meaning)
		if i += length; length > 1 {
			shifts = append(shifts, shift{plain.Len(), i - plain.Len()})
		}
	}
	original := func(i int) int {
		return i + shifts[sort.Search(len(shifts), func(n int) bool { return shifts[n].from > i })-1].by
	}
	inner := Scan{text: plain.String()}
	inner.detectAsWritten()
	for _, sp := range inner.spans {
		_, last := unescape(s.text[original(sp.end-1):])
		s.Hide(original(sp.start), original(sp.end-1)+last, sp.kind)
	}
}

// unescape returns what the start of a text stands for, and how long it is.
func unescape(text string) (meaning string, length int) {
	switch text[0] {
	case '%':
		return asciiCode(text, len("%"))
	case '\\':
		if lex.At(text, 1) == '/' {
			return "/", len(`\/`)
		}
		if strings.HasPrefix(text, `\u00`) {
			return asciiCode(text, len(`\u00`))
		}
	case '&':
		if entity := lex.PrefixIn(text, "&quot; &#34; &#39; &#x27;"); entity != "" {
			return `"`, len(entity)
		}
	case 0x1b:
		if end := lex.SkipUpTo(text, 2, 24, func(c byte) bool { return lex.IsDigit(c) || c == ';' }); lex.At(text, 1) == '[' && lex.At(text, end) == 'm' {
			return "", end + 1
		}
	}
	return text[:1], 1
}

// asciiCode reads the two hexadecimal digits at i.
func asciiCode(text string, i int) (meaning string, length int) {
	if lex.IsHex(lex.At(text, i)) && lex.IsHex(lex.At(text, i+1)) {
		if code, _ := strconv.ParseUint(text[i:i+2], 16, 8); lex.IsVisible(byte(code)) {
			return string(rune(code)), i + 2
		}
	}
	return text[:1], 1
}
