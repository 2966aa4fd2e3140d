package judge

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// stateWords are what people say of a password.
	stateWords = "correct right valid weak strong short long blank same different fine good bad ok okay safe unsafe secure insecure " +
		"secret private public plaintext cleartext sent kept shown known unknown given taken written gone lost set read found " +
		"here there what where which how why also only never always still just now again null present absent visible " +
		"sensitive mandatory unique random default out up all one each both any some something anything nothing everything " +
		"case-sensitive read-only one-time non-empty built-in in-memory per-user flag flags option field file prompt policy " +
		"manager hashing auth argument parameter via below above instead later first use me us them him her work works " +
		"expire login disk stdout stdin database server user users logs log match check change mismatch failure denied " +
		"bcrypt scrypt argon vault keychain environment variable keyring storage memory cache verify done " +
		"hashed encrypted encoded salted stored saved changed updated expired provided generated removed deleted disabled enabled " +
		"falsch richtig leer erforderlich incorrecta correcta obligatoria requerida opcional obrigatória incorreta " +
		"invalide valide obligatoire requis vide faux faible verplicht onjuist ongeldig leeg"
	wordEndings = "ed ing ly able ible ive ous ful less tion ment ent ant"
)

// IsCommonWord reports whether a word is more likely prose or code than a
// password.
func IsCommonWord(word string) bool {
	return IsListedWord(word) || lex.HasAnySuffix(strings.ToLower(word), wordEndings) && strings.Count(word, "-") < 2 && len(word) < 16
}

// IsListedWord is IsCommonWord where a password is more likely than an unknown word.
func IsListedWord(word string) bool {
	word = strings.ToLower(word)
	return lex.HasWord(ProseWords, word) || lex.HasWord(codeWords, word) || lex.HasWord(emptyWords, word) || word != "secret" && lex.HasWord(stateWords, word)
}

// IsIdentifier recognises the variables and types that programs give to a
// secret's name: userInput, new_password, DB_PASSWORD, SecretStr.
func IsIdentifier(value string) bool {
	rest, last := CutLastWord(value)
	switch {
	case !lex.IsLetter(value[0]):
		return true
	case rest == "" || strings.Contains(value, "-"):
		return false
	case lex.IsUpper(value[0]) && !strings.Contains(value, "_"):
		return lex.HasWord("str string field type schema input token key ref source config provider", last)
	}
	return !lex.HasAnyPrefix(value, "my super correct")
}

// NamesVariable tells userInput and SecretStr from change_me_now.
func NamesVariable(identifier string) bool {
	_, last := CutLastWord(identifier)
	return !lex.ConsistsOf(identifier, func(c byte) bool { return lex.IsLower(c) || c == '_' }) || Classify(identifier) != Harmless || lex.HasWord(codeWords, last)
}

// IsStrongPassword judges a word that has one of !, @ and # in it.
func IsStrongPassword(word string) bool {
	if len(word) < 8 || !lex.IsAlnum(word[0]) || !lex.ContainsAny(word, lex.IsUpper) || !lex.ContainsAny(word, lex.IsLower) || !lex.ContainsAny(word, lex.IsDigit) {
		return false
	}
	symbol := strings.IndexAny(word, "!@#")
	head, tail := word[:symbol], word[symbol+1:]
	_, label := CutLastWord(head)
	switch {
	case strings.Contains(head, "%"), word[symbol] == '#' && strings.HasSuffix(head, "&"):
		return false // text for a URL or for HTML, or a user
	case word[symbol] == '!':
		return !IsTechnical(head)
	case lex.ConsistsOf(tail, lex.IsHex) && len(tail) >= 7 && lex.ContainsAny(tail, lex.IsLetter), lex.HasWord("issue issues bug ticket pr gh", label):
		return false // an object's address, a commit or a ticket
	}
	return len(head) == 1 || lex.Skip(tail, 0, lex.IsDigit) >= 3 || strings.ContainsAny(tail, "!@#$^*") || Oddness(word) >= 50
}
