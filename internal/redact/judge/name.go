// Package judge says what a name promises and what a value looks like: a secret, a
// placeholder, code, prose or an id. It sees one word at a time, and none of the text round it.
package judge

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A Class says what a name promises about the value that it is given.
type Class int

// The classes, from the least telling to the most.
const (
	Harmless   Class = iota
	Ambiguous        // "key", "auth": a secret only if it looks random
	Credential       // "token", "api_key": anything but words
	Password         // "password", "secret": even a plain word
)

const (
	// NameKeywords are such that every name which is not harmless has one.
	NameKeywords = "pass pw psw psk pin secret token key auth cred salt pepper sig= signature cookie jwt otp _pat dsn " +
		"_sk sk: sk= appid= mnemonic sessionid sessid contrasena kennwort senha"

	// ForeignKeywords mean "password" or "secret key" in other scripts.
	ForeignKeywords = "密码 密碼 口令 密钥 密鑰 秘钥 令牌 金鑰 私钥 凭证 憑證 凭据 授权码 授權碼 提取码 账密 帳密 " +
		"パスワード パスフレーズ パスコード 暗証番号 合言葉 シークレット 秘密鍵 認証情報 비밀번호 비번 пароль Пароль รหัสผ่าน المرور पासवर्ड"

	passwordEndings   = "password passwd passphrase passcode secret passwort kennwort contrasena senha"
	credentialEndings = "token apikey secretkey accesskey privatekey credential credentials authorization"

	// keyKinds come before "key" in the name of a secret.
	keyKinds = "api secret private priv access account signing sign encryption encrypt enc crypto master license licence " +
		"auth client app session shared subscription admin service role anon hmac jwt aes ssh deploy webhook consumer " +
		"functions storage write recovery preshared stripe aws openai"
	// DataKeyKinds come before "key" where it only finds a record.
	DataKeyKinds = "primary foreign unique idempotency partition sort cache row map object duplicate with for"
	// qualifiers may follow the telling word: SECRET_KEY_BASE, PASSWORD_PROD.
	qualifiers = "base value val str string text plain plaintext raw hex b64 base64 hash data old new prod production " +
		"dev staging test live local confirm confirmation v1 v2 ro rw backup primary secondary db database admin root mysql redis smtp for"
	// attributes may follow the telling word in the name of something else: TOKEN_URL.
	attributes = "id ids name type url uri endpoint path file dir arn ref version digest sha commit prefix pattern regex"
	// flagVerbs begin the name of a switch or a function.
	flagVerbs = "is has use no skip show hide ask allow require validate max min num"
)

// Classify judges a variable, member, header or flag by the words of its name.
func Classify(name string) Class {
	if len(name) < 2 || len(name) > 2*lex.MaxName {
		return Harmless
	}
	rest, last := CutLastWord(name)
	for rest != "" && lex.HasWord(qualifiers, last) {
		rest, last = CutLastWord(rest)
	}
	c := classifyWord(rest, last)
	if c == Harmless {
		return classifyStart(rest, last)
	}
	if _, before := CutLastWord(rest); lex.HasWord(flagVerbs, before) {
		return Ambiguous
	}
	if c == Ambiguous && IsEnvName(name) && !strings.Contains(name, "PUBLIC") {
		return Credential // MAILGUN_KEY is no key of a map
	}
	return c
}

// classifyStart judges a name whose last word tells nothing. In TOKEN_GITHUB that
// word says whose secret it is, and in TOKEN_URL that it is none.
func classifyStart(rest, last string) Class {
	if rest == "" || lex.HasWord(attributes, last) {
		return Harmless
	}
	if before, word := CutLastWord(rest); classifyWord(before, word) > Ambiguous {
		return Ambiguous
	}
	return Harmless
}

func classifyWord(rest, last string) Class {
	switch last {
	case "key", "keys":
		if _, before := CutLastWord(rest); lex.HasWord(keyKinds, before) {
			return Credential
		}
		return Ambiguous
	case "pass", "pwd", "pw", "psw", "pswd", "psk", "pin":
		if _, before := CutLastWord(rest); rest == "" || lex.HasWord("first second next last single one per render will to must old", before) {
			return Credential
		}
		return Password
	case "pat", "sk", "appid", "auth", "salt", "pepper", "sig", "signature", "cookie", "bearer", "jwt", "dsn", "otp", "tokens", "secrets":
		return Ambiguous
	case "mnemonic", "passwords", "pgpass", "dbpass", "sshpass", "storepass", "keypass", "requirepass", "masterauth", "rootpw", "bindpw",
		"password", "secret":
		return Password
	case "sessionid", "jsessionid", "phpsessid", "sessid", "authkey", "appkey", "sendkey", "creds", "token":
		return Credential
	}
	switch {
	case len(last) < len("token"):
		return Harmless
	case lex.HasAnySuffix(last, passwordEndings):
		return Password
	case lex.HasAnySuffix(last, credentialEndings):
		return Credential
	}
	return Harmless
}

// CutLastWord splits a name in any naming style before its last word, which
// it returns in lower case and without a trailing number.
func CutLastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !lex.IsLetter(name[end-1]) {
		end--
	}
	if strings.HasSuffix(name, "64") || end > 0 && end < len(name) && lex.Lower(name[end-1]) == 'v' {
		end = lex.Skip(name, end, lex.IsDigit)
	}
	start := end
	for start > 0 && lex.IsDigit(name[start-1]) {
		start--
	}
	if lex.IsLower(lex.At(name, start-1)) {
		for lex.IsLower(lex.At(name, start-1)) {
			start--
		}
		if lex.IsUpper(lex.At(name, start-1)) {
			start--
		}
	} else {
		for lex.IsUpper(lex.At(name, start-1)) {
			start--
		}
	}
	return strings.TrimRight(name[:start], "_-. "), strings.ToLower(name[start:end])
}

// IsEnvName reports whether name is written like an environment variable.
func IsEnvName(name string) bool {
	return strings.Contains(name, "_") && IsUpperName(name)
}

func IsUpperName(name string) bool {
	return lex.ConsistsOf(name, lex.IsWord) && lex.ContainsAny(name, lex.IsUpper) && !lex.ContainsAny(name, lex.IsLower)
}
