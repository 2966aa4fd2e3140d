package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	foreignKeywords = "密码 密碼 口令 密钥 密鑰 秘钥 令牌 金鑰 私钥 凭证 パスワード 비밀번호 비번 пароль Пароль รหัสผ่าน المرور पासवर्ड"
	// latinPasswordWords, between commas, are used in sentences much as "password" is.
	latinPasswordWords = "contraseña,mot de passe,wachtwoord,hasło,şifre,Şifre,lösenord,mật khẩu,kata sandi,seed phrase,recovery phrase"
	// foreignKeyWords have other meanings too, as "key" has.
	foreignKeyWords = "キー トークン 토큰 ключ Ключ токен Токен schlüssel clé clave chave"
)

// foreignName hides the value or the word that one of latinPasswordWords announces.
func (s *scan) foreignName(start, end int) {
	end = skipUpTo(s.text, end, 3, isLetter) // an inflection
	if n := (secretName{s.text[start:end], start, end, password}); !s.assignment(n) {
		s.sentence(n)
	}
}

// foreignKey hides the first long random word in the clause after a word for "key".
func (s *scan) foreignKey(_, end int) {
	clause := s.text[end:skipUpTo(s.text, end, 32, func(c byte) bool { return isInLine(c) && !isOneOf(c, ".;") })]
	for i := 0; i < len(clause); i++ {
		word := s.text[end+i : skipUpTo(s.text, end+i, maxValue, isToken)]
		if len(word) >= 16 && isOpaque(word) && !announcesID(clause[:i]) {
			s.hide(end+i, end+i+len(word), secret)
			return
		}
		i += len(word)
	}
}

// foreign hides the first ASCII word after a word for "password" in another
// script, within the same clause: 数据库密码是 hunter2.
func (s *scan) foreign(_, end int) {
	text, i := s.text, end
	if link := prefixIn(text[i:], "是 为 為 ："); link != "" && s.quoted(i+len(link), password) {
		return
	}
	for i < min(len(text), end+48) && (text[i] >= utf8.RuneSelf || isOneOf(text[i], " \t:=*\"'`")) {
		if hasAnyPrefix(text[i:], "。 ； ？ ！") {
			return
		}
		i++
	}
	gap := strings.TrimRight(text[end:i], " \t*\"'`“「")
	stop := skipUpTo(text, i, maxValue, func(c byte) bool { return isVisible(c) && !isQuote(c) && c != '\\' })
	value := strings.TrimRight(text[i:stop], ".,;)*")
	linked := hasAnySuffix(gap, "是 为 為 成 ： : = は 는 คือ —")
	if len(value) >= 4 && !isCommitID(value) && looksLikePassword(value) ||
		linked && len(value) >= 4 && isSecretLiteral(value, password) && !isCode(value) && !isTechnical(value) && !isCommonWord(value) && !namesFile(value) {
		s.hide(i, i+len(value), secret)
		s.userAndPassword(i + len(value))
	}
}
