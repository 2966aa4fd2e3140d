package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// secretStores, between commas, take secrets as name=value.
const secretStores = "kv put ,kv patch ,secrets set "

// storedPairs hides the values in "vault kv put secret/db main=hunter2".
func (s *Scan) storedPairs(_, end int) {
	text := s.text[:lex.SkipUpTo(s.text, end, 256, func(c byte) bool { return lex.IsInLine(c) && !lex.IsOneOf(c, "|;`") })]
	for i := end; i < len(text) && !strings.HasPrefix(text[i:], "&&"); i++ {
		if text[i-1] == ' ' && lex.IsLetter(text[i]) && lex.At(text, lex.SkipUpTo(text, i, lex.MaxName, lex.IsDotted)) == '=' {
			s.shellValue(i, "=")
		}
	}
}

// stringData hides the values of a Kubernetes secret, whatever their names.
func (s *Scan) stringData(start, end int) {
	text := s.text[:min(len(s.text), end+maxCommand)]
	depth := start - lex.SkipBack(text, start, 80, lex.IsBlank)
	for i := lex.SkipUpTo(text, end, 1, func(c byte) bool { return c == '\r' }); lex.At(text, i) == '\n'; {
		name := lex.Skip(text, i+1, lex.IsBlank)
		if name-i-1 <= depth {
			return
		}
		if colon := lex.Skip(text, name, lex.IsDotted); strings.HasPrefix(text[colon:], ": ") {
			s.shellValue(colon+len(": "), "")
		}
		i = lex.Skip(text, name, func(c byte) bool { return c != '\n' })
	}
}

// passwordPlaces, between commas, are followed within a few words by a password
// that has no name: in a call that connects, or in a server's settings or protocol.
const passwordPlaces = "connect(,mysqli(,new PDO(,server community,rocommunity,rwcommunity,stats auth,acl setuser, p: "

// passwordPlace hides the words in the rest of a line that can only be passwords.
func (s *Scan) passwordPlace(_, end int) {
	stop := lex.SkipUpTo(s.text, end, 96, func(c byte) bool { return lex.IsInLine(c) && c != ')' })
	for i := end; i < stop; i++ {
		start, last := lex.ProseWord(s.text, i)
		i = max(i, last)
		start += strings.LastIndexAny(s.text[start:last], ":>") + 1
		isHost := s.text[end-1] == '(' && !strings.Contains(s.text[end:start], ",") // a call's first argument
		if !isHost && judge.IsUnmistakable(s.text[start:last]) {
			s.Hide(start, last, Secret)
		}
	}
}

// passwordFlag hides the password in "-u bob -p Hunter2220", whatever the program.
func (s *Scan) passwordFlag(start, end int) {
	first, last := lex.ShellWord(s.text, end)
	if judge.IsChosen(s.text[first:last]) && lex.ContainsWord(lex.LineBefore(s.text, start), "u user username") {
		s.Hide(first, last, Secret)
	}
}

// redisAuth hides the password in "AUTH default hunter2", and reports whether there is one.
func (s *Scan) redisAuth(i int) bool {
	user, _ := nextWord(s.text, i)
	word, ok := nextWord(s.text, user.next)
	if ok = ok && lex.ConsistsOf(user.text, lex.IsToken) && !judge.LooksLikePassword(user.text) &&
		judge.LooksLikePassword(word.text) && !judge.IsUpperName(word.text); ok {
		s.Hide(word.start, word.end, Secret)
	}
	return ok
}
