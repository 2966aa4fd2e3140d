package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

func isRandomByte(c byte) bool { return lex.IsBase64Digit(c) || c == '_' || c == '-' }

// randomWords hides keys that have neither a known prefix nor a telling name.
func (s *Scan) randomWords() {
	text := s.text
	// A word that is long enough cannot lie between two probes.
	for probe := judge.ShortestRandom - 1; probe < len(text); probe += judge.ShortestRandom {
		start, end := probe, probe
		for end < len(text) && isRandomByte(text[end]) {
			end++
		}
		for end > probe && start > 0 && isRandomByte(text[start-1]) {
			start--
		}
		if lex.IsEscape(text, start-1) {
			start++
		}
		if end-start >= judge.ShortestRandom && end-start < blobSize {
			s.randomWord(start, end)
		}
		probe = end
	}
}

func (s *Scan) randomWord(start, end int) {
	word := s.text[start:end]
	s.hexKey(start, end)
	if len(judge.LongestChunk(word)) < 12 || s.isPublicID(start, end) || !lex.ContainsAny(word, lex.IsDigit) && judge.Oddness(word) < 55 {
		return
	}
	if !strings.Contains(word, "/") || !lex.IsOneOf(lex.At(s.text, start-1), ".~") && !judge.HasWordSegment(word) || judge.IsBase64Key(word) {
		if judge.IsRandom(word) {
			s.Hide(start, lex.SkipUpTo(s.text, joinedPiece(s.text, end), 2, func(c byte) bool { return c == '=' }), Secret)
		}
		return
	}
	for segment := range strings.SplitSeq(word, "/") {
		if len(segment) >= judge.ShortestRandom && !lex.ConsistsOf(segment, lex.IsHex) {
			s.randomWord(start, start+len(segment))
		}
		start += len(segment) + 1
	}
}

const (
	idPrefixes = "toolu_ srvtoolu_ call_ msg_ req_ resp_ rs_ fc_ ctc_ ses_ prt_ evt_ agent_msg_ chatcmpl- run_ thread_ asst_ file- gen- " +
		"sha1- sha256- sha384- sha512- AAAAB3Nza AAAAC3Nza AAAAE2Vj"
	hashNames = "h1 sha sha1 sha256 sha512 md5 hash checksum digest integrity commit rev revision base64"
)

// isPublicID reports whether a random word is marked as an id or a checksum.
func (s *Scan) isPublicID(start, end int) bool {
	return lex.HasAnyPrefix(s.text[start:end], idPrefixes) || followsHashName(s.text, start) || judge.IsIDName(lex.WordBefore(s.text, start))
}

func followsHashName(text string, i int) bool {
	label := lex.WordBefore(text, i)
	_, last := judge.CutLastWord(label)
	return lex.HasFoldedWord(hashNames, label) || lex.HasWord(hashNames, last)
}
