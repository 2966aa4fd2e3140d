package redact

import "strings"

// maxValue bounds how much of a value is read to judge it.
const maxValue = 512

const (
	// emptyWords are values that hide nothing.
	emptyWords = "true false null nil none undefined yes no on off empty unset required optional redacted hidden masked todo tbd n/a " +
		"password token bearer basic string include omit same-origin write read inherit"
	// codeWords stand after a colon or an equals sign in code.
	codeWords = "str int bool boolean number any unknown object bytes byte text char varchar float long void never self this new await " +
		"func function fn lambda async return yield typeof not if value val data input raw plain hash hashed pwd pw pass passwd " +
		"key arg args param field name type error err result body env config cfg option options uint rune"
	// proseWords show that a quoted text is a sentence, and are never taken
	// for the password in one.
	proseWords = "a an the is are was be been not no must should can cannot will may do does has have your you my our their its it this " +
		"that these those for to of in on at by with from and or if as than then when enter please password passwords token key " +
		"required invalid incorrect wrong missing too least forgot reset confirm new old current"
	// messageWords show that a sentence is about a password, and is not one.
	messageWords = "password passwords passphrase secret token key user must should cannot not enter please required invalid incorrect " +
		"wrong missing too least characters your you use used"
	// technicalWords are names with a digit in them.
	technicalWords = "int uint float sha md base utf oauth argon pbkdf aes rsa ed hs rs es ps ipv http h x v s ec pkcs p bcrypt scram-sha " +
		"sha- aes- utf- rsa- rfc i u f python log auth web k fido ssh tls tlsv secp chacha ext win amd arm psycopg sqlite boto gpio windows"
)

// isPlaceholder reports whether a value only stands for a secret.
func isPlaceholder(value string) bool {
	if len(value) < 2 || isMask(value) || hasFoldedWord(emptyWords, value) || strings.HasPrefix(value, "[REDACTED") {
		return true
	}
	last := value[len(value)-1]
	switch value[0] {
	case '$':
		return isOneOf(value[1], "{(") || consistsOf(value[1:], isDigit) ||
			!isDigit(value[1]) && consistsOf(value[1:], func(c byte) bool { return isDotted(c) || isOneOf(c, ":/$>") }) &&
				(isUpperName(value[1:]) || !containsAny(value, isDigit))
	case '<':
		return last == '>' || value[1] == '%' || consistsOf(value[1:], func(c byte) bool { return isLetter(c) || c == '-' })
	case '{':
		return last == '}' || value[1] == '{'
	case '%':
		return last == '%' || len(value) <= 3 || value[1] == '('
	case '#':
		return value[1] == '{'
	}
	return hasAnyPrefix(strings.ToLower(value[:min(len(value), 9)]), "your_ your- op:// arn: vault:") || isPath(value) ||
		strings.HasSuffix(value, "...") && len(value) < 12
}

// isMask reports whether a value is a row of stars, dots or the like.
func isMask(value string) bool { return strings.Trim(value, "*xX.•…_-#?= ") == "" }

