package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/system/wording"
)

// maxWord is the most bytes of a word that are kept. Longer ones are data, not language.
const maxWord = 48

// A word is a unit that is indexed, and the bytes of the text that it stands for.
type word struct {
	stem       string
	start, end int
	part       bool // of a longer word: "config" in parseConfig, or one of several Chinese characters
}

type class int

const (
	separator class = iota
	spaced          // of a script that puts spaces between words
	unspaced        // of one that does not, or a symbol such as an emoji
)

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return spaced
		}
	case r == utf8.RuneError || unicode.Is(unicode.Variation_Selector, r):
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.So):
		return unspaced
	case unicode.In(r, unicode.L, unicode.N, unicode.M):
		return spaced
	}
	return separator
}

// words splits text. Where a script has no spaces, each pair of characters is a word.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var found []word
		start, current := 0, separator
		flush := func(end int) bool {
			switch found = found[:0]; current {
			case spaced:
				found = appendName(found, text, start, end)
			case unspaced:
				return yieldPairs(text, start, end, yield)
			}
			for _, w := range found {
				if !yield(w) {
					return false
				}
			}
			return true
		}
		for i, r := range text {
			if next := classOf(r); next != current {
				if !flush(i) {
					return
				}
				start, current = i, next
			}
		}
		flush(len(text))
	}
}

// appendName adds a word, and then its parts if it is in camel case.
func appendName(found []word, text string, start, end int) []word {
	found = append(found, word{stem(text[start:end]), start, end, false})
	if end-start > maxWord {
		return found
	}
	upper := func(i int) bool { return 'A' <= text[i] && text[i] <= 'Z' }
	lower := func(i int) bool { return i < end && 'a' <= text[i] && text[i] <= 'z' }
	from := start
	for i := start + 1; i < end; i++ {
		if upper(i) && (lower(i-1) || upper(i-1) && lower(i+1)) {
			found, from = append(found, word{stem(text[from:i]), from, i, true}), i
		}
	}
	if from > start {
		found = append(found, word{stem(text[from:end]), from, end, true})
	}
	return found
}

// yieldPairs holds nothing, since a run without spaces may be as long as the text.
func yieldPairs(text string, start, end int, yield func(word) bool) bool {
	for previous, i := start, start; i < end; {
		_, size := utf8.DecodeRuneInString(text[i:])
		if i > start && !yield(word{text[previous : i+size], previous, i + size, false}) || !yield(word{text[i : i+size], i, i + size, size < end-start}) {
			return false
		}
		previous, i = i, i+size
	}
	return true
}

// stem folds case and the commonest English endings, so that cache, caches, cached
// and caching are one word.
func stem(text string) string {
	const shortest = 3
	text = strings.ToLower(wording.Clip(text, maxWord, ""))
	cut := func(ending, with string) bool {
		rest, found := strings.CutSuffix(text, ending)
		if found = found && len(rest) >= shortest; found {
			text = rest + with
		}
		return found
	}
	if cut("ies", "y") || cut("ied", "y") {
		return text
	}
	if !strings.HasSuffix(text, "ss") && !strings.HasSuffix(text, "us") {
		cut("s", "")
	}
	if !cut("ing", "") && !cut("ed", "") {
		cut("e", "")
	} else if n := len(text); n > shortest && text[n-1] == text[n-2] && strings.IndexByte("bgmnpt", text[n-1]) >= 0 {
		text = text[:n-1] // skipped, running
	}
	return text
}
