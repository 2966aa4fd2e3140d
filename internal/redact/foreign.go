package redact

import (
	"strings"
	"unicode/utf8"
)

const foreignKeywords = "密码 密碼 口令 密钥 密鑰 秘钥 令牌 金鑰 私钥 凭证 パスワード 비밀번호 пароль Пароль contraseña"

// foreign hides the first ASCII word after a word for "password" in another
// script, within the same clause: 数据库密码是 hunter2.
func (s *scan) foreign(_, end int) {
	text, i := s.text, end
	for i < min(len(text), end+48) && (text[i] >= utf8.RuneSelf || isOneOf(text[i], " \t:=*\"'`")) {
		if hasAnyPrefix(text[i:], "。 ； ？ ！") {
			return
		}
		i++
	}
	if strings.HasPrefix(text[i:], "es ") {
		i += len("es ")
	}
	gap := strings.TrimRight(text[end:i], " \t*\"'`“「")
	stop := skipUpTo(text, i, maxValue, func(c byte) bool { return isVisible(c) && !isQuote(c) && c != '\\' })
	value := strings.TrimRight(text[i:stop], ".,;)*")
	linked := hasAnySuffix(gap, "是 为 為 成 ： : = は 는 es —")
	if len(value) >= 4 && !isCommitID(value) && looksLikePassword(value) ||
		linked && len(value) >= 4 && isSecretLiteral(value, password) && !isCode(value) && !isTechnical(value) && !isCommonWord(value) && !namesFile(value) {
		s.hide(i, i+len(value), secret)
	}
}
