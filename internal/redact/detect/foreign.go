package detect

import (
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// latinPasswordWords, between commas, are used in sentences much as "password" is.
	latinPasswordWords = "contraseña,mot de passe,wachtwoord,hasło,şifre,Şifre,lösenord,mật khẩu,kata sandi,seed phrase,recovery phrase,unlock code"
	// foreignKeyWords have other meanings too, as "key" has.
	foreignKeyWords = "キー トークン 토큰 ключ Ключ токен Токен schlüssel clé clave chave"
)

// foreignName hides the value or the word that one of latinPasswordWords announces.
func (s *Scan) foreignName(start, end int) {
	end = lex.SkipUpTo(s.text, end, 3, lex.IsLetter) // an inflection
	if n := (secretName{s.text[start:end], start, end, judge.Password}); !s.assignment(n) {
		s.sentence(n)
		s.nearby(end, judge.Password)
	}
}

// foreignKey hides the first long random word in the clause after a word for "key".
func (s *Scan) foreignKey(_, end int) {
	clause := s.text[end:lex.SkipUpTo(s.text, end, 32, func(c byte) bool { return lex.IsInLine(c) && !lex.IsOneOf(c, ".;") })]
	for i := 0; i < len(clause); i++ {
		word := s.text[end+i : lex.SkipUpTo(s.text, end+i, lex.MaxValue, lex.IsToken)]
		if len(word) >= 16 && judge.IsOpaque(word) && !judge.AnnouncesID(clause[:i]) {
			s.Hide(end+i, end+i+len(word), Secret)
			return
		}
		i += len(word)
	}
}

// foreign hides what a word for "password" in another script announces.
func (s *Scan) foreign(start, end int) {
	s.foreignValueBefore(start)
	s.foreignValue(end)
	s.nearby(end, judge.Password)
}

// foreignValueBefore hides the secret in 用 Hunter2220 这个密码. The label starts at i.
func (s *Scan) foreignValueBefore(i int) {
	end := lex.SkipBack(s.text, i, 24, func(c byte) bool { return c >= utf8.RuneSelf || c == ' ' })
	if lex.HasAnyPrefix(strings.TrimLeft(s.text[end:i], " ”」"), "这个 這個 作为 作為 当 是 就是 が という") {
		if start, end := lex.ProseWord(s.text, end-1); judge.IsChosen(s.text[max(0, start):max(0, end)]) {
			s.Hide(start, end, Secret)
		}
	}
}

// foreignValue hides the first ASCII word in the clause after a label: 数据库密码是 hunter2.
func (s *Scan) foreignValue(end int) {
	text, i := s.text, end
	if link := lex.PrefixIn(text[i:], "是 为 為 ："); link != "" && s.quoted(i+len(link), judge.Password) {
		return
	}
	for i < min(len(text), end+48) && (text[i] >= utf8.RuneSelf || lex.IsOneOf(text[i], " \t:=*\"'`")) {
		if lex.HasAnyPrefix(text[i:], "。 ； ？ ！") {
			return
		}
		i++
	}
	gap := strings.TrimRight(text[end:i], " \t*\"'`“「")
	stop := lex.SkipUpTo(text, i, lex.MaxValue, func(c byte) bool { return lex.IsVisible(c) && !lex.IsQuote(c) && c != '\\' })
	value := strings.TrimRight(text[i:stop], ".,;)*")
	if (lex.ContainsPart(gap, foreignAttributes) || changesSubject(gap)) && !judge.IsUnmistakable(value) {
		return
	}
	linked := lex.HasAnySuffix(gap, "是 为 為 成 ： : = は 는 คือ —")
	isOrdinary := judge.IsCode(value) || judge.IsTechnical(value) || judge.IsCommonWord(value) || judge.NamesFile(value)
	if len(value) >= 4 && (!judge.IsCommitID(value) && judge.LooksLikePassword(value) && (linked || !judge.IsNumberedName(value)) || linked && !isOrdinary && judge.IsSecretLiteral(value, judge.Password)) {
		s.Hide(i, i+len(value), Secret)
		s.userAndPassword(i + len(value))
	}
}
