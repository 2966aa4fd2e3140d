// Package export gives ctx's attribution in other tools' formats. It exports
// paths, line numbers and ids, and never a prompt or a step.
package export

import (
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/gitai"
)

// creditedLines groups a file's credited lines by call and origin, in the order
// of their first lines.
func creditedLines(file query.File) []gitai.Entry {
	var entries []gitai.Entry
	indexes := map[provenance.Source]int{}
	for _, line := range file.Added {
		if !line.Origin.Credited() {
			continue
		}
		line.Evidence = "" // no other format has it, and it would split ranges
		i, seen := indexes[line.Source]
		if !seen {
			i, indexes[line.Source] = len(entries), len(entries)
			entries = append(entries, gitai.Entry{Source: line.Source})
		}
		if ranges := entries[i].Ranges; seen && ranges[len(ranges)-1].Last == line.Number-1 {
			ranges[len(ranges)-1].Last++
		} else {
			entries[i].Ranges = append(ranges, gitai.Range{First: line.Number, Last: line.Number})
		}
	}
	return entries
}
