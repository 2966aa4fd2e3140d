package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxTerms = 400 // of a pasted text, the distinct words that count
	// minPrefix is the length from which a typed word also finds those that start with it.
	minPrefix    = 4
	prefixWeight = 0.4
	// enough is the number of telling words that a long text and a step must share.
	enough = 4
)

// A role is what a word does in a query. Paths, numbers and values differ from one
// report of an error to the next: they improve a match, but neither make nor prevent one.
type role int

const (
	incidental role = iota // a path, a number, a filler or a part of a word
	value                  // in quotes, or the end of "KeyError: price"
	ordinary
	errorName // such as KeyError
)

// A term is a word of the query.
type term struct {
	stem   string
	role   role
	prefix bool
}

func (t term) telling() bool { return t.role >= ordinary }

func (t term) weight() float64 {
	return [...]float64{incidental: 0.2, value: 0.8, ordinary: 1, errorName: 2}[t.role]
}

func (t term) matches(stem string) bool {
	return stem == t.stem || t.prefix && strings.HasPrefix(stem, t.stem)
}

// parseTerms returns the distinct words of a query. Of a very long one it takes
// the start and the end, where errors say most.
func parseTerms(text string) []term {
	terms := collectTerms(text, roleOf)
	if countTelling(terms) == 0 {
		terms = collectTerms(text, func(field, word) role { return ordinary })
	}
	typed := countTelling(terms) <= enough
	for i, t := range terms {
		terms[i].prefix = typed && t.telling() && len(t.stem) >= minPrefix && !isNumber(t.stem)
	}
	return terms
}

// A field is a part of a text between spaces.
type field struct {
	text    string
	isValue bool // it ends the text, after a label
}

// collectTerms forgets the middle words as it goes, so that it needs little memory.
func collectTerms(text string, roleOf func(field, word) role) []term {
	var terms []term
	position := map[string]int{}
	for f := range fieldsOf(text) {
		for w := range words(f.text) {
			if len(terms) == 16*maxTerms {
				terms = withoutMiddle(terms)
				clear(position)
				for i, t := range terms {
					position[t.stem] = i
				}
			}
			if _, seen := position[w.stem]; !seen {
				position[w.stem], terms = len(terms), append(terms, term{stem: w.stem})
			}
			if t := &terms[position[w.stem]]; !w.part && t.role < ordinary {
				t.role = max(t.role, roleOf(f, w))
			}
		}
	}
	return withoutMiddle(terms)
}

func withoutMiddle(terms []term) []term {
	if len(terms) > maxTerms {
		return slices.Delete(terms, maxTerms/2, len(terms)-maxTerms/2)
	}
	return terms
}

func fieldsOf(text string) iter.Seq[field] {
	return func(yield func(field) bool) {
		var previous, current string
		for next := range strings.FieldsSeq(text) {
			if !yield(field{text: current}) {
				return
			}
			previous, current = current, next
		}
		yield(field{current, takesValue(previous)})
	}
}

// roleOf judges a word by the field that it is in.
func roleOf(f field, w word) role {
	const reach = 200 // bytes; keeps a text without spaces linear
	before, after := f.text[max(w.start-reach, 0):w.start], f.text[w.end:min(w.end+reach, len(f.text))]
	_, line, _ := strings.Cut(after, ":")
	switch {
	case isUnspaced(w.stem):
		return ordinary
	case strings.ContainsAny(before+after, `/\`) || line != "" && isNumber(line[:1]) || isNumber(w.stem) || isFiller(w.stem):
		return incidental
	case isErrorName(w.stem):
		return errorName
	case strings.ContainsAny(before, "'\"`") && strings.ContainsAny(after, "'\"`"), f.isValue:
		return value
	}
	return ordinary
}

// takesValue tells "undefined:" from a label that says nothing without what follows it.
func takesValue(field string) bool {
	label, found := strings.CutSuffix(strings.ToLower(field), ":")
	return found && !slices.Contains([]string{"error", "exception", "failed", "fatal", "panic", "warning"}, label) && !strings.ContainsAny(label, `/\:`)
}

func isErrorName(stem string) bool {
	return slices.ContainsFunc([]string{"error", "exception"}, func(end string) bool { return stem != end && strings.HasSuffix(stem, end) })
}

func isUnspaced(stem string) bool {
	first, _ := utf8.DecodeRuneInString(stem)
	return classOf(first) == unspaced
}

func isFiller(stem string) bool {
	const stems = " a an and are as at be by did do doe for from how i in is it no not of on or that the thi to was we what when wher why with "
	return strings.Contains(stems, " "+stem+" ")
}

// isNumber reports whether a word is a number, a quantity such as 30ms, or a hexadecimal id.
func isNumber(text string) bool {
	const shortestID = 6
	return unicode.IsDigit(rune(text[0])) ||
		len(text) >= shortestID && strings.Trim(text, "0123456789abcdef") == "" && strings.ContainsAny(text, "0123456789")
}

func countTelling(terms []term) int {
	count := 0
	for _, t := range terms {
		if t.telling() {
			count++
		}
	}
	return count
}

// needed returns how many of the telling words a step must have: more than half.
// Every second pair of Chinese characters straddles two words, and is not expected.
func needed(terms []term) int {
	pairs := 0
	for _, t := range terms {
		if t.telling() && isUnspaced(t.stem) && utf8.RuneCountInString(t.stem) == 2 {
			pairs++
		}
	}
	return min((countTelling(terms)-max(pairs-1, 0)/2)/2+1, enough)
}
