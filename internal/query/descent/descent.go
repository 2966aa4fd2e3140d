// Package descent follows lines forward through diffs, which is blame for all files
// at once. Each added line gets a number, and keeps it in every later version.
package descent

import "slices"

// A Version is one content of one file.
type Version struct{ Path, Blob string }

// A Diff is what a commit does to a file, without the text.
type Diff struct {
	New, Old Version
	Length   int // of the new version, in lines
	Added    []Added
	Removed  []int // indexes into the old version
}

// An Added is a run of new lines.
type Added struct {
	Index, Count int
	// From is the index of the old line of which this one is only a new layout, or -1.
	From int
}

// A History knows the lines of the versions that were added to it.
type History struct {
	versions map[Version][]run
	last     int
	// These are reused, since a long history has many versions of each file.
	lines, old []int
}

// A run is lines with consecutive numbers, or from before the history if first is 0.
type run struct{ first, count int }

// Add records a file's new version. Parents has its diff from each parent. The
// lines that it adds are numbered from first.
func (h *History) Add(file Diff, parents []Diff) (first int) {
	if h.versions == nil {
		h.versions = map[Version][]run{}
	}
	first = h.last + 1
	if file.New.Blob == file.Old.Blob {
		h.versions[file.New] = h.versions[file.Old]
		return first
	}
	h.lines = append(h.lines[:0], make([]int, file.Length)...)
	lines := h.lines
	for _, added := range file.Added {
		for i := range added.Count {
			h.last++
			lines[added.Index+i] = h.last
		}
	}
	for _, diff := range slices.Backward(parents) { // as in git blame, the first parent wins
		h.old = h.appendLines(h.old[:0], diff.Old)
		inherit(lines, h.old, diff)
	}
	h.versions[file.New] = pack(lines)
	return first
}

// Lines returns the number of each line of a version, or 0 where it is older than
// the history. It is empty for a version that the history never made.
func (h *History) Lines(version Version) []int { return h.appendLines(nil, version) }

func (h *History) appendLines(lines []int, version Version) []int {
	for _, r := range h.versions[version] {
		for i := range r.count {
			lines = append(lines, r.first+i*min(r.first, 1))
		}
	}
	return lines
}

func pack(lines []int) (runs []run) {
	for _, line := range lines {
		if last := len(runs) - 1; last >= 0 && line == runs[last].first+runs[last].count*min(runs[last].first, 1) {
			runs[last].count++
		} else {
			runs = append(runs, run{line, 1})
		}
	}
	return runs
}

// inherit copies to lines the numbers of the old lines that a diff keeps or lays out anew.
func inherit(lines, old []int, diff Diff) {
	added, removed, next := diff.Added, diff.Removed, 0
	for i := range min(diff.Length, len(lines)) {
		var from int
		if len(added) > 0 && added[0].Index <= i {
			if from = added[0].From; i == added[0].Index+added[0].Count-1 {
				added = added[1:]
			}
		} else {
			for len(removed) > 0 && removed[0] == next {
				removed, next = removed[1:], next+1
			}
			from, next = next, next+1
		}
		if from >= 0 && from < len(old) && old[from] != 0 {
			lines[i] = old[from]
		}
	}
}
