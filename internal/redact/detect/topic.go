package detect

import (
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// accessWords, between commas, make access to something the topic of a line of prose.
	accessWords = "password,passphrase,passwort,kennwort,senha,pass,key,keystore,auth,login,log in,logging in,sign in,unlock,ssh,root,admin," +
		"解压码,登录,登入,ログイン," + latinPasswordWords
	// topicReach is how many bytes before and after such a word its secret may lie.
	topicReach = 80
)

// topic hides each word of an unmistakable shape in a line about access, on whichever
// side of the word at text[start:end] it stands and whatever the grammar.
func (s *Scan) topic(start, end int) {
	text := s.text
	if text[start] < utf8.RuneSelf && (lex.IsToken(lex.At(text, start-1)) || lex.IsToken(lex.At(text, end))) {
		return
	}
	if !strings.ContainsAny(text[max(0, start-topicReach):min(len(text), end+topicReach)], "0123456789") {
		return
	}
	from, to := lex.SkipBack(text, start, topicReach, lex.IsInLine), lex.SkipUpTo(text, end, topicReach, lex.IsInLine)
	if isCode := strings.ContainsAny(text[from:to], "{}=;"); isCode {
		return
	}
	for at := from; at < to; at++ {
		if !lex.IsDigit(text[at]) {
			continue
		}
		first, last := lex.SkipBack(text, at, lex.MaxName, lex.IsAlnum), lex.SkipUpTo(text, at, lex.MaxName, lex.IsAlnum)
		if at = last; isInvented(text[first:last]) && standsForItself(text, first, last) {
			s.Hide(first, last, Secret)
		}
	}
}

// isInvented leaves out the names of records and of code: user12345, getOrder123.
func isInvented(word string) bool {
	stem := strings.TrimRight(word, "0123456789")
	isNumbered := !lex.ContainsAny(stem, lex.IsDigit) && (lex.IsLower(word[0]) || lex.Count(stem, lex.IsUpper) > 1 || len(word)-len(stem) < 4)
	return !isNumbered && judge.IsUnmistakable(word)
}

// standsForItself reports whether a word is no part of a path or a longer name, and is
// not said to be an id. It may follow its user, as in bob:WORD.
func standsForItself(text string, start, end int) bool {
	before, after := lex.LineBefore(text, start), lex.At(text, end)
	chunk := before[lex.SkipBack(before, len(before), len(before), lex.IsVisible):]
	inName := strings.ContainsAny(chunk, "._-#+") || strings.HasPrefix(chunk, "/") || strings.Count(chunk, "/") > 1 ||
		lex.IsOneOf(after, "/_-(") || after == '.' && lex.IsAlnum(lex.At(text, end+1))
	return !inName && !judge.AnnouncesID(before)
}
