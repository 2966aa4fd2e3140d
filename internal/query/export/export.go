// Package export gives ctx's attribution in other tools' formats. It exports
// paths, line numbers and ids, and never a prompt or a step.
package export

import (
	"slices"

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

// GitAI returns a commit's note in Git AI's format, and the paths that the format
// cannot name. That format has one kind of credit, so only agent lines get it.
func GitAI(commit *query.Commit) (log gitai.Log, skipped []string) {
	log.Commit = commit.ID
	for _, file := range commit.Files {
		entries := slices.DeleteFunc(creditedLines(file), func(e gitai.Entry) bool { return e.Origin != provenance.Agent })
		switch {
		case len(entries) == 0:
		case gitai.CanName(file.Path):
			log.Files = append(log.Files, gitai.File{Path: file.Path, Entries: entries})
		default:
			skipped = append(skipped, file.Path)
		}
	}
	return log, skipped
}
