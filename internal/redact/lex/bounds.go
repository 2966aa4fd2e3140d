package lex

import "strings"

// MaxName and MaxValue bound how much of a name or a value is read to judge it.
const (
	MaxName  = 96
	MaxValue = 512
)

// QuotedValue returns the bounds of the text between the quote at i, which may
// be escaped, and its partner. Without one, the text ends with its line.
func QuotedValue(text string, i int) (start, end int, ok bool) {
	quote := SkipUpTo(text, i, 7, func(c byte) bool { return c == '\\' })
	if !IsQuote(At(text, quote)) {
		return 0, 0, false
	}
	closer, start := text[i:quote+1], quote+1
	if quote == i && strings.HasPrefix(text[i:], closer+closer+closer) {
		start += 2
	}
	for end = start; end < len(text) && IsInLine(text[end]) && !strings.HasPrefix(text[end:], closer); end++ {
		if text[end] == '\\' && quote == i && end+1 < len(text) && IsInLine(text[end+1]) {
			end++
		}
	}
	return start, end, true
}

// BareValue returns the end of the unquoted value at i. A separator ends it
// only where no password could go on.
func BareValue(text string, i int) int {
	end, open := i, 0
	for ; end < len(text) && text[end] > ' ' && !IsEscape(text, end) && !IsWidePunctuation(text[end:]); end++ {
		c, next := text[end], At(text, end+1)
		if IsOneOf(c, "([{") {
			open++
		} else if IsOneOf(c, ")]}") {
			open--
		}
		if (IsQuote(c) || open < 0 && IsOneOf(c, ")]}") || c == ',' || c == ';') && !IsAlnum(next) && !IsOneOf(next, "!@#$%^*") ||
			c == '\\' && IsQuote(next) || c == '<' && next == '/' || c == '&' && next == '&' ||
			IsOneOf(c, ";&,") && StartsSetting(text, end+1) {
			break
		}
	}
	return end
}

// StartsSetting reports whether the next setting of a query or a connection
// string starts at i.
func StartsSetting(text string, i int) bool {
	end := SkipUpTo(text, i, 32, IsDotted)
	if At(text, end) == ' ' && IsUpper(At(text, i)) && IsUpper(At(text, end+1)) {
		end = SkipUpTo(text, end+1, 32, IsLetter)
	}
	return end > i+1 && At(text, end) == '=' && At(text, end+1) > ' ' && !ContainsAny(text[i:end], IsDigit)
}

// IsWidePunctuation recognises the commas, stops and brackets of Chinese text.
func IsWidePunctuation(text string) bool {
	return text[0] >= 0xe3 && (strings.HasPrefix(text, "\xe3\x80") || strings.HasPrefix(text, "\xef\xbc"))
}

// ShellWord returns the bounds of the word at i, without its quotes.
func ShellWord(text string, i int) (start, end int) {
	text = text[:min(len(text), i+MaxValue)]
	if start, end, ok := QuotedValue(text, i); ok && At(text, i) != '`' {
		return start, end
	}
	return i, BareValue(text, i)
}

// Arguments returns where each item starts in the list whose parenthesis is at i,
// and where the list ends.
func Arguments(text string, i int) (starts []int, end int) {
	text = text[:min(len(text), i+MaxValue)]
	for depth := 0; i < len(text); i++ {
		if _, closer, ok := QuotedValue(text, i); ok {
			i = Skip(text, closer, func(c byte) bool { return c == '\\' })
			continue
		}
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return starts, i + 1
		}
		if depth == 1 && IsOneOf(text[i], "(,") {
			starts = append(starts, Skip(text, i+1, func(c byte) bool { return c <= ' ' }))
		}
	}
	return starts, len(text)
}

// StartsLine reports whether only indentation, or the mark of a list or a diff, comes before i.
func StartsLine(text string, i int) bool {
	i = SkipBack(text, i, 80, func(c byte) bool { return IsOneOf(c, " \t-+") })
	return i == 0 || text[i-1] == '\n'
}

// LineBefore returns the last few words before i on its line.
func LineBefore(text string, i int) string { return text[SkipBack(text, i, 48, IsInLine):i] }

// ProseWord returns the bounds of the ASCII word round i, without the quotes and
// punctuation that a sentence puts round it.
func ProseWord(text string, i int) (start, end int) {
	inWord := func(c byte) bool { return IsVisible(c) && !IsQuote(c) && !IsOneOf(c, `,;()\`) }
	if !inWord(At(text, i)) {
		return i, i
	}
	start, end = SkipBack(text, i, MaxName, inWord), SkipUpTo(text, i, MaxValue, inWord)
	word := strings.TrimLeft(text[start:end], "*:")
	start = end - len(word)
	return start, start + len(strings.TrimRight(word, ".:?*"))
}
