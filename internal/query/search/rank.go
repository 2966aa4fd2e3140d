package search

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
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
	key     int64
	score   float64
	commits []string
}

// A match is one document's tally.
type match struct {
	*candidate // nil unless the document matches, and is within the scope
	telling    int
	length     float64
	weight     float64 // of its kind
	sum        float64
}

// rank returns the steps within the scope that match, best first. The score is BM25, worked
// out here because the terms have weights, which that of FTS5 does not allow.
func rank(tx *sql.Tx, terms []term, within scope) (ranked []*candidate, err error) {
	var documents, length float64
	var last int
	err = tx.QueryRow("SELECT total(documents), total(length), (SELECT coalesce(max(id), 0) FROM documents) FROM notes").Scan(&documents, &length, &last)
	if err != nil {
		return nil, err
	}
	matches, postings, need := make([]match, last+1), make([][]posting, len(terms)), needed(terms)
	var matching []int64
	for i, t := range terms {
		if postings[i], err = occurrences(tx, t, last); err != nil {
			return nil, err
		}
		for _, p := range postings[i] {
			if t.telling() {
				if matches[p.id].telling++; matches[p.id].telling == need {
					matching = append(matching, int64(p.id))
				}
			}
		}
	}
	if ranked, err = describe(tx, matching, matches, within); err != nil {
		return nil, err
	}
	for i, t := range terms {
		having := float64(len(postings[i]))
		weight := t.weight() * math.Log(1+(documents-having+0.5)/(having+0.5))
		for _, p := range postings[i] {
			m := &matches[p.id]
			m.sum += weight * p.count * (saturation + 1) / (p.count + saturation*(1-lengthEffect+lengthEffect*(m.length*documents/length)))
		}
	}
	for _, m := range matches {
		if m.candidate != nil {
			m.score = max(m.score, m.sum*m.weight*math.Sqrt(float64(m.telling)))
		}
	}
	slices.SortFunc(ranked, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(uint64(a.key), uint64(b.key)))
	})
	if noise := slices.IndexFunc(ranked, func(c *candidate) bool { return c.score < weakest*ranked[0].score }); noise > 0 && countTelling(terms) > need {
		return ranked[:noise], nil
	}
	return ranked, nil
}

// describe fills in the matches of those documents that are within the scope, and returns their steps.
func describe(tx *sql.Tx, ids []int64, matches []match, within scope) (steps []*candidate, err error) {
	const query = `SELECT d.id, key, commit_id, kind, agent, time, d.length FROM documents d JOIN notes ON notes.id = note
		WHERE d.id IN (SELECT value FROM json_each(?))`
	var id, key, millis, length int64
	var commit, kind, agent string
	byKey := map[int64]*candidate{}
	err = each(tx, query, []any{list(ids)}, []any{&id, &key, &commit, &kind, &agent, &millis, &length}, func() {
		if !within.has(commit, Kind(kind), agent, time.UnixMilli(millis)) {
			return
		}
		if byKey[key] == nil {
			byKey[key] = &candidate{key: key}
			steps = append(steps, byKey[key])
		}
		m := &matches[id]
		m.candidate, m.length, m.weight = byKey[key], float64(length), Kind(kind).weight()
		m.commits = append(m.commits, commit)
	})
	return steps, err
}

// A posting says how often a document has a term.
type posting struct {
	id    int
	count float64
}

// occurrences returns a term's postings, for the ids up to last. A longer word that
// starts with the term counts for less.
func occurrences(tx *sql.Tx, t term, last int) (postings []posting, err error) {
	// A row for each document would cost several times as much as one list.
	query := "SELECT 1.0, group_concat(doc, ' ') FROM occurrences WHERE term = ?1"
	if t.prefix {
		query += fmt.Sprintf(" UNION ALL SELECT %v, group_concat(doc, ' ') FROM occurrences WHERE term > ?1 AND term < ?1 || char(%d)", prefixWeight, unicode.MaxRune)
	}
	counts := make([]float64, last+1)
	var weight float64
	var ids sql.NullString
	err = each(tx, query, []any{t.stem}, []any{&weight, &ids}, func() {
		for digits := range strings.FieldsSeq(ids.String) {
			if id, _ := strconv.Atoi(digits); id > 0 && id <= last {
				counts[id] += weight
			}
		}
	})
	for id, count := range counts {
		if count > 0 {
			postings = append(postings, posting{id, count})
		}
	}
	return postings, err
}
