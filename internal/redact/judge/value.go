package judge

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// emptyWords are values that hide nothing.
	emptyWords = "true false null nil none undefined yes no on off empty unset required optional redacted hidden masked todo tbd n/a " +
		"password token bearer basic string include omit same-origin write read inherit"
	// codeWords stand after a colon or an equals sign in code.
	codeWords = "str int bool boolean number any unknown object bytes byte text char varchar float long void never self this new await " +
		"func function fn lambda async return yield typeof not if value val data input raw plain hash hashed pwd pw pass passwd " +
		"key arg args param field name type error err result body env config cfg option options uint rune"
	// ProseWords show that a quoted text is a sentence, and are never taken
	// for the password in one.
	ProseWords = "a an the is are was be been not no must should can cannot will may do does has have your you my our their its it this " +
		"that these those for to of in on at by with from and or if as than then when enter please password passwords token key " +
		"required invalid incorrect wrong missing too least forgot reset confirm new old current"
	// messageWords show that a sentence is about a password, and is not one.
	messageWords = "password passwords passphrase secret token key user must should cannot not enter please required invalid incorrect " +
		"wrong missing too least characters your you use used"
	// technicalWords are names with a digit in them.
	technicalWords = "int uint float sha md base utf oauth argon pbkdf aes rsa ed hs rs es ps ipv http h x v s ec pkcs p bcrypt scram-sha " +
		"sha- aes- utf- rsa- rfc i u f python log auth web k fido ssh tls tlsv secp chacha ext win amd arm psycopg sqlite boto gpio windows " +
		"iso sheet java postgres postgresql"
)

// IsPlaceholder reports whether a value only stands for a secret.
func IsPlaceholder(value string) bool {
	if len(value) < 2 || IsMask(value) || lex.HasFoldedWord(emptyWords, value) || strings.HasPrefix(value, "[REDACTED") {
		return true
	}
	last := value[len(value)-1]
	switch value[0] {
	case '$':
		return lex.IsOneOf(value[1], "{(") || lex.ConsistsOf(value[1:], lex.IsDigit) ||
			!lex.IsDigit(value[1]) && lex.ConsistsOf(value[1:], func(c byte) bool { return lex.IsDotted(c) || lex.IsOneOf(c, ":/$>") }) &&
				(IsUpperName(value[1:]) || !lex.ContainsAny(value, lex.IsDigit))
	case '<':
		return last == '>' || value[1] == '%' || lex.ConsistsOf(value[1:], func(c byte) bool { return lex.IsLetter(c) || c == '-' })
	case '{':
		return last == '}' || value[1] == '{'
	case '%':
		return last == '%' || len(value) <= 3 || value[1] == '('
	case '#':
		return value[1] == '{'
	}
	return lex.HasAnyPrefix(strings.ToLower(value[:min(len(value), 9)]), "your_ your- op:// arn: vault:") || IsPath(value) ||
		strings.HasSuffix(value, "...") && len(value) < 12
}

// IsMask reports whether a value is a row of stars, dots or the like.
func IsMask(value string) bool { return strings.Trim(value, "*xX.•…_-#?= ") == "" }

