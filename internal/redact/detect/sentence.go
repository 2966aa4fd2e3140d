package detect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// linkingWords come between "password" and the password.
	linkingWords = "is was are to be as now try 's = : - – — -> → => ist lautet es é est è är là adalah"
	// fillerWords may come between a linking word and the password.
	fillerWords      = "now just still actually currently simply literally probably always set changed"
	maxSentenceWords = 12
	seedWords        = 12 // the fewest in a wallet's recovery phrase
)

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
	i = lex.SkipUpTo(text, i, 8, lex.IsBlank)
	text = text[:min(len(text), i+lex.MaxValue)]
	if start, end, ok := lex.QuotedValue(text, i); ok && end < len(text) && lex.IsInLine(text[end]) {
		return phraseWord{text: text[start:end], start: start, end: end, next: end + 1, quote: text[start-1]}, true
	}
	next := lex.Skip(text, i, func(c byte) bool { return c > ' ' })
	end := i
	for end < next && !lex.IsEscape(text, end) && !lex.IsWidePunctuation(text[end:]) {
		end++
	}
	word := strings.TrimLeft(text[i:end], "(*“‘")
	start := end - len(word)
	if trimmed := strings.TrimRight(word, ".,;:?)*\"'`”’\\"); trimmed != "" {
		word = trimmed
	}
	end = start + len(word)
	ends := end < next || lex.At(text, next) != ' ' || lex.HasAnyPrefix(text[next+1:], "and but for ( - — so if")
	return phraseWord{text: word, start: start, end: end, next: next, endsClause: ends}, next > i
}

// sentence hides the secret in "the password for staging is hunter2", "use
// token abc123" and "hunter2 is the password".
func (s *Scan) sentence(n secretName) {
	text := s.text
	if strings.EqualFold(n.text, "pass") || strings.EqualFold(n.text, "pin") || lex.HasAnySuffix(n.text, "ds ns ts ys") && n.class != judge.Credential {
		// These are verbs and plurals too, which only "is" tells apart.
		if !strings.HasPrefix(text[n.end:], " is ") && !strings.HasPrefix(text[n.end:], " are ") && n.text != "PIN" {
			return
		}
	}
	if n.class > judge.Ambiguous && !strings.EqualFold(n.text, "secret") {
		s.secretBefore(n)
	}
	i := lex.SkipUpTo(text, n.end, 3, func(c byte) bool { return lex.IsQuote(c) || c == '*' })
	if lex.At(text, i) == ',' && lex.IsLetter(lex.At(text, n.start-2)) && lex.HasFoldedWord("a the my our new this api", lex.WordBefore(text, n.start)) {
		i++
	}
	if lex.At(text, lex.SkipUpTo(text, i, 1, lex.IsBlank)) >= 0xe3 { // Chinese or Japanese follows
		s.foreignValue(i)
		return
	}
	if !lex.IsBlank(lex.At(text, i)) && lex.At(text, i-1) != '\'' {
		return
	}
	if n.class != judge.Password && !mayHoldKey(text[i:lex.SkipUpTo(text, i, 160, lex.IsInLine)]) {
		return
	}
	linked := false
	for distance := range maxSentenceWords {
		if linked && lex.At(text, i) == '\n' {
			s.nextLine(i, n)
		}
		word, ok := nextWord(text, i)
		if !ok {
			return
		}
		if linked && distance == 1 && n.class == judge.Password && s.passphrase(word.start) {
			return
		}
		if s.isSpokenSecret(n, word, linked, distance) && (judge.IsUnmistakable(word.text) || judge.IsRandomish(word.text) || !changesSubject(text[n.end:word.start])) {
			s.Hide(word.start, word.end, Secret)
			return
		}
		if lex.IsOneOf(lex.At(text, word.end), ".;?") {
			return
		}
		linked = lex.HasFoldedWord(linkingWords, word.text) || word.text == "s" || text[word.next-1] == ':' ||
			linked && lex.HasFoldedWord(fillerWords, word.text)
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
		} else if length++; !lex.IsLower(c) {
			mixed = mixed || lex.IsDigit(c) || lex.IsOneOf(c, "!@#$%^&*+") || lex.IsUpper(c) && length > 8
		}
		if mixed && length >= 4 || length >= 32 {
			return true
		}
	}
	return false
}

