package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// linkingWords come between "password" and the password.
	linkingWords = "is was are to be as now try 's = : - – — -> → => ist lautet es é est è är là adalah"
	// fillerWords may come between a linking word and the password.
	fillerWords = "now just still actually currently simply literally probably always set changed"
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
		"falsch richtig leer incorrecta correcta obligatoria obrigatória incorreta verplicht"
	wordEndings = "ed ing ly able ible ive ous ful less tion ment ent ant"

	maxSentenceWords = 12
	seedWords        = 12 // the fewest in a wallet's recovery phrase
)

// isCommonWord reports whether a word is more likely prose or code than a
// password.
func isCommonWord(word string) bool {
	return isListedWord(word) || hasAnySuffix(strings.ToLower(word), wordEndings) && strings.Count(word, "-") < 2 && len(word) < 16
}

// isListedWord is isCommonWord where a password is more likely than an unknown word.
func isListedWord(word string) bool {
	word = strings.ToLower(word)
	return hasWord(proseWords, word) || hasWord(codeWords, word) || hasWord(emptyWords, word) || word != "secret" && hasWord(stateWords, word)
}

// A phraseWord is a word of a sentence, without its quotes and punctuation.
type phraseWord struct {
	text       string
	start, end int
	next       int  // where the following word may start
	quote      byte // what it is quoted with
	endsClause bool
}

// nextWord returns the first word after i in the same line.
func nextWord(text string, i int) (phraseWord, bool) {
	i = skipUpTo(text, i, 8, isBlank)
	text = text[:min(len(text), i+maxValue)]
	if start, end, ok := quotedValue(text, i); ok && end < len(text) && isInLine(text[end]) {
		return phraseWord{text: text[start:end], start: start, end: end, next: end + 1, quote: text[start-1]}, true
	}
	next := skip(text, i, func(c byte) bool { return c > ' ' })
	end := i
	for end < next && !isEscape(text, end) && !isWidePunctuation(text[end:]) {
		end++
	}
	word := strings.TrimLeft(text[i:end], "(*“‘")
	start := end - len(word)
	if trimmed := strings.TrimRight(word, ".,;:?)*\"'`”’\\"); trimmed != "" {
		word = trimmed
	}
	end = start + len(word)
	ends := end < next || at(text, next) != ' ' || hasAnyPrefix(text[next+1:], "and but for ( - — so if")
	return phraseWord{text: word, start: start, end: end, next: next, endsClause: ends}, next > i
}

// sentence hides the secret in "the password for staging is hunter2", "use
// token abc123" and "hunter2 is the password".
func (s *scan) sentence(n secretName) {
	text := s.text
	if strings.EqualFold(n.text, "pass") || strings.EqualFold(n.text, "pin") || hasAnySuffix(n.text, "ds ns ts ys") && n.class != credential {
		// These are verbs and plurals too, which only "is" tells apart.
		if !strings.HasPrefix(text[n.end:], " is ") && !strings.HasPrefix(text[n.end:], " are ") {
			return
		}
	}
	if n.class > ambiguous && !strings.EqualFold(n.text, "secret") {
		s.secretBefore(n)
	}
	i := skipUpTo(text, n.end, 3, func(c byte) bool { return isQuote(c) || c == '*' })
	if at(text, i) == ',' && isLetter(at(text, n.start-2)) && hasFoldedWord("a the my our new this api", wordBefore(text, n.start)) {
		i++
	}
	if at(text, skipUpTo(text, i, 1, isBlank)) >= 0xe3 { // Chinese or Japanese follows
		s.foreign(n.start, i)
		return
	}
	if !isBlank(at(text, i)) && at(text, i-1) != '\'' {
		return
	}
	if n.class != password && !mayHoldKey(text[i:skipUpTo(text, i, 160, isInLine)]) {
		return
	}
	linked := false
	for distance := range maxSentenceWords {
		if linked && at(text, i) == '\n' {
			s.nextLine(i, n)
		}
		word, ok := nextWord(text, i)
		if !ok {
			return
		}
		if linked && distance == 1 && n.class == password && s.passphrase(word.start) {
			return
		}
		if s.isSpokenSecret(n, word, linked, distance) {
			s.hide(word.start, word.end, secret)
			return
		}
		if isOneOf(at(text, word.end), ".;?") {
			return
		}
		linked = hasFoldedWord(linkingWords, word.text) || word.text == "s" || text[word.next-1] == ':' ||
			linked && hasFoldedWord(fillerWords, word.text)
		i = word.next
	}
}

// mayHoldKey spares the many sentences about tokens and keys a closer look. It
// wants a digit or a symbol in a word of some length, or a very long word.
func mayHoldKey(text string) bool {
	length, mixed := 0, false
	for i := range len(text) {
		if c := text[i]; c == ' ' {
			length, mixed = 0, false
		} else if length++; !isLower(c) {
			mixed = mixed || isDigit(c) || isOneOf(c, "!@#$%^&*+") || isUpper(c) && length > 8
		}
		if mixed && length >= 4 || length >= 32 {
			return true
		}
	}
	return false
}

