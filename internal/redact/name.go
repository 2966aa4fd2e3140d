package redact

import "strings"

// A class says what a name promises about the value that it is given.
type class int

const (
	harmless   class = iota
	ambiguous        // "key", "auth": a secret only if it looks random
	credential       // "token", "api_key": anything but words
	password         // "password", "secret": even a plain word
)

const (
	maxName = 96

	// Every name that is not harmless has one of nameKeywords.
	nameKeywords = "pass pw psw psk pin secret token key auth cred salt pepper sig= signature cookie jwt otp _pat dsn " +
		"_sk sk: sk= appid= mnemonic sessionid sessid contrasena kennwort senha"

	passwordEndings   = "password passwd passphrase passcode secret passwort kennwort contrasena senha"
	credentialEndings = "token apikey secretkey accesskey privatekey credential credentials authorization"

	// keyKinds come before "key" in the name of a secret.
	keyKinds = "api secret private priv access account signing sign encryption encrypt enc crypto master license licence " +
		"auth client app session shared subscription admin service role anon hmac jwt aes ssh deploy webhook consumer " +
		"functions storage write recovery preshared stripe aws openai"
	// dataKeyKinds come before "key" where it only finds a record.
	dataKeyKinds = "primary foreign unique idempotency partition sort cache row map object duplicate with for"
	// qualifiers may follow the telling word: SECRET_KEY_BASE, PASSWORD_PROD.
	qualifiers = "base value val str string text plain plaintext raw hex b64 base64 hash data old new prod production " +
		"dev staging test live local confirm confirmation v1 v2 ro rw backup primary secondary db database admin root mysql redis smtp for"
	// attributes may follow the telling word in the name of something else: TOKEN_URL.
	attributes = "id ids name type url uri endpoint path file dir arn ref version digest sha commit prefix pattern regex"
	// flagVerbs begin the name of a switch or a function.
	flagVerbs = "is has use no skip show hide ask allow require validate max min num"
)

// classify judges a variable, member, header or flag by the words of its name.
func classify(name string) class {
	if len(name) < 2 || len(name) > 2*maxName {
		return harmless
	}
	rest, last := cutLastWord(name)
	for rest != "" && hasWord(qualifiers, last) {
		rest, last = cutLastWord(rest)
	}
	c := classifyWord(rest, last)
	if c == harmless {
		return classifyStart(rest, last)
	}
	if _, before := cutLastWord(rest); hasWord(flagVerbs, before) {
		return ambiguous
	}
	if c == ambiguous && isEnvName(name) && !strings.Contains(name, "PUBLIC") {
		return credential // MAILGUN_KEY is no key of a map
	}
	return c
}

// classifyStart judges a name whose last word tells nothing. In TOKEN_GITHUB that
// word says whose secret it is, and in TOKEN_URL that it is none.
func classifyStart(rest, last string) class {
	if rest == "" || hasWord(attributes, last) {
		return harmless
	}
	if before, word := cutLastWord(rest); classifyWord(before, word) > ambiguous {
		return ambiguous
	}
	return harmless
}

func classifyWord(rest, last string) class {
	switch last {
	case "key", "keys":
		if _, before := cutLastWord(rest); hasWord(keyKinds, before) {
			return credential
		}
		return ambiguous
	case "pass", "pwd", "pw", "psw", "pswd", "psk", "pin":
		if _, before := cutLastWord(rest); rest == "" || hasWord("first second next last single one per render will to must old", before) {
			return credential
		}
		return password
	case "pat", "sk", "appid", "auth", "salt", "pepper", "sig", "signature", "cookie", "bearer", "jwt", "dsn", "otp", "tokens", "secrets":
		return ambiguous
	case "mnemonic", "passwords", "pgpass", "dbpass", "sshpass", "storepass", "keypass", "requirepass", "masterauth", "rootpw", "bindpw":
		return password
	case "sessionid", "jsessionid", "phpsessid", "sessid", "authkey", "appkey", "sendkey", "creds":
		return credential
	}
	switch {
	case len(last) < len("token"):
		return harmless
	case hasAnySuffix(last, passwordEndings):
		return password
	case hasAnySuffix(last, credentialEndings):
		return credential
	}
	return harmless
}

// cutLastWord splits a name in any naming style before its last word, which
// it returns in lower case and without a trailing number.
func cutLastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !isLetter(name[end-1]) {
		end--
	}
	if strings.HasSuffix(name, "64") || end > 0 && end < len(name) && lower(name[end-1]) == 'v' {
		end = skip(name, end, isDigit)
	}
	start := end
	for start > 0 && isDigit(name[start-1]) {
		start--
	}
	if isLower(at(name, start-1)) {
		for isLower(at(name, start-1)) {
			start--
		}
		if isUpper(at(name, start-1)) {
			start--
		}
	} else {
		for isUpper(at(name, start-1)) {
			start--
		}
	}
	return strings.TrimRight(name[:start], "_-. "), strings.ToLower(name[start:end])
}

// isEnvName reports whether name is written like an environment variable.
func isEnvName(name string) bool {
	return strings.Contains(name, "_") && isUpperName(name)
}

func isUpperName(name string) bool {
	return consistsOf(name, isWord) && containsAny(name, isUpper) && !containsAny(name, isLower)
}
