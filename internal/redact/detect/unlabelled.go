package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// strongPasswords hides the words that only a password policy makes people write,
// wherever they stand: both cases, a digit and a symbol.
func (s *Scan) strongPasswords() {
	const longest = 64
	text := s.text
	isPart := func(c byte) bool { return lex.IsToken(c) || lex.IsOneOf(c, "!@#$%^&*") }
	for _, symbol := range []string{"!", "@", "#"} {
		var start, end int
		for i := range lex.Indexes(text, symbol) {
			if i < end {
				continue
			}
			start, end = lex.SkipBack(text, i, longest, isPart), lex.Skip(text, i, isPart)
			if end-start < longest && standsAlone(text, start, end) && judge.IsStrongPassword(text[start:end]) {
				s.Hide(start, end, Secret)
			}
		}
	}
}

// standsAlone reports whether a word is no part of a path, an address or an expression.
func standsAlone(text string, start, end int) bool {
	before, after := lex.At(text, start-1), lex.At(text, end)
	return (!lex.IsVisible(before) || lex.IsQuote(before) || before == '=' || before == ':' && lex.At(text, start-2) != '/' || lex.IsEscape(text, start-2)) &&
		(!lex.IsVisible(after) || lex.IsQuote(after) || lex.IsOneOf(after, `,;)\`) || after == '.' && !lex.IsVisible(lex.At(text, end+1)))
}

// hexKey hides a word of 32 or 48 hexadecimal digits, as many providers' keys are,
// unless what is round it says that it is a checksum or an id. Commit ids have other lengths.
func (s *Scan) hexKey(start, end int) {
	text := s.text
	digits := text[start:lex.Skip(text[:end], start, lex.IsHex)]
	if strings.HasPrefix(text[start:end], "0x") && end-start == len("0x")+64 && lex.ContainsWord(lex.LineBefore(text, start), "wallet accounts signer") {
		s.Hide(start, end, Secret)
	}
	if len(digits) != 32 && len(digits) != 48 || !lex.ContainsAny(digits, lex.IsLetter) || judge.Oddness(digits) < 40 || strings.Contains(digits, "0123456") {
		return
	}
	suffix := text[start+len(digits) : end]
	isFile := lex.At(text, start-1) == '.' || lex.At(text, end) == '.' && lex.IsAlnum(lex.At(text, end+1)) && joinedPiece(text, end) == end
	isChecksumLine := strings.HasPrefix(text[end:], "  ") || strings.HasPrefix(text[end:], " *")
	isWhole := (suffix == "" || strings.HasPrefix(suffix, "-us")) && !lex.IsOneOf(lex.At(text, start-1), `#\`)
	if isWhole && !isFile && !isChecksumLine && !judge.AnnouncesID(lex.LineBefore(text, start)) {
		s.Hide(start, joinedPiece(text, end), Secret)
	}
}

// joinedPiece returns the end of the random piece that a dot joins to the key which
// ends at i, or else i.
func joinedPiece(text string, i int) int {
	if end := lex.SkipUpTo(text, i+1, lex.MaxValue, lex.IsToken); lex.At(text, i) == '.' && end-i > 6 && judge.Oddness(text[i+1:end]) >= 45 {
		return end
	}
	return i
}

// userAndPassword hides the password in "admin:hunter22" and "admin / hunter22".
// The user ends at i.
func (s *Scan) userAndPassword(i int) {
	text := s.text
	i = lex.SkipUpTo(text, i, 1, lex.IsBlank)
	if lex.At(text, i) != '/' && (lex.At(text, i) != ':' || lex.At(text, i+1) == ' ') {
		return
	}
	start := lex.SkipUpTo(text, i+1, 1, lex.IsBlank)
	end := lex.SkipUpTo(text, start, 64, func(c byte) bool { return lex.IsVisible(c) && !lex.IsQuote(c) && !lex.IsOneOf(c, `,;)\`) })
	value := strings.TrimRight(text[start:end], ".")
	if judge.LooksLikePassword(value) && !judge.IsCommitID(value) && !strings.ContainsAny(value, "/:=._-") {
		s.Hide(start, start+len(value), Secret)
	}
}

// usualUser hides the password that follows "admin" or "root".
func (s *Scan) usualUser(start, end int) {
	before := lex.At(s.text, start-1)
	isPlaceOrGroup := lex.HasWord("cd ls mkdir", lex.WordBefore(s.text, start)) || lex.ContainsWord(lex.LineBefore(s.text, start), "chown")
	if (!lex.IsVisible(before) || lex.IsQuote(before) || before == '(') && !isPlaceOrGroup {
		s.userAndPassword(end)
	}
}
