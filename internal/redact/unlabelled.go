package redact

import "strings"

// strongPasswords hides the words that only a password policy makes people write,
// wherever they stand: both cases, a digit and a symbol.
func (s *scan) strongPasswords() {
	const longest = 64
	text := s.text
	isPart := func(c byte) bool { return isToken(c) || isOneOf(c, "!@#$%^&*") }
	for _, symbol := range []byte("!@#") {
		for i := 0; ; {
			next := strings.IndexByte(text[i:], symbol)
			if next < 0 {
				break
			}
			start, end := skipBack(text, i+next, longest, isPart), skip(text, i+next, isPart)
			if i = end; end-start < longest && standsAlone(text, start, end) && isStrongPassword(text[start:end]) {
				s.hide(start, end, secret)
			}
		}
	}
}

// standsAlone reports whether a word is no part of a path, an address or an expression.
func standsAlone(text string, start, end int) bool {
	before, after := at(text, start-1), at(text, end)
	return (!isVisible(before) || isQuote(before) || before == '=' || before == ':' && at(text, start-2) != '/' || isEscape(text, start-2)) &&
		(!isVisible(after) || isQuote(after) || isOneOf(after, `,;)\`) || after == '.' && !isVisible(at(text, end+1)))
}

func isStrongPassword(word string) bool {
	if len(word) < 8 || !isAlnum(word[0]) || !containsAny(word, isUpper) || !containsAny(word, isLower) || !containsAny(word, isDigit) {
		return false
	}
	symbol := strings.IndexAny(word, "!@#")
	head, tail := word[:symbol], word[symbol+1:]
	_, label := cutLastWord(head)
	switch {
	case strings.Contains(head, "%"):
		return false // text for a URL, or a user
	case word[symbol] == '!':
		return !isTechnical(head)
	case consistsOf(tail, isHex) && len(tail) >= 7 && containsAny(tail, isLetter), hasWord("issue issues bug ticket pr gh", label):
		return false // an object's address, a commit or a ticket
	}
	return len(head) == 1 || skip(tail, 0, isDigit) >= 3 || strings.ContainsAny(tail, "!@#$^*") || oddness(word) >= 50
}

// hexKey hides a word of 32 or 48 hexadecimal digits, as many providers' keys are,
// unless what is round it says that it is a checksum or an id. Commit ids have other lengths.
func (s *scan) hexKey(start, end int) {
	text := s.text
	digits := text[start:skip(text[:end], start, isHex)]
	if strings.HasPrefix(text[start:end], "0x") && end-start == len("0x")+64 && containsWord(lineBefore(text, start), "wallet accounts signer") {
		s.hide(start, end, secret)
	}
	if len(digits) != 32 && len(digits) != 48 || !containsAny(digits, isLetter) || oddness(digits) < 40 || strings.Contains(digits, "0123456") {
		return
	}
	suffix := text[start+len(digits) : end]
	isFile := at(text, start-1) == '.' || at(text, end) == '.' && isAlnum(at(text, end+1)) && joinedPiece(text, end) == end
	isChecksumLine := strings.HasPrefix(text[end:], "  ") || strings.HasPrefix(text[end:], " *")
	if (suffix == "" || strings.HasPrefix(suffix, "-us")) && !isFile && !isOneOf(at(text, start-1), `#\`) && !isChecksumLine && !announcesID(lineBefore(text, start)) {
		s.hide(start, joinedPiece(text, end), secret)
	}
}

func lineBefore(text string, i int) string { return text[skipBack(text, i, 48, isInLine):i] }

// announcesID reports whether a label or a phrase says that a checksum or an id follows.
func announcesID(label string) bool {
	lowered := strings.ToLower(label)
	for sign := range strings.SplitSeq("md5 sum sha hash etag digest trace span request session uuid guid fingerprint commit", " ") {
		if strings.Contains(lowered, sign) {
			return true
		}
	}
	return isIDName(wordBefore(label, len(label)))
}

func isIDName(name string) bool {
	_, last := cutLastWord(name)
	return last == "id" || last == "ids"
}

// joinedPiece returns the end of the random piece that a dot joins to the key which
// ends at i, or else i.
func joinedPiece(text string, i int) int {
	if end := skipUpTo(text, i+1, maxValue, isToken); at(text, i) == '.' && end-i > 6 && oddness(text[i+1:end]) >= 45 {
		return end
	}
	return i
}

// userAndPassword hides the password in "admin:hunter22" and "admin / hunter22".
// The user ends at i.
func (s *scan) userAndPassword(i int) {
	text := s.text
	i = skipUpTo(text, i, 1, isBlank)
	if at(text, i) != '/' && (at(text, i) != ':' || at(text, i+1) == ' ') {
		return
	}
	start := skipUpTo(text, i+1, 1, isBlank)
	end := skipUpTo(text, start, 64, func(c byte) bool { return isVisible(c) && !isQuote(c) && !isOneOf(c, `,;)\`) })
	value := strings.TrimRight(text[start:end], ".")
	if looksLikePassword(value) && !isCommitID(value) && !strings.ContainsAny(value, "/:=._-") {
		s.hide(start, start+len(value), secret)
	}
}

// usualUser hides the password that follows "admin" or "root".
func (s *scan) usualUser(start, end int) {
	if before := at(s.text, start-1); (!isVisible(before) || isQuote(before) || before == '(') && !hasWord("cd ls mkdir chown", wordBefore(s.text, start)) {
		s.userAndPassword(end)
	}
}