func IsPath(value string) bool {
	return lex.HasAnyPrefix(value, `./ ../ ~/ C:\`) || value[0] == '/' && !strings.ContainsAny(value, "+=") && (HasWordSegment(value) || !IsOpaque(value))
}

// IsSecretLiteral judges a value that is known to be data rather than code.
func IsSecretLiteral(value string, c Class) bool {
	value = value[:min(len(value), lex.MaxValue)]
	value = value[SchemeLength(value):]
	if c == Harmless || IsPlaceholder(value) || IsEnvName(value) && !lex.ContainsAny(value, lex.IsDigit) && Classify(value) != Harmless {
		return false
	}
	if strings.ContainsAny(value, " \n") {
		return c == Password && (!lex.ContainsWord(value, ProseWords) || isPassphrase(value)) && lex.IsAlnum(value[0]) && lex.IsVisible(value[len(value)-1])
	}
	switch c {
	case Password:
		return len(value) >= 3 && (lex.ContainsAny(value, lex.IsAlnum) || len(value) >= 6) && !isLabel(value)
	case Credential:
		return !isLabel(value) && !strings.Contains(value, "://") && !IsVersion(value) &&
			(LooksLikePassword(value) || IsOpaque(value) || len(value) >= 8 && lex.ConsistsOf(value, lex.IsToken) || len(value) >= 4 && lex.ConsistsOf(value, lex.IsDigit))
	default:
		return len(value) >= 16 && IsOpaque(value) && !IsUUID(value) && lex.ConsistsOf(value, lex.IsKeyByte) && !HasWordSegment(value)
	}
}

// isPassphrase tells words that someone chose from a message about a password.
func isPassphrase(words string) bool {
	return strings.Count(words, " ") >= 3 && lex.ConsistsOf(words, func(c byte) bool { return lex.IsLower(c) || c == ' ' }) && !lex.ContainsWord(words, messageWords)
}

// SchemeLength returns the length of the "Bearer " that a value starts with.
func SchemeLength(value string) int {
	end := lex.SkipUpTo(value, 0, 10, lex.IsToken)
	if lex.At(value, end) == ' ' && lex.HasFoldedWord("bearer basic token bot apikey api-key key oauth splunk ssws negotiate ntlm jwt", value[:end]) {
		return end + 1
	}
	return 0
}

// isLabel reports whether a value names a secret: "access_token", "Password:".
func isLabel(value string) bool {
	return lex.HasFoldedWord("password: passwd api_key apikey api-key x-api-key access_token refresh_token id_token client_secret "+
		"authorization current-password new-password new_password accesstoken refreshtoken auth_token authtoken csrf_token", value) ||
		lex.HasAnySuffix(value, ForeignKeywords)
}

func IsVersion(value string) bool {
	value = strings.TrimLeft(value, "^~>=v")
	return strings.Contains(value, ".") && lex.ConsistsOf(value, func(c byte) bool { return lex.IsDigit(c) || c == '.' })
}

// LooksLikePassword reports whether a word mixes letters with digits or
// symbols as neither prose nor code does.
func LooksLikePassword(word string) bool {
	if len(word) < 6 || !lex.ContainsAny(word, lex.IsLetter) || IsPlaceholder(word) || IsCode(word) || IsTechnical(word) ||
		strings.Contains(word, "://") || IsVersion(word) || NamesFile(word) {
		return false
	}
	return lex.ContainsAny(word, lex.IsDigit) || strings.ContainsAny(strings.Trim(word, "*!?@#"), "!@#$%^&*+")
}

// IsChosen reports whether a word is a password or a key even with little to
// mark it: it has more digits or symbols than the names in a conversation do.
func IsChosen(word string) bool {
	if len(word) < 8 || strings.ContainsAny(word, "/:=<>[]|") || !LooksLikePassword(word) || IsCommitID(word) || IsUUID(word) || IsEnvName(word) || IsNumberedName(word) {
		return false
	}
	digits := lex.Count(word, lex.IsDigit)
	if strings.ContainsAny(word, "!#$%^&*") || strings.Contains(word, "@") && !strings.Contains(word, ".") {
		return digits > 0
	}
	if strings.ContainsAny(word, "-_.") { // as in the names of branches, models and hosts
		return IsOpaque(word) && len(word) >= 20 || digits >= 2 && !strings.Contains(word, ".") && lex.ContainsAny(word, lex.IsUpper) && lex.Count(word, lex.IsLower) >= 4
	}
	return lex.Count(word, lex.IsLetter) >= 2 && (digits >= 2 || IsOpaque(word))
}

// IsUnmistakable is IsChosen for a word that nothing sets out as a value. It has
// a number that is no year, and none of the separators of a name.
func IsUnmistakable(word string) bool {
	isDated := len(word) > 4 && lex.HasAnyPrefix(word[len(word)-4:], "201 202") && !lex.IsDigit(word[len(word)-5])
	return lex.Count(word, lex.IsDigit) >= 3 && !isDated && !strings.ContainsAny(word, "-_.") && lex.Count(word, lex.IsLetter) >= 3 &&
		!lex.ConsistsOf(word, lex.IsHex) && !IsUpperName(word) && IsChosen(word)
}

// IsNumberedName recognises a product with its version, and a ticket: Chrome120, issue1234, AUTH-4412.
func IsNumberedName(word string) bool {
	const names = "chrome chromium firefox safari edge iphone ipad ios macos android ubuntu debian centos node nodejs react angular vue " +
		"mysql redis php jdk go issue bug ticket pr hotfix release milestone sprint phase step varchar"
	end := lex.Skip(word, 0, lex.IsLetter)
	number := strings.TrimPrefix(word[end:], "#")
	if ticket, isDashed := strings.CutPrefix(number, "-"); isDashed && IsUpperName(word[:end]) {
		return lex.ConsistsOf(ticket, lex.IsDigit)
	}
	return len(number) <= 4 && lex.ConsistsOf(number, lex.IsDigit) && lex.HasFoldedWord(names, word[:end])
}

// IsTechnical recognises words such as sha256, OAuth2, 12-character and 30min.
func IsTechnical(word string) bool {
	letters := lex.Skip(word, 0, func(c byte) bool { return !lex.IsDigit(c) })
	digits := lex.Skip(word, letters, lex.IsDigit)
	if letters == 0 {
		return digits <= 4 && lex.ContainsWord(word[digits:], "bit bits byte bytes char chars character characters digit digits "+
			"ms min mins minute minutes hour hours day days second seconds times fa") && !lex.ContainsAny(word[digits:], lex.IsDigit)
	}
	return digits > letters && (digits-letters <= 3 || strings.HasSuffix(word, "25519") || digits-letters == 4 && letters >= 3) &&
		lex.HasFoldedWord(technicalWords, word[:letters]) && (digits == len(word) || lex.HasFoldedWord("gcm cbc ctr", word[digits:]) || Oddness(word[digits:]) < 35 && lex.ConsistsOf(word, lex.IsToken))
}

// NamesFile recognises auth2.go, src/v2/auth and auth.go:12.
func NamesFile(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && IsFileExtension(name[dot:]) ||
		strings.Contains(word, "/") && lex.ConsistsOf(word, func(c byte) bool { return lex.IsDotted(c) || c == '/' }) && HasWordSegment(word)
}

// The extensions of templates, of code and prose, and of files that hold secrets.
const (
	TemplateExtensions = ".example .sample .template .tmpl .tpl .dist .schema .pub"
	SourceExtensions   = ".go .py .js .mjs .cjs .jsx .ts .tsx .rb .rs .java .kt .swift .c .h .cc .cpp .cs .php .ex .scala .md .rst .html .vue .tf"
	SecretExtensions   = ".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .tfvars .tfstate .secret .secrets .token .kubeconfig .ovpn"
)

func IsFileExtension(ext string) bool {
	return lex.HasWord(SourceExtensions, ext) || lex.HasWord(SecretExtensions, ext) || lex.HasWord(TemplateExtensions, ext) ||
		lex.HasWord(".json .jsonl .yml .yaml .toml .txt .sh .sql .css .png .jpg .jpeg .svg .gif .webp .xml .log .lock .mod .zip .gz .tgz .service .patch", ext)
}

// IsCode reports whether a word is an expression: a call, an index, a member.
func IsCode(word string) bool {
	if lex.At(word, 0) == '[' && strings.Contains(word, "]") {
		return true
	}
	word = strings.TrimLeft(word, "&*!(<-[]{@:")
	if word == "" || lex.IsQuote(word[0]) {
		return true
	}
	if lex.IsDigit(word[0]) {
		return strings.HasPrefix(word, "0x") && len(word) <= 18
	}
	end := lex.Skip(word, 0, lex.IsWord)
	head, rest := word[:end], word[end:]
	if lex.At(rest, 0) == '(' && strings.HasSuffix(rest, ")") {
		return true
	}
	if rest == "" || IsOpaque(head) {
		return false
	}
	if lex.IsOneOf(rest[0], "([{<") {
		return !lex.ContainsAny(head, lex.IsDigit) || IsTechnical(head)
	}
	separator := lex.PrefixIn(rest, ". ?. !. -> ::")
	member := rest[len(separator):]
	return separator != "" && (lex.IsLetter(lex.At(member, 0)) || lex.IsOneOf(lex.At(member, 0), "_(#")) &&
		!IsOpaque(member[:lex.Skip(member, 0, lex.IsWord)]) && !strings.ContainsAny(strings.TrimRight(member, "!"), "!@$%^")
}

// LooksLikeData tells x7(Kp!2 from getenv("X").
func LooksLikeData(value string) bool {
	return lex.ContainsAny(value, lex.IsDigit) && !strings.ContainsAny(value, `"'`) && !lex.IsOneOf(value[len(value)-1], "([)]>")
}

// IsBetweenLiterals recognises the code that follows a closing quote, as in
// "token=" + token + "&".
func IsBetweenLiterals(value string) bool {
	return lex.IsOneOf(value[0], ",);") || value[0] == '+' && (value[len(value)-1] == '+' || value[len(value)-1] == ')')
}
