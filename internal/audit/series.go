package audit

import (
	"cmp"
	"math"
	"slices"
)

// A series counts something by session and by day. A nil one is empty.
type series struct {
	total   int64
	points  []point          // in the order of their sessions
	details map[detail]int64 // for evidence; not every series has them
}

type point struct {
	session    int // an index into the tally's sessions
	day, count int64
}

// A detail is one answer to "which?", such as the target "go test".
type detail struct{ aspect, value string }

// The aspects.
const (
	byTarget = "target" // followed by a cause, only the targets of that cause
	byCause  = "cause"
)

func (s *series) add(p point) {
	s.total += p.count
	if last := len(s.points) - 1; last >= 0 && s.points[last].session == p.session && s.points[last].day == p.day {
		s.points[last].count += p.count
	} else if p.count != 0 {
		s.points = append(s.points, p)
	}
}

func (s *series) note(aspect, value string, count int64) {
	if value == "" {
		return
	}
	if s.details == nil {
		s.details = map[detail]int64{}
	}
	s.details[detail{aspect, value}] += count
}

func (s *series) sum() int64 {
	if s == nil {
		return 0
	}
	return s.total
}

// A period is the days from its first up to, but not including, its end.
type period struct{ first, end int64 }

var always = period{0, math.MaxInt64}

func (s *series) bySession(p period) map[int]int64 {
	counts := map[int]int64{}
	if s == nil {
		return counts
	}
	for _, point := range s.points {
		if p.first <= point.day && point.day < p.end {
			counts[point.session] += point.count
		}
	}
	return counts
}

// A Count is how often one value occurred.
type Count struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// commonest returns the values of an aspect that occurred most.
func (s *series) commonest(aspect string) []Count {
	const enough = 3
	var counts []Count
	for d, count := range s.details {
		if d.aspect == aspect {
			counts = append(counts, Count{d.value, count})
		}
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value)) })
	return first(enough, counts)
}

// largestFirst orders a map's keys by their counts, and then by tie.
func largestFirst[Key comparable](counts map[Key]int64, tie func(a, b Key) int) []Key {
	type counted struct {
		key   Key
		count int64
	}
	entries := make([]counted, 0, len(counts))
	for key, count := range counts {
		entries = append(entries, counted{key, count})
	}
	slices.SortFunc(entries, func(a, b counted) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return tie(a.key, b.key)
	})
	keys := make([]Key, len(entries))
	for i, e := range entries {
		keys[i] = e.key
	}
	return keys
}

// entry returns a map's value for a key, which it adds if need be.
func entry[Key comparable, Value any](values map[Key]*Value, key Key) *Value {
	value := values[key]
	if value == nil {
		value = new(Value)
		values[key] = value
	}
	return value
}