// isSpokenSecret judges a word that comes some words after a name, and
// perhaps straight after a linking word.
func (s *Scan) isSpokenSecret(n secretName, word phraseWord, linked bool, distance int) bool {
	value := word.text
	if len(value) < 4 || !linked && distance > 0 && !judge.IsRandomish(value) || !judge.IsSecretLiteral(value, n.class) || followsHashName(s.text, word.start) {
		return false
	}
	switch {
	case judge.IsCode(value), judge.NamesFile(value), lex.HasAnyPrefix(value, idPrefixes), value[0] == '-', strings.Contains(value, "://"):
		return false
	case judge.IsCommitID(value) && lex.ContainsWord(s.text[n.end:word.start], "commit revision fix fixed bug change"):
		return false
	case lex.ConsistsOf(value, lex.IsHex) && (len(value) == 40 || len(value) <= 12) && lex.ContainsAny(value, lex.IsLetter) && n.class != judge.Password:
		isAnnounced := distance < 5 || n.class == judge.Credential && lex.At(s.text, word.start-2) == ':'
		return len(value) >= 8 && (distance == 0 || linked && (distance == 1 || len(value) == 40 && isAnnounced)) // else a commit id
	case lex.ConsistsOf(value, lex.IsDigit):
		return (linked && distance < 6 || distance == 0 && len(value) >= 6) && (n.class == judge.Password || strings.EqualFold(n.text, "pin") || len(value) >= 12)
	case judge.LooksLikePassword(value) || judge.IsOpaque(value):
		return (n.class == judge.Password || len(value) >= 8 || linked) && !judge.IsEnvName(value) && (judge.IsOpaque(value) || !strings.ContainsAny(value, "=("))
	case n.class != judge.Password:
		return false
	}
	return s.isPlainPassword(n, word, linked, distance)
}

// isPlainPassword judges a word without digits or symbols: "swordfish".
func (s *Scan) isPlainPassword(n secretName, word phraseWord, linked bool, distance int) bool {
	if word.quote != 0 && word.quote != '`' {
		return distance < 6
	}
	if word.quote != 0 && linked && distance == 1 {
		return !judge.IsListedWord(word.text) && (!judge.IsIdentifier(word.text) || !judge.NamesVariable(word.text))
	}
	if !lex.ConsistsOf(word.text, func(c byte) bool { return lex.IsToken(c) || c >= utf8.RuneSelf }) || judge.IsCommonWord(word.text) || judge.IsIdentifier(word.text) {
		return false
	}
	if distance == 0 {
		// In .netrc, redis.conf and "aws configure set", a space is enough.
		before := lex.WordBefore(s.text, lex.SkipBack(s.text, max(0, n.start-1), 64, lex.IsVisible))
		withUser := lex.HasFoldedWord("login user username", before) ||
			lex.HasWord("and with", lex.WordBefore(s.text, n.start)) && lex.ContainsWord(s.text[max(0, n.start-40):min(len(s.text), word.end+16)], "user username")
		return word.endsClause && (withUser || lex.HasWord("requirepass masterauth", n.text))
	}
	link := lex.WordBefore(s.text, word.start)
	if link == "to" || link == "as" {
		verb := s.text[max(0, n.start-40):word.start]
		return word.endsClause && lex.ContainsWord(verb, "set change changed reset update updated") || word.quote != 0
	}
	if strings.HasSuffix(strings.ToLower(n.text), "secret") && distance > 1 {
		return false
	}
	aside := strings.TrimLeft(s.text[n.end:word.start], " ")
	return linked && (word.endsClause || word.quote != 0) && (distance < 2 || distance == 2 && isWholeName(s.text, n.end) || distance < 7 && lex.HasAnyPrefix(aside, "for of on to de do da du für ("))
}

// passphrase hides three or more uncommon words that make up the rest of a
// clause, and reports whether they do.
func (s *Scan) passphrase(start int) bool {
	end := lex.SkipUpTo(s.text, start, 256, func(c byte) bool { return lex.IsLower(c) || c == ' ' })
	words := strings.Fields(s.text[start:end])
	if len(words) < 3 || end < len(s.text) && !lex.IsOneOf(s.text[end], ".,\r\n") ||
		slices.ContainsFunc(words, func(word string) bool {
			return word != "correct" && judge.IsCommonWord(word) && (len(words) < seedWords || lex.HasWord(judge.ProseWords, word) && len(word) < 4)
		}) {
		return false
	}
	s.Hide(start, end, Secret)
	return true
}

// secretBefore hides the secret in "use hunter2 as the password".
func (s *Scan) secretBefore(n secretName) {
	text, i := s.text, n.start
	for range 4 {
		if lex.At(text, i-1) != ' ' {
			return
		}
		start := lex.SkipBack(text, i-1, 16, lex.IsLetter)
		if link := text[start : i-1]; (link == "as" || link == "is" || link == "for") && lex.At(text, start-1) == ' ' {
			word, ok := nextWord(text, lex.SkipBack(text, start-1, 128, lex.IsVisible))
			isSecret := ok && judge.LooksLikePassword(word.text) && (n.class == judge.Password || judge.IsOpaque(word.text)) && !judge.IsEnvName(word.text)
			isCommit := judge.IsCommitID(word.text) && (link != "is" || len(word.text) < 40)
			if isSecret && !isCommit && lex.HasAnyPrefix(text[i:], "the my our your a password") {
				s.Hide(word.start, word.end, Secret)
			}
			return
		}
		i = start
	}
}
