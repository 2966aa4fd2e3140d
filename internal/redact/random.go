package redact

import "strings"

// followers lists, for each letter, those that commonly follow it in English
// and in code: 270 pairs, which make up 96% of those in a sample of Go's library.
var followers = [26]string{
	"bcdfgiklmnprstuvy", "aeijlorsuy", "acefhiklmorstuy", "adefilorsuy", "acdefgilmnpqrstvwxy", "aefilorsuy", "aehinorsu",
	"aeiot", "abcdefglmnoprstvxz", "", "aegis", "adeilostuy", "abdeimopstu", "acdefgiklnostuvy", "abcdfgiklmnoprstuvw",
	"aehikloprstu", "u", "acdefgiklmnorstuvy", "acehiklopstuy", "acdefhiloprstuxy", "abcefgilmnprst", "aei", "aehinors",
	"ceipt", "npst", "e",
}

// oddness returns the percentage of neighbouring letters and digits in text
// that words do not have. Names score under 30, and random text about 70.
func oddness(text string) int {
	pairs, odd := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !isAlnum(a) || !isAlnum(b) || isDigit(a) && isDigit(b) {
			continue
		}
		pairs++
		switch {
		case isDigit(a) || isDigit(b):
			odd++
		case isUpper(b) && isLower(at(text, i+1)) && isLower(at(text, i+2)) && follows(b, text[i+1]):
			// A word in camel case starts here.
		case isLower(a) && isUpper(b), !follows(a, b):
			odd++
		}
	}
	return 100 * odd / max(pairs, 1)
}

func follows(a, b byte) bool { return isOneOf(lower(b), followers[lower(a)-'a']) }

// isOpaque reports whether text holds a stretch that a machine made up. It is
// the test for a value that its context already makes suspect.
func isOpaque(text string) bool {
	for i := 0; i < len(text); i++ {
		end := skip(text, i, isAlnum)
		if chunk := text[i:end]; len(chunk) >= 8 && isOpaqueChunk(chunk) {
			return true
		}
		i = end
	}
	return false
}

func isOpaqueChunk(chunk string) bool {
	digits := count(chunk, isDigit)
	switch digits {
	case len(chunk):
		return digits >= 12
	case 0:
		return len(chunk) >= 14 && oddness(chunk) >= 45
	}
	return digits >= 6 || oddness(chunk) >= 40
}

// shortestRandom is the length from which a word can be told to be random
// with no help from its context.
const shortestRandom = 24

func isRandomByte(c byte) bool { return isBase64Digit(c) || c == '_' || c == '-' }

// randomWords hides keys that have neither a known prefix nor a telling name.
func (s *scan) randomWords() {
	text := s.text
	// A word that is long enough cannot lie between two probes.
	for probe := shortestRandom - 1; probe < len(text); probe += shortestRandom {
		start, end := probe, probe
		for end < len(text) && isRandomByte(text[end]) {
			end++
		}
		for end > probe && start > 0 && isRandomByte(text[start-1]) {
			start--
		}
		if isEscape(text, start-1) {
			start++
		}
		if end-start >= shortestRandom && end-start < blobSize {
			s.randomWord(start, end)
		}
		probe = end
	}
}

func (s *scan) randomWord(start, end int) {
	word := s.text[start:end]
	s.hexKey(start, end)
	if len(longestChunk(word)) < 12 || s.isPublicID(start, end) || !containsAny(word, isDigit) && oddness(word) < 55 {
		return
	}
	if !strings.Contains(word, "/") || !isOneOf(at(s.text, start-1), ".~") && !hasWordSegment(word) || isBase64Key(word) {
		if isRandom(word) {
			s.hide(start, skipUpTo(s.text, joinedPiece(s.text, end), 2, func(c byte) bool { return c == '=' }), secret)
		}
		return
	}
	for segment := range strings.SplitSeq(word, "/") {
		if len(segment) >= shortestRandom && !consistsOf(segment, isHex) {
			s.randomWord(start, start+len(segment))
		}
		start += len(segment) + 1
	}
}

// isBase64Key recognises base64 that has a word between two slashes by chance.
func isBase64Key(word string) bool {
	return consistsOf(word, isBase64Digit) && 3*count(word, isUpper) > len(word) && oddness(word) >= 55
}

// hasWordSegment tells a path from base64.
func hasWordSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if count(segment, isLower) >= 3 && !containsAny(segment, isUpper) && oddness(segment) < 35 {
			return true
		}
	}
	return false
}

// isRandom leaves hexadecimal alone, since commit ids, checksums and UUIDs are
// written in it, and upper case too, for ULIDs.
func isRandom(word string) bool {
	longest := longestChunk(word)
	if !containsAny(longest, isLower) || strings.Contains(word, "abcdefg") {
		return false
	}
	if !containsAny(longest, isUpper) {
		return len(longest) >= 32 && containsAny(longest, isDigit) && 4*count(longest, isHex) < 3*len(longest) && oddness(longest) >= 50
	}
	if consistsOf(longest, func(c byte) bool { return isHex(c) || c == 'x' }) || 4*count(word, isUpper) < count(word, isLetter) && count(word, isDigit) < 3 {
		return false // hexadecimal, or camel case in a language other than English
	}
	if len(word) == 40 && strings.ContainsAny(word, "/+") && consistsOf(word, isBase64Digit) {
		return oddness(word) >= 35 // the shape of an AWS secret key
	}
	return oddness(word) >= 46 && oddness(longest) >= 46
}

// longestChunk returns the longest run of letters and digits in word.
func longestChunk(word string) string {
	longest, start := "", 0
	for i := range len(word) {
		if !isAlnum(word[i]) {
			start = i + 1
		} else if i-start >= len(longest) {
			longest = word[start : i+1]
		}
	}
	return longest
}

const (
	idPrefixes = "toolu_ srvtoolu_ call_ msg_ req_ resp_ rs_ fc_ ctc_ ses_ prt_ evt_ agent_msg_ chatcmpl- run_ thread_ asst_ file- gen- " +
		"sha1- sha256- sha384- sha512- AAAAB3Nza AAAAC3Nza AAAAE2Vj"
	hashNames = "h1 sha sha1 sha256 sha512 md5 hash checksum digest integrity commit rev revision base64"
)

// isPublicID reports whether a random word is marked as an id or a checksum.
func (s *scan) isPublicID(start, end int) bool {
	return hasAnyPrefix(s.text[start:end], idPrefixes) || followsHashName(s.text, start) || isIDName(wordBefore(s.text, start))
}

func followsHashName(text string, i int) bool {
	label := wordBefore(text, i)
	_, last := cutLastWord(label)
	return hasFoldedWord(hashNames, label) || hasWord(hashNames, last)
}

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[23] == '-' && consistsOf(text, func(c byte) bool { return isHex(c) || c == '-' })
}
