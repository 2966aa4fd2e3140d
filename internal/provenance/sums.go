package provenance

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"
)

// withSums adds sums to single responses, so that no response counts twice. Notes
// cut a session in different places, so one's sum can hold what another has singly,
// or in a sum of its own.
func withSums(singles, sums []Usage) []Usage {
	byModel, undated := map[string][]Usage{}, map[string]bool{}
	var all []Usage
	for _, u := range singles {
		if u.Time.IsZero() {
			all, undated[u.ID] = append(all, u), true
		} else {
			byModel[u.Model] = append(byModel[u.Model], u)
		}
	}
	for _, sum := range sums {
		// A sum has the id of its first response. A note without times has all of them singly.
		if !undated[sum.ID] {
			byModel[sum.Model] = append(byModel[sum.Model], sum)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		all = append(all, fullestCover(byModel[model])...)
	}
	slices.SortStableFunc(all, func(a, b Usage) int { return a.Time.Compare(b.Time) })
	return all
}

func (u Usage) end() time.Time {
	if u.Responses > 0 {
		return u.Until
	}
	return u.Time
}

// fullestCover returns, of one model's usage, the items that overlap nowhere and
// have the most tokens. Single responses do not overlap each other.
func fullestCover(items []Usage) []Usage {
	slices.SortStableFunc(items, func(a, b Usage) int { return cmp.Or(a.end().Compare(b.end()), a.Responses-b.Responses) })
	endedBy := func(t time.Time) int {
		return sort.Search(len(items), func(i int) bool { return !items[i].end().Before(t) })
	}
	// best[n] is the most that the first n items give, and before[i] is how many can go with item i.
	best, before := make([]int64, len(items)+1), make([]int, len(items))
	for i, item := range items {
		if before[i] = i; item.Responses > 0 {
			before[i] = min(i, endedBy(item.Time))
		}
		best[i+1] = max(best[i], best[before[i]]+max(item.Total(), 0))
	}
	var cover []Usage
	for n := len(items); n > 0; n-- {
		if item := items[n-1]; item.Responses == 0 || best[n] > best[n-1] {
			cover, n = append(cover, item), before[n-1]+1
		}
	}
	slices.Reverse(cover)
	covers := func(t time.Time) bool {
		i := sort.Search(len(cover), func(i int) bool { return !cover[i].end().Before(t) })
		return i < len(cover) && !cover[i].Time.After(t)
	}
	if len(cover) > 0 && slices.ContainsFunc(items, func(item Usage) bool { return !covers(item.Time) || !covers(item.end()) }) {
		cover[0].Understated = true
	}
	return cover
}
