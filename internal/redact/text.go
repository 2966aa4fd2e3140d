package redact

import "strings"

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isToken(c byte) bool  { return isWord(c) || c == '-' }
func isDotted(c byte) bool { return isToken(c) || c == '.' }
func isBase64(c byte) bool { return isBase64Digit(c) || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isInLine(c byte) bool { return c != '\n' && c != '\r' }

func isBase64Digit(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

// isVisible reports whether c is printable ASCII other than a space.
func isVisible(c byte) bool { return c > ' ' && c < 0x7f }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func lower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}

// at returns text[i], or 0 outside the text.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// skip returns the end of the run of bytes of a class that starts at i.
func skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// skipUpTo is skip for a run of at most limit bytes.
func skipUpTo(text string, i, limit int, class func(byte) bool) int {
	return skip(text[:min(len(text), i+limit)], i, class)
}

// skipBack returns the start of the run of at most limit bytes that ends at i.
// The letter of an escape such as \n is not part of the run.
func skipBack(text string, i, limit int, class func(byte) bool) int {
	for stop := max(0, i-limit); i > stop && class(text[i-1]) && !isEscape(text, i-2); {
		i--
	}
	return i
}

// isEscape reports whether white space is written as an escape at i.
func isEscape(text string, i int) bool {
	return at(text, i) == '\\' && isOneOf(at(text, i+1), "nrt")
}

// startsWord reports whether a word may start at i: after punctuation, an
// escape such as \n or %3D, or a terminal's colour code.
func startsWord(text string, i int) bool {
	if !isAlnum(at(text, i-1)) || isEscape(text, i-2) || at(text, i-3) == '%' {
		return true
	}
	code := skipBack(text, i-1, 12, func(c byte) bool { return isDigit(c) || c == ';' })
	return text[i-1] == 'm' && at(text, code-1) == '[' && (code < i-1 || at(text, code-2) == 0x1b)
}

func consistsOf(text string, class func(byte) bool) bool { return skip(text, 0, class) == len(text) }

func containsAny(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if class(text[i]) {
			return true
		}
	}
	return false
}

func count(text string, class func(byte) bool) int {
	n := 0
	for i := range len(text) {
		if class(text[i]) {
			n++
		}
	}
	return n
}

// hasWord reports whether word is in a list separated by single spaces. Lists
// are constants rather than maps so that they cost nothing at start-up.
func hasWord(list, word string) bool {
	if word == "" || len(word) > len(list) {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
}

// hasAnyPrefix reports whether text starts with a word of a list.
func hasAnyPrefix(text, list string) bool { return prefixIn(text, list) != "" }

// prefixIn returns the first word of a list that text starts with.
func prefixIn(text, list string) string {
	for i := 0; i < len(list) && text != ""; i++ {
		if list[i] == text[0] && (i == 0 || list[i-1] == ' ') {
			if word, _, _ := strings.Cut(list[i:], " "); strings.HasPrefix(text, word) {
				return word
			}
		}
	}
	return ""
}

// hasAnySuffix reports whether text ends with a word of a list.
func hasAnySuffix(text, list string) bool {
	for end := len(list); end > 0 && text != ""; end-- {
		if list[end-1] == text[len(text)-1] && (end == len(list) || list[end] == ' ') &&
			strings.HasSuffix(text, list[strings.LastIndexByte(list[:end], ' ')+1:end]) {
			return true
		}
	}
	return false
}

// hasFoldedWord is hasWord for a word in any case, in a list in lower case.
func hasFoldedWord(list, word string) bool {
	return len(word) <= 32 && hasWord(list, strings.ToLower(word))
}

// containsWord reports whether any run of letters in text is in a list in
// lower case.
func containsWord(text, list string) bool {
	for i := 0; i < len(text); i++ {
		end := skip(text, i, isLetter)
		if hasFoldedWord(list, text[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// wordBefore returns the last word before i, across a few bytes of punctuation.
func wordBefore(text string, i int) string {
	end := skipBack(text, i, 6, func(c byte) bool { return !isAlnum(c) && c != '\n' })
	return text[skipBack(text, end, maxName, isToken):end]
}
