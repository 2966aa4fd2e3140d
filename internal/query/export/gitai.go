package export

import (
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/gitai"
)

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
