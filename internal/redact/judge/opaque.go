package judge

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

// followers lists, for each letter, those that commonly follow it in English
// and in code: 270 pairs, which make up 96% of those in a sample of Go's library.
var followers = [26]string{
	"bcdfgiklmnprstuvy", "aeijlorsuy", "acefhiklmorstuy", "adefilorsuy", "acdefgilmnpqrstvwxy", "aefilorsuy", "aehinorsu",
	"aeiot", "abcdefglmnoprstvxz", "", "aegis", "adeilostuy", "abdeimopstu", "acdefgiklnostuvy", "abcdfgiklmnoprstuvw",
	"aehikloprstu", "u", "acdefgiklmnorstuvy", "acehiklopstuy", "acdefhiloprstuxy", "abcefgilmnprst", "aei", "aehinors",
	"ceipt", "npst", "e",
}

// Oddness returns the percentage of neighbouring letters and digits in text
// that words do not have. Names score under 30, and random text about 70.
func Oddness(text string) int {
	pairs, odd := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !lex.IsAlnum(a) || !lex.IsAlnum(b) || lex.IsDigit(a) && lex.IsDigit(b) {
			continue
		}
		pairs++
		switch {
		case lex.IsDigit(a) || lex.IsDigit(b):
			odd++
		case lex.IsUpper(b) && lex.IsLower(lex.At(text, i+1)) && lex.IsLower(lex.At(text, i+2)) && follows(b, text[i+1]):
			// A word in camel case starts here.
		case lex.IsLower(a) && lex.IsUpper(b), !follows(a, b):
			odd++
		}
	}
	return 100 * odd / max(pairs, 1)
}

func follows(a, b byte) bool { return lex.IsOneOf(lex.Lower(b), followers[lex.Lower(a)-'a']) }

// IsOpaque reports whether text holds a stretch that a machine made up. It is
// the test for a value that its context already makes suspect.
func IsOpaque(text string) bool {
	for i := 0; i < len(text); i++ {
		end := lex.Skip(text, i, lex.IsAlnum)
		if chunk := text[i:end]; len(chunk) >= 8 && isOpaqueChunk(chunk) {
			return true
		}
		i = end
	}
	return false
}

func isOpaqueChunk(chunk string) bool {
	digits := lex.Count(chunk, lex.IsDigit)
	switch digits {
	case len(chunk):
		return digits >= 12
	case 0:
		return len(chunk) >= 14 && Oddness(chunk) >= 45
	}
	return digits >= 6 || Oddness(chunk) >= 40
}

// ShortestRandom is the length from which a word can be told to be random
// with no help from its context.
const ShortestRandom = 24

// HasWordSegment tells a path from base64.
func HasWordSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if lex.Count(segment, lex.IsLower) >= 3 && !lex.ContainsAny(segment, lex.IsUpper) && Oddness(segment) < 35 {
			return true
		}
	}
	return false
}

func IsUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[23] == '-' && lex.ConsistsOf(text, func(c byte) bool { return lex.IsHex(c) || c == '-' })
}

// IsCommitID reports whether a word could be a commit's id, whole or abbreviated.
func IsCommitID(word string) bool {
	return (len(word) >= 7 && len(word) <= 12 || len(word) == 40 || len(word) == 64) && lex.ConsistsOf(word, lex.IsHex)
}

// AnnouncesID reports whether a label or a phrase says that a checksum or an id follows.
func AnnouncesID(label string) bool {
	const signs = "md5 sum sha hash etag digest trace span request session uuid guid fingerprint commit"
	return lex.ContainsPart(strings.ToLower(label), signs) || IsIDName(lex.WordBefore(label, len(label)))
}

// IsIDName recognises traceId and user_ids.
func IsIDName(name string) bool {
	_, last := CutLastWord(name)
	return last == "id" || last == "ids"
}

// IsRandom leaves hexadecimal alone, since commit ids, checksums and UUIDs are
// written in it, and upper case too, for ULIDs.
func IsRandom(word string) bool {
	longest := LongestChunk(word)
	if !lex.ContainsAny(longest, lex.IsLower) || strings.Contains(word, "abcdefg") {
		return false
	}
	if !lex.ContainsAny(longest, lex.IsUpper) {
		return len(longest) >= 32 && lex.ContainsAny(longest, lex.IsDigit) && 4*lex.Count(longest, lex.IsHex) < 3*len(longest) && Oddness(longest) >= 50
	}
	isHex := lex.ConsistsOf(longest, func(c byte) bool { return lex.IsHex(c) || c == 'x' })
	if isHex || 4*lex.Count(word, lex.IsUpper) < lex.Count(word, lex.IsLetter) && lex.Count(word, lex.IsDigit) < 3 {
		return false // hexadecimal, or camel case in a language other than English
	}
	if len(word) == 40 && strings.ContainsAny(word, "/+") && lex.ConsistsOf(word, lex.IsBase64Digit) {
		return Oddness(word) >= 35 // the shape of an AWS secret key
	}
	return Oddness(word) >= 46 && Oddness(longest) >= 46
}

// IsBase64Key recognises base64 that has a word between two slashes by chance.
func IsBase64Key(word string) bool {
	return lex.ConsistsOf(word, lex.IsBase64Digit) && 3*lex.Count(word, lex.IsUpper) > len(word) && Oddness(word) >= 55
}

// LongestChunk returns the longest run of letters and digits in word.
func LongestChunk(word string) string {
	longest, start := "", 0
	for i := range len(word) {
		if !lex.IsAlnum(word[i]) {
			start = i + 1
		} else if i-start >= len(longest) {
			longest = word[start : i+1]
		}
	}
	return longest
}

// IsRandomish reports whether a word stands out enough to be a secret that no
// linking word announces.
func IsRandomish(word string) bool {
	if len(word) >= 8 && lex.ContainsAny(word, lex.IsDigit) && lex.ContainsAny(word, lex.IsUpper) && strings.ContainsAny(word, "!@$%^&") {
		return LooksLikePassword(word) && !strings.ContainsAny(word, "./")
	}
	return len(word) >= 20 && !IsUUID(word) && IsOpaque(word) && lex.ConsistsOf(word, lex.IsKeyByte) && Oddness(word) >= 40
}
