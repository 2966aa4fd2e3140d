package search

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxTerms = 400 // of a pasted text, the distinct words that count
	// minPrefix is the length from which a typed word also finds those that start with it.
	minPrefix = 4
	// enough is the number of telling words that a long text and a step must share.
	enough = 4

	incidentalWeight = 0.25
	prefixWeight     = 0.4
)

// A term is a word of the query.
type term struct {
	stem string
	// telling is false for what differs from one report of an error to the next
	// (paths, numbers, ids and quoted values), for fillers and for parts of words.
	// Those improve a match, but neither make one nor prevent it.
	telling bool
	prefix  bool
}

func (t term) weight() float64 {
	if t.telling {
		return 1
	}
	return incidentalWeight
}

func (t term) matches(stem string) bool {
	return stem == t.stem || t.prefix && strings.HasPrefix(stem, t.stem)
}

// parseTerms returns the distinct words of a query. Of a very long one it takes
// the start and the end, where errors say most.
func parseTerms(text string) []term {
	var terms []term
	position := map[string]int{}
	for _, ignoreContext := range []bool{false, true} {
		for field := range strings.FieldsSeq(text) {
			for w := range words(field) {
				if _, seen := position[w.stem]; !seen {
					position[w.stem], terms = len(terms), append(terms, term{stem: w.stem})
				}
				if !w.part && (ignoreContext || !isIncidental(field, w)) {
					terms[position[w.stem]].telling = true
				}
			}
		}
		if countTelling(terms) > 0 {
			break
		}
	}
	if len(terms) > maxTerms {
		terms = slices.Delete(terms, maxTerms/2, len(terms)-maxTerms/2)
	}
	typed := countTelling(terms) <= enough
	for i, t := range terms {
		terms[i].prefix = typed && t.telling && len(t.stem) >= minPrefix && !isNumber(t.stem)
	}
	return terms
}

// isIncidental judges a word by the text, between spaces, that it is in.
func isIncidental(field string, w word) bool {
	const reach = 200 // bytes; keeps a text without spaces linear
	if classOf([]rune(w.stem)[0]) == unspaced {
		return false
	}
	before, after := field[max(w.start-reach, 0):w.start], field[w.end:min(w.end+reach, len(field))]
	_, line, _ := strings.Cut(after, ":")
	inPath := strings.ContainsAny(before, `/\`) || strings.ContainsAny(after, `/\`) || line != "" && isNumber(line[:1])
	quoted := strings.ContainsAny(before, "'\"`") && strings.ContainsAny(after, "'\"`")
	return inPath || quoted || isNumber(w.stem) || isFiller(w.stem)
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
		if t.telling {
			count++
		}
	}
	return count
}

// needed returns how many of the telling words a step must have: more than half.
func needed(terms []term) int { return min(countTelling(terms)/2+1, enough) }
