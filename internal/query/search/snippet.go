package search

import (
	"strings"
	"unicode/utf8"
)

const (
	snippetBytes = 240
	leadBytes    = 40 // before the first word that matches
	cutMark      = "..."
)

// A Snippet is the part of a step's text that matches best, on one line.
type Snippet []Span

// A Span is a piece of a snippet.
type Span struct {
	Text  string
	Match bool // it is a word of the query
}

// String returns the snippet's text.
func (s Snippet) String() string {
	var text strings.Builder
	for _, span := range s {
		text.WriteString(span.Text)
	}
	return text.String()
}

// A mark is where a text has a term.
type mark struct{ start, end, term int }

// marksIn returns the marks in order. They may overlap.
func marksIn(text string, terms []term) []mark {
	var marks []mark
	for w := range words(text) {
		for i, t := range terms {
			if t.matches(w.stem) && (t.telling() || !w.part && !isFiller(t.stem)) {
				marks = append(marks, mark{w.start, w.end, i})
				break
			}
		}
	}
	return marks
}

// densest returns the start of the stretch that has most of the terms.
func densest(marks []mark, terms []term) int {
	counts := make([]int, len(terms))
	best, most, weight, first := 0, 0.0, 0.0, 0
	for _, m := range marks {
		if counts[m.term]++; counts[m.term] == 1 {
			weight += terms[m.term].weight()
		}
		for ; m.start-marks[first].start > snippetBytes-2*leadBytes; first++ {
			if counts[marks[first].term]--; counts[marks[first].term] == 0 {
				weight -= terms[marks[first].term].weight()
			}
		}
		if weight > most {
			best, most = marks[first].start, weight
		}
	}
	return best
}

// boundary moves an offset on to the start of a word, or else of a character.
func boundary(text string, at int) int {
	const reach = 16
	if at <= 0 || at >= len(text) {
		return min(max(at, 0), len(text))
	}
	if space := strings.IndexByte(text[at:min(at+reach, len(text))], ' '); space >= 0 {
		return at + space + 1
	}
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}

// newSnippet takes a text that is on one line.
func newSnippet(text string, marks []mark, terms []term) Snippet {
	at := boundary(text, densest(marks, terms)-leadBytes)
	end := boundary(text, at+snippetBytes)
	var snippet Snippet
	add := func(text string, match bool) {
		if last := len(snippet) - 1; last >= 0 && snippet[last].Match == match {
			snippet[last].Text += text
		} else if text != "" {
			snippet = append(snippet, Span{text, match})
		}
	}
	if at > 0 {
		add(cutMark, false)
	}
	for _, m := range marks {
		if m.end > at && m.end <= end {
			start := max(m.start, at)
			add(text[at:start], false)
			add(text[start:m.end], true)
			at = m.end
		}
	}
	if add(text[at:end], false); end < len(text) {
		add(cutMark, false)
	}
	return snippet
}

// adjacency returns the part of the query's neighbouring words that are neighbours
// in the text too.
func adjacency(marks []mark, terms []term) float64 {
	const gap = 8 // bytes: room for punctuation or a filler
	follows := map[int]bool{}
	for i := 1; i < len(marks); i++ {
		if marks[i].term > marks[i-1].term && marks[i].start-marks[i-1].end <= gap && terms[marks[i].term].telling() {
			follows[marks[i].term] = true
		}
	}
	return min(float64(len(follows))/float64(max(countTelling(terms)-1, 1)), 1)
}
