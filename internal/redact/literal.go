package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A literal is a text to hide wherever it occurs: a learnt value, a name or
// the home directory.
type literal struct {
	kind detect.Kind
	keep int  // how many leading bytes only give context
	part bool // it may occur inside a longer word
	grow bool // it is one end of a token, and the rest goes with it
	name bool // it stays if the repository's paths use it
}

func (r *Redactor) withoutLiterals(text string) string {
	s := detect.New(text)
	r.hideLiterals(s, text)
	return s.Replace()
}

func (r *Redactor) hideLiterals(s *detect.Scan, text string) {
	r.literals.Find(text, func(start, end int, l literal) {
		if !l.name || r.isInPaths == nil || !r.isInPaths(text[start:end]) {
			l.hideAt(s, text, start, end)
		}
	})
}

func (l literal) hideAt(s *detect.Scan, text string, start, end int) {
	switch {
	case l.kind == detect.Home:
		// Not /home/al in /home/alice, nor in /mnt/home/al.
		next := lex.At(text, end)
		if lex.IsToken(next) || next == '.' && lex.IsAlnum(lex.At(text, end+1)) || !startsPath(text, start) {
			return
		}
	case l.grow:
		if s.IsCovered(start) && s.IsCovered(end-1) {
			return
		}
		start, end = lex.SkipBack(text, start, maxLiteral, lex.IsToken), lex.SkipUpTo(text, end, maxLiteral, lex.IsToken)
	case !l.part && !isWholeWord(text, start, end):
		return
	}
	s.Hide(start+l.keep, end, l.kind)
}

// startsPath reports whether a path may start at i, as it does after -I.
func startsPath(text string, i int) bool {
	return lex.StartsWord(text, i) && lex.At(text, i-1) != '~' || lex.At(text, i-2) == '-'
}

// isWholeWord reports whether text[start:end] is not part of a longer word. A
// change to upper case starts a word, and scripts without case have no words.
func isWholeWord(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	first, _ := utf8.DecodeRuneInString(text[start:])
	last, _ := utf8.DecodeLastRuneInString(text[:end])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return (!continuesWord(before, first) || before < utf8.RuneSelf && lex.StartsWord(text, start)) && !continuesWord(last, after)
}

func continuesWord(left, right rune) bool {
	return unicode.IsDigit(left) && unicode.IsDigit(right) ||
		unicode.IsLower(right) && (unicode.IsLower(left) || unicode.IsUpper(left)) ||
		unicode.IsUpper(left) && unicode.IsUpper(right)
}

// addName hides a name in any case, and with its spaces written as they are
// in file names and logins.
func (r *Redactor) addName(name string) {
	for _, cased := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
		for _, space := range []string{" ", "-", "_", ".", "", "\n"} {
			r.addLiteral(strings.ReplaceAll(cased, " ", space), literal{kind: detect.PersonalName})
		}
	}
}

func (r *Redactor) addLiteral(text string, l literal) {
	if len(text) < 2 || r.known[text] {
		return
	}
	if r.known == nil {
		r.known = map[string]bool{}
	}
	r.known[text] = true
	r.literals.Add(text, l)
}
