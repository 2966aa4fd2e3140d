package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Terms weighs the stems of the words that say what a text is about.
type Terms map[string]float64

// TermsOf returns the terms of a text, each of weight 1.
func TermsOf(text string) Terms { return Terms{}.Add(text, 1) }

// Add gives the terms of a text at least this weight.
func (t Terms) Add(text string, weight float64) Terms {
	for _, word := range Words(text[:runeStart(text, min(len(text), maxHead))]) {
		for _, term := range stems(word) {
			t[term] = max(t[term], weight)
		}
	}
	return t
}

// Shared sums the weights of the terms that other has too.
func (t Terms) Shared(other Terms) (sum float64) {
	for term := range other {
		sum += t[term]
	}
	return sum
}

// Words returns the runs of letters and digits in a text. A change of script ends one too.
func Words(text string) []string {
	var words []string
	start, was := 0, 0
	for i, r := range text + " " {
		script := 0
		switch {
		case r == '\'' || r == '’':
			script = was
		case isUnspaced(r):
			script = 2
		case isWordRune(r):
			script = 1
		}
		if script != was {
			if was != 0 {
				words = append(words, strings.TrimRight(strings.ReplaceAll(text[start:i], "’", "'"), "'"))
			}
			start, was = i, script
		}
	}
	return words
}

func stems(word string) (found []string) {
	if strings.ContainsFunc(word, isUnspaced) {
		return pairs(word)
	}
	start := 0
	for i := 1; i <= len(word); i++ {
		if i < len(word) && (!isLower(word[i-1]) || word[i] < 'A' || word[i] > 'Z') {
			continue
		}
		if part := strings.ToLower(word[start:i]); len(part) > 1 && !common().Has(part) && strings.ContainsFunc(part, unicode.IsLetter) {
			found = append(found, stem(part))
		}
		start = i
	}
	return found
}

func stem(word string) string {
	const length = 6
	for _, ending := range [...]string{"'s", "ing", "ed", "es", "s", "e"} {
		if short, found := strings.CutSuffix(word, ending); found && len(short) > 2 {
			word = short
			break
		}
	}
	return word[:runeStart(word, min(len(word), length))]
}

// pairs stands in for the words of Chinese and Japanese. Hiragana is mostly grammar,
// and a run of katakana is one word.
func pairs(run string) (found []string) {
	for part := range strings.FieldsFuncSeq(commonUnspaced().Replace(run), func(r rune) bool { return r == ' ' || unicode.Is(unicode.Hiragana, r) }) {
		letters := []rune(part)
		for i := 0; i+1 < len(letters); i++ {
			end := i + 2
			for isKatakana(letters[i]) && end < len(letters) && isKatakana(letters[end-1]) && isKatakana(letters[end]) {
				end++
			}
			found, i = append(found, string(letters[i:end])), end-2
		}
	}
	return found
}

func isKatakana(r rune) bool { return r == 'ー' || unicode.Is(unicode.Katakana, r) }

// A Lexicon is words and phrases in lower case.
type Lexicon struct {
	words    map[string]bool
	phrases  []string // with a space at each end
	unspaced []string
}

// NewLexicon reads, when first asked, a list with spaces between entries and "_" within them.
func NewLexicon(list string) func() Lexicon {
	return sync.OnceValue(func() Lexicon {
		l := Lexicon{words: map[string]bool{}}
		for entry := range strings.FieldsSeq(list) {
			switch {
			case strings.ContainsFunc(entry, isUnspaced):
				l.unspaced = append(l.unspaced, entry)
			case strings.Contains(entry, "_"):
				l.phrases = append(l.phrases, " "+strings.ReplaceAll(entry, "_", " ")+" ")
			default:
				l.words[entry] = true
			}
		}
		return l
	})
}

// Has reports whether a word is an entry.
func (l Lexicon) Has(word string) bool { return l.words[strings.ToLower(word)] }

// In reports whether a text has any of the entries.
func (l Lexicon) In(text string) bool {
	words := Words(strings.ToLower(text))
	spaced := " " + strings.Join(words, " ") + " "
	contains := func(entry string) bool { return strings.Contains(spaced, entry) }
	return slices.ContainsFunc(words, l.Has) || slices.ContainsFunc(l.phrases, contains) || slices.ContainsFunc(l.unspaced, contains)
}

// Without returns a text's words, less the entries.
func (l Lexicon) Without(text string) string {
	rest := " " + strings.Join(slices.DeleteFunc(Words(text), l.Has), " ") + " "
	for _, entry := range l.unspaced {
		rest = strings.ReplaceAll(rest, entry, " ")
	}
	return rest
}

// CutPrefix removes the longest entry that starts a text, and the punctuation after it.
func (l Lexicon) CutPrefix(text string) (rest string, found bool) {
	start := strings.ToLower(strings.ReplaceAll(text[:runeStart(text, min(len(text), 60))], "’", "'"))
	longest := ""
	try := func(entry string, needsEnd bool) {
		after, starts := strings.CutPrefix(start, entry)
		if starts && len(entry) > len(longest) && (!needsEnd || after == "" || strings.ContainsAny(after[:1], " ,.!:") && !strings.HasPrefix(after, ".g")) {
			longest = entry
		}
	}
	if first, _, _ := strings.Cut(start, " "); l.words[strings.TrimRight(first, ",.!:")] {
		try(strings.TrimRight(first, ",.!:"), true)
	}
	for _, phrase := range l.phrases {
		try(strings.TrimSpace(phrase), true)
	}
	for _, entry := range l.unspaced {
		try(entry, false)
	}
	if longest == "" {
		return text, false
	}
	letters := []rune(text[:runeStart(text, min(len(text), 4*len(longest)))])
	return strings.TrimLeft(text[len(string(letters[:min(len(letters), len([]rune(longest)))])):], " ,.!:—–、，。！："), true
}
