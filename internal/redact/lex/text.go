// Package lex reads text of no known syntax: classes of bytes, the bounds of words and
// values, and lists of words. An index outside the text is safe, and reads as zero.
package lex

import (
	"iter"
	"strings"
)

// Classes of ASCII bytes, for Skip and the like.

func IsDigit(c byte) bool  { return c-'0' < 10 }
func IsLower(c byte) bool  { return c-'a' < 26 }
func IsUpper(c byte) bool  { return c-'A' < 26 }
func IsLetter(c byte) bool { return IsLower(c | 0x20) }
func IsAlnum(c byte) bool  { return IsLetter(c) || IsDigit(c) }
func IsHex(c byte) bool    { return IsDigit(c) || (c|0x20)-'a' < 6 }
func IsWord(c byte) bool   { return IsAlnum(c) || c == '_' }
func IsToken(c byte) bool  { return IsWord(c) || c == '-' }
func IsDotted(c byte) bool { return IsToken(c) || c == '.' }
func IsBase64(c byte) bool { return IsBase64Digit(c) || c == '=' }
func IsBlank(c byte) bool  { return c == ' ' || c == '\t' }
func IsQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func IsInLine(c byte) bool { return c != '\n' && c != '\r' }

// IsKeyByte reports whether providers use c in their keys.
func IsKeyByte(c byte) bool { return IsDotted(c) || IsOneOf(c, "+/=~:|%") }

func IsBase64Digit(c byte) bool { return IsAlnum(c) || c == '+' || c == '/' }

// IsVisible reports whether c is printable ASCII other than a space.
func IsVisible(c byte) bool { return c > ' ' && c < 0x7f }

func IsOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func Lower(c byte) byte {
	if IsUpper(c) {
		return c | 0x20
	}
	return c
}

// At returns text[i], or 0 outside the text.
func At(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// Skip returns the end of the run of bytes of a class that starts at i.
func Skip(text string, i int, class func(byte) bool) int {
	for i < len(text) && class(text[i]) {
		i++
	}
	return i
}

// SkipUpTo is Skip for a run of at most limit bytes.
func SkipUpTo(text string, i, limit int, class func(byte) bool) int {
	return Skip(text[:min(len(text), i+limit)], i, class)
}

// SkipBack returns the start of the run of at most limit bytes that ends at i.
// The letter of an escape such as \n is not part of the run.
func SkipBack(text string, i, limit int, class func(byte) bool) int {
	for stop := max(0, i-limit); i > stop && class(text[i-1]) && !IsEscape(text, i-2); {
		i--
	}
	return i
}

// Indexes yields each place at which part occurs.
func Indexes(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(text); i++ {
			next := strings.Index(text[i:], part)
			if i += next; next < 0 || !yield(i) {
				return
			}
		}
	}
}

// IsEscape reports whether white space is written as an escape at i.
func IsEscape(text string, i int) bool {
	return At(text, i) == '\\' && IsOneOf(At(text, i+1), "nrt")
}

// StartsWord reports whether a word may start at i: after punctuation, an
// escape such as \n or %3D, or a terminal's colour code.
func StartsWord(text string, i int) bool {
	if !IsAlnum(At(text, i-1)) || IsEscape(text, i-2) || At(text, i-3) == '%' {
		return true
	}
	code := SkipBack(text, i-1, 12, func(c byte) bool { return IsDigit(c) || c == ';' })
	return text[i-1] == 'm' && At(text, code-1) == '[' && (code < i-1 || At(text, code-2) == 0x1b)
}

func ConsistsOf(text string, class func(byte) bool) bool { return Skip(text, 0, class) == len(text) }

func ContainsAny(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if class(text[i]) {
			return true
		}
	}
	return false
}

func Count(text string, class func(byte) bool) int {
	n := 0
	for i := range len(text) {
		if class(text[i]) {
			n++
		}
	}
	return n
}

// HasWord reports whether word is in a list separated by single spaces. Lists
// are constants rather than maps so that they cost nothing at start-up.
func HasWord(list, word string) bool {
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

// HasAnyPrefix reports whether text starts with a word of a list.
func HasAnyPrefix(text, list string) bool { return PrefixIn(text, list) != "" }

// PrefixIn returns the first word of a list that text starts with.
func PrefixIn(text, list string) string {
	for i := 0; text != ""; i++ {
		next := strings.IndexByte(list[i:], text[0])
		if next < 0 {
			break
		}
		if i += next; i == 0 || list[i-1] == ' ' {
			if word, _, _ := strings.Cut(list[i:], " "); strings.HasPrefix(text, word) {
				return word
			}
		}
	}
	return ""
}

// HasAnySuffix reports whether text ends with a word of a list.
func HasAnySuffix(text, list string) bool {
	for end := 0; text != ""; {
		next := strings.IndexByte(list[end:], text[len(text)-1])
		if next < 0 {
			break
		}
		if end += next + 1; (end == len(list) || list[end] == ' ') && strings.HasSuffix(text, list[strings.LastIndexByte(list[:end], ' ')+1:end]) {
			return true
		}
	}
	return false
}

// HasFoldedWord is HasWord for a word in any case, in a list in lower case.
func HasFoldedWord(list, word string) bool {
	return len(word) <= 32 && HasWord(list, strings.ToLower(word))
}

// ContainsWord reports whether any run of letters in text is in a list in
// lower case.
func ContainsWord(text, list string) bool {
	for i := 0; i < len(text); i++ {
		end := Skip(text, i, IsLetter)
		if HasFoldedWord(list, text[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// WordBefore returns the last word before i, across a few bytes of punctuation.
func WordBefore(text string, i int) string {
	end := SkipBack(text, i, 6, func(c byte) bool { return !IsAlnum(c) && c != '\n' })
	return text[SkipBack(text, end, MaxName, IsToken):end]
}

// ContainsPart reports whether text contains a word of a list anywhere, as it must
// be asked of scripts without spaces.
func ContainsPart(text, list string) bool {
	for word := range strings.SplitSeq(list, " ") {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
