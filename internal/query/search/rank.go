package search

import (
	"cmp"
	"math"
	"slices"
)

// The usual constants of BM25, but that length counts for less: a long error or
// prompt is seldom a worse one.
const (
	saturation   = 1.2
	lengthEffect = 0.5
)

// weakest is the part of the best score below which a match is noise.
const weakest = 0.2

// A candidate is a step that matches, with all the commits whose notes have it.
type candidate struct {
	key     uint64
	score   float64
	commits []string
}

// A match is one document's tally.
type match struct {
	score   float64
	telling int
}

// rank returns the matching steps, best first.
func rank(segments []*segment, terms []term, kinds []Kind) []*candidate {
	byKey, need := map[uint64]*candidate{}, needed(terms)
	var ranked []*candidate
	for i, matches := range score(segments, terms) {
		s := segments[i]
		for document, m := range matches {
			kind := Kinds[s.Kinds[document]]
			if m.telling < need || len(kinds) > 0 && !slices.Contains(kinds, kind) {
				continue
			}
			c := byKey[s.Keys[document]]
			if c == nil {
				c = &candidate{key: s.Keys[document]}
				byKey[c.key], ranked = c, append(ranked, c)
			}
			c.score = max(c.score, m.score*kind.weight()*math.Sqrt(float64(m.telling)))
			c.commits = append(c.commits, s.Notes[s.NoteOf[document]].Commit)
		}
	}
	slices.SortFunc(ranked, func(a, b *candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.key, b.key)) })
	if noise := slices.IndexFunc(ranked, func(c *candidate) bool { return c.score < weakest*ranked[0].score }); noise > 0 && countTelling(terms) > need {
		return ranked[:noise]
	}
	return ranked
}

// score returns the BM25 score of each document of each segment.
func score(segments []*segment, terms []term) [][]match {
	matches := make([][]match, len(segments))
	var documents, length float64
	for i, s := range segments {
		matches[i] = make([]match, len(s.Keys))
		for _, n := range s.Lengths {
			documents, length = documents+1, length+float64(n)
		}
	}
	found := make([]map[int]float64, len(segments))
	for _, t := range terms {
		having := 0.0
		for i, s := range segments {
			found[i] = s.occurrences(t)
			having += float64(len(found[i]))
		}
		weight := t.weight() * math.Log(1+(documents-having+0.5)/(having+0.5))
		for i, s := range segments {
			for document, count := range found[i] {
				relativeLength := float64(s.Lengths[document]) * documents / length
				m := &matches[i][document]
				m.score += weight * count * (saturation + 1) / (count + saturation*(1-lengthEffect+lengthEffect*relativeLength))
				if t.telling() {
					m.telling++
				}
			}
		}
	}
	return matches
}