// isSpokenSecret judges a word that comes some words after a name, and
// perhaps straight after a linking word.
func (s *scan) isSpokenSecret(n secretName, word phraseWord, linked bool, distance int) bool {
	value := word.text
	if len(value) < 4 || !linked && distance > 0 && !isRandomish(value) || !isSecretLiteral(value, n.class) || followsHashName(s.text, word.start) {
		return false
	}
	switch {
	case isCode(value), namesFile(value), hasAnyPrefix(value, idPrefixes), value[0] == '-', strings.Contains(value, "://"):
		return false
	case isCommitID(value) && containsWord(s.text[n.end:word.start], "commit revision fix fixed bug change"):
		return false
	case consistsOf(value, isHex) && (len(value) == 40 || len(value) <= 12) && containsAny(value, isLetter) && n.class != password:
		isAnnounced := distance < 5 || n.class == credential && at(s.text, word.start-2) == ':'
		return len(value) >= 8 && (distance == 0 || linked && (distance == 1 || len(value) == 40 && isAnnounced)) // else a commit id
	case consistsOf(value, isDigit):
		return (linked && distance < 6 || distance == 0 && len(value) >= 6) && (n.class == password || strings.EqualFold(n.text, "pin") || len(value) >= 12)
	case looksLikePassword(value) || isOpaque(value):
		return (n.class == password || len(value) >= 8 || linked) && !isEnvName(value) && (isOpaque(value) || !strings.ContainsAny(value, "=("))
	case n.class != password:
		return false
	}
	return s.isPlainPassword(n, word, linked, distance)
}

// isRandomish reports whether a word stands out enough to be a secret that no
// linking word announces.
func isRandomish(word string) bool {
	if len(word) >= 8 && containsAny(word, isDigit) && containsAny(word, isUpper) && strings.ContainsAny(word, "!@$%^&") {
		return looksLikePassword(word) && !strings.ContainsAny(word, "./")
	}
	return len(word) >= 20 && !isUUID(word) && isOpaque(word) && consistsOf(word, isKeyByte) && oddness(word) >= 40
}

// isPlainPassword judges a word without digits or symbols: "swordfish".
func (s *scan) isPlainPassword(n secretName, word phraseWord, linked bool, distance int) bool {
	if word.quote != 0 && word.quote != '`' {
		return distance < 6
	}
	if word.quote != 0 && linked && distance == 1 {
		return !isListedWord(word.text) && (!isIdentifier(word.text) || !namesVariable(word.text))
	}
	if !consistsOf(word.text, func(c byte) bool { return isToken(c) || c >= utf8.RuneSelf }) || isCommonWord(word.text) || isIdentifier(word.text) {
		return false
	}
	if distance == 0 {
		// In .netrc, redis.conf and "aws configure set", a space is enough.
		before := wordBefore(s.text, skipBack(s.text, max(0, n.start-1), 64, isVisible))
		withUser := hasFoldedWord("login user username", before) ||
			hasWord("and with", wordBefore(s.text, n.start)) && containsWord(s.text[max(0, n.start-40):min(len(s.text), word.end+16)], "user username")
		return word.endsClause && (withUser || hasWord("requirepass masterauth", n.text))
	}
	link := wordBefore(s.text, word.start)
	if link == "to" || link == "as" {
		verb := s.text[max(0, n.start-40):word.start]
		return word.endsClause && containsWord(verb, "set change changed reset update updated") || word.quote != 0
	}
	if strings.HasSuffix(strings.ToLower(n.text), "secret") && distance > 1 {
		return false
	}
	aside := strings.TrimLeft(s.text[n.end:word.start], " ")
	return linked && (word.endsClause || word.quote != 0) && (distance <= 2 || distance < 7 && hasAnyPrefix(aside, "for of on to de do da du für ("))
}

// passphrase hides three or more uncommon words that make up the rest of a
// clause, and reports whether they do.
func (s *scan) passphrase(start int) bool {
	end := skipUpTo(s.text, start, 256, func(c byte) bool { return isLower(c) || c == ' ' })
	words := strings.Fields(s.text[start:end])
	if len(words) < 3 || end < len(s.text) && !isOneOf(s.text[end], ".,\r\n") ||
		slices.ContainsFunc(words, func(word string) bool {
			return word != "correct" && isCommonWord(word) && (len(words) < seedWords || hasWord(proseWords, word) && len(word) < 4)
		}) {
		return false
	}
	s.hide(start, end, secret)
	return true
}

// secretBefore hides the secret in "use hunter2 as the password".
func (s *scan) secretBefore(n secretName) {
	text, i := s.text, n.start
	for range 4 {
		if at(text, i-1) != ' ' {
			return
		}
		start := skipBack(text, i-1, 16, isLetter)
		if link := text[start : i-1]; (link == "as" || link == "is" || link == "for") && at(text, start-1) == ' ' {
			word, ok := nextWord(text, skipBack(text, start-1, 128, isVisible))
			if ok && looksLikePassword(word.text) && (n.class == password || isOpaque(word.text)) && !isEnvName(word.text) && (!isCommitID(word.text) || link == "is" && len(word.text) >= 40) && hasAnyPrefix(text[i:], "the my our your a password") {
				s.hide(word.start, word.end, secret)
			}
			return
		}
		i = start
	}
}

func isCommitID(word string) bool {
	return (len(word) >= 7 && len(word) <= 12 || len(word) == 40 || len(word) == 64) && consistsOf(word, isHex)
}