func isPath(value string) bool {
	return hasAnyPrefix(value, `./ ../ ~/ C:\`) || value[0] == '/' && !strings.ContainsAny(value, "+=") && (hasWordSegment(value) || !isOpaque(value))
}

// isSecretLiteral judges a value that is known to be data rather than code.
func isSecretLiteral(value string, c class) bool {
	value = value[:min(len(value), maxValue)]
	value = value[schemeLength(value):]
	if c == harmless || isPlaceholder(value) || isEnvName(value) && !containsAny(value, isDigit) && classify(value) != harmless {
		return false
	}
	if strings.ContainsAny(value, " \n") {
		return c == password && (!containsWord(value, proseWords) || isPassphrase(value)) && isAlnum(value[0]) && isVisible(value[len(value)-1])
	}
	switch c {
	case password:
		return len(value) >= 3 && (containsAny(value, isAlnum) || len(value) >= 6) && !isLabel(value)
	case credential:
		return !isLabel(value) && !strings.Contains(value, "://") && !isVersion(value) &&
			(looksLikePassword(value) || isOpaque(value) || len(value) >= 8 && consistsOf(value, isToken) || len(value) >= 4 && consistsOf(value, isDigit))
	default:
		return len(value) >= 16 && isOpaque(value) && !isUUID(value) && consistsOf(value, isKeyByte) && !hasWordSegment(value)
	}
}

// isPassphrase tells words that someone chose from a message about a password.
func isPassphrase(words string) bool {
	return strings.Count(words, " ") >= 3 && consistsOf(words, func(c byte) bool { return isLower(c) || c == ' ' }) && !containsWord(words, messageWords)
}

// schemeLength returns the length of the "Bearer " that a value starts with.
func schemeLength(value string) int {
	end := skipUpTo(value, 0, 10, isToken)
	if at(value, end) == ' ' && hasFoldedWord("bearer basic token bot apikey api-key key oauth splunk ssws negotiate ntlm jwt", value[:end]) {
		return end + 1
	}
	return 0
}

// isLabel reports whether a value names a secret: "access_token", "Password:".
func isLabel(value string) bool {
	return hasFoldedWord("password: passwd api_key apikey api-key x-api-key access_token refresh_token id_token client_secret "+
		"authorization current-password new-password new_password accesstoken refreshtoken auth_token authtoken csrf_token", value) ||
		hasAnySuffix(value, foreignKeywords)
}

func isVersion(value string) bool {
	value = strings.TrimLeft(value, "^~>=v")
	return strings.Contains(value, ".") && consistsOf(value, func(c byte) bool { return isDigit(c) || c == '.' })
}

// looksLikePassword reports whether a word mixes letters with digits or
// symbols as neither prose nor code does.
func looksLikePassword(word string) bool {
	if len(word) < 6 || !containsAny(word, isLetter) || isPlaceholder(word) || isCode(word) || isTechnical(word) ||
		strings.Contains(word, "://") || isVersion(word) || namesFile(word) {
		return false
	}
	return containsAny(word, isDigit) || strings.ContainsAny(strings.Trim(word, "*!?@#"), "!@#$%^&*+")
}

// isTechnical recognises words such as sha256, OAuth2, 12-character and 30min.
func isTechnical(word string) bool {
	letters := skip(word, 0, func(c byte) bool { return !isDigit(c) })
	digits := skip(word, letters, isDigit)
	if letters == 0 {
		return digits <= 4 && containsWord(word[digits:], "bit bits byte bytes char chars character characters digit digits "+
			"ms min mins minute minutes hour hours day days second seconds times fa") && !containsAny(word[digits:], isDigit)
	}
	return digits > letters && (digits-letters <= 3 || strings.HasSuffix(word, "25519") || digits-letters == 4 && letters >= 3) &&
		hasFoldedWord(technicalWords, word[:letters]) && (digits == len(word) || oddness(word[digits:]) < 35 && consistsOf(word, isToken))
}

// namesFile recognises auth2.go, src/v2/auth and auth.go:12.
func namesFile(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && isFileExtension(name[dot:]) ||
		strings.Contains(word, "/") && consistsOf(word, func(c byte) bool { return isDotted(c) || c == '/' }) && hasWordSegment(word)
}

func isFileExtension(ext string) bool {
	return hasWord(sourceExtensions, ext) || hasWord(secretExtensions, ext) || hasWord(templateExtensions, ext) ||
		hasWord(".json .jsonl .yml .yaml .toml .txt .sh .sql .css .png .jpg .jpeg .svg .gif .webp .xml .log .lock .mod .zip .gz .tgz .service .patch", ext)
}

// isCode reports whether a word is an expression: a call, an index, a member.
func isCode(word string) bool {
	if at(word, 0) == '[' && strings.Contains(word, "]") {
		return true
	}
	word = strings.TrimLeft(word, "&*!(<-[]{@:")
	if word == "" || isQuote(word[0]) {
		return true
	}
	if isDigit(word[0]) {
		return strings.HasPrefix(word, "0x") && len(word) <= 18
	}
	end := skip(word, 0, isWord)
	head, rest := word[:end], word[end:]
	if at(rest, 0) == '(' && strings.HasSuffix(rest, ")") {
		return true
	}
	if rest == "" || isOpaque(head) {
		return false
	}
	if isOneOf(rest[0], "([{<") {
		return !containsAny(head, isDigit) || isTechnical(head)
	}
	separator := prefixIn(rest, ". ?. !. -> ::")
	member := rest[len(separator):]
	return separator != "" && (isLetter(at(member, 0)) || isOneOf(at(member, 0), "_(#")) &&
		!isOpaque(member[:skip(member, 0, isWord)]) && !strings.ContainsAny(strings.TrimRight(member, "!"), "!@$%^")
}

// quotedValue returns the bounds of the text between the quote at i, which may
// be escaped, and its partner. Without one, the text ends with its line.
func quotedValue(text string, i int) (start, end int, ok bool) {
	quote := skipUpTo(text, i, 7, func(c byte) bool { return c == '\\' })
	if !isQuote(at(text, quote)) {
		return 0, 0, false
	}
	closer, start := text[i:quote+1], quote+1
	if quote == i && strings.HasPrefix(text[i:], closer+closer+closer) {
		start += 2
	}
	for end = start; end < len(text) && isInLine(text[end]) && !strings.HasPrefix(text[end:], closer); end++ {
		if text[end] == '\\' && quote == i && end+1 < len(text) && isInLine(text[end+1]) {
			end++
		}
	}
	return start, end, true
}

// bareValue returns the end of the unquoted value at i. A separator ends it
// only where no password could go on.
func bareValue(text string, i int) int {
	end, open := i, 0
	for ; end < len(text) && text[end] > ' ' && !isEscape(text, end) && !isWidePunctuation(text[end:]); end++ {
		c, next := text[end], at(text, end+1)
		if isOneOf(c, "([{") {
			open++
		} else if isOneOf(c, ")]}") {
			open--
		}
		if (isQuote(c) || open < 0 && isOneOf(c, ")]}") || c == ',' || c == ';') && !isAlnum(next) && !isOneOf(next, "!@#$%^*") ||
			c == '\\' && isQuote(next) || c == '<' && next == '/' || c == '&' && next == '&' ||
			isOneOf(c, ";&,") && startsSetting(text, end+1) {
			break
		}
	}
	return end
}

// startsSetting reports whether the next setting of a query or a connection
// string starts at i.
func startsSetting(text string, i int) bool {
	end := skipUpTo(text, i, 32, isDotted)
	if at(text, end) == ' ' && isUpper(at(text, i)) && isUpper(at(text, end+1)) {
		end = skipUpTo(text, end+1, 32, isLetter)
	}
	return end > i+1 && at(text, end) == '=' && at(text, end+1) > ' ' && !containsAny(text[i:end], isDigit)
}

// isWidePunctuation recognises the commas, stops and brackets of Chinese text.
func isWidePunctuation(text string) bool {
	return text[0] >= 0xe3 && (strings.HasPrefix(text, "\xe3\x80") || strings.HasPrefix(text, "\xef\xbc"))
}
