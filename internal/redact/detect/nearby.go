package detect

import (
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// nearbyReach is how many bytes after a label its secret may start.
	nearbyReach = 200
	// accountWords announce a user, whom a slash and the password may follow.
	accountWords = "account user 账号 帐号 帳號 账户 用户名 アカウント ユーザー ログイン 認証 登录 登入"
	// foreignLinks come between a label and its value in Chinese, Japanese and Korean.
	foreignLinks = "是 为 為 成 ： は 는 은"
	// ownerWords come before the name of what a password belongs to.
	ownerWords = "for of on in at from by user username account host server name"
	// pairLinks come between a user and the password.
	pairLinks = "and 和 与 跟 と 、"
)

// nearby hides what a label that ends at i announces from a distance, in any
// language. Grammar cannot be followed so far, so the word itself must look
// chosen, the more so the less it is set out as a value. A harmless label names an account.
func (s *Scan) nearby(i int, c judge.Class) {
	text := s.text
	reach := text[:min(len(text), i+nearbyReach)]
	for at := i; at < len(reach); at++ {
		if !lex.IsDigit(reach[at]) {
			continue
		}
		start, end := lex.ProseWord(text, at)
		at = max(at, end)
		if word := text[start:end]; start < i || c == judge.Credential && !isPastedKey(word) || !judge.IsChosen(word) {
			continue
		}
		if isCode := strings.ContainsAny(text[i:start], "{}"); isCode || c != judge.Harmless && !isWholeName(text, i) {
			return
		}
		if s.isSetOut(i, start, end, c) {
			s.Hide(start, end, Secret)
		}
	}
}

func isPastedKey(word string) bool {
	return len(word) >= 16 && judge.IsOpaque(word) && !lex.HasAnyPrefix(word, idPrefixes)
}

// isSetOut reports whether text[start:end] stands where the value of the label
// that ends at i might.
func (s *Scan) isSetOut(i, start, end int, c judge.Class) bool {
	between := strings.TrimRight(s.text[i:start], " \t*\"'`“「『")
	line := between[strings.LastIndexByte(between, '\n')+1:]
	link := strings.ToLower(line[lex.SkipBack(line, len(line), 16, lex.IsLetter):])
	after := strings.TrimLeft(s.text[end:min(len(s.text), end+24)], " \t*\"'`”")
	endsLine := after == "" || !lex.IsInLine(after[0])
	isUnmistakable := c == judge.Password && judge.IsUnmistakable(s.text[start:end])
	switch {
	case strings.HasSuffix(line, " /"), strings.HasSuffix(line, "／"):
		return true
	case c == judge.Harmless:
		return false
	case lex.HasAnySuffix(line, pairLinks) && line == between: // the second half of "are bob and …"
		return lex.ContainsWord(line, "are") || lex.ContainsPart(line, foreignLinks)
	case judge.AnnouncesID(line), lex.HasFoldedWord(ownerWords, lex.WordBefore(line, len(line))):
		return false
	case s.covered.start >= i && s.covered.end <= start || strings.Contains(between, Marker): // the label has its value, or its user
		return line == between && strings.HasSuffix(strings.TrimRight(line, ",，"), Marker)
	case line == "":
		lines := len(strings.FieldsFunc(between, func(r rune) bool { return r == '\n' || r == '\r' || r == '`' }))
		return endsLine && (lines <= 1 || lines <= 4 && (isUnmistakable || c == judge.Credential))
	case line != between:
		return lex.HasAnySuffix(line, "パス: パス：") // which is "path" too
	}
	isLinked := lex.HasWord("is was s now still to be", link) || lex.HasAnySuffix(line, foreignLinks) || lex.HasAnySuffix(line, ": -> → =>")
	return isUnmistakable || isLinked && !changesSubject(line)
}

// account hides the password in "test account: 13800001111 / Hunter2220".
func (s *Scan) account(start, end int) {
	if lex.StartsWord(s.text, start) || s.text[start] >= utf8.RuneSelf {
		c := judge.Harmless
		if lex.HasAnyPrefix(s.text[end:], "情報 信息 資訊") { // "login details"
			c = judge.Password
		}
		s.nearby(end, c)
	}
}
