package render

import (
	"github.com/git-ctx/ctx/internal/agent/generic"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Markdown writes transcripts in the step form, which ctx attach reads and
// look-up finds in .ctx/transcripts.
func (p Page) Markdown(show *query.Show) {
	var head generic.Transcript
	for _, commit := range show.Commits {
		head.Commits, head.Time = append(head.Commits, commit.ID), commit.Author.When
	}
	for i, transcript := range show.Transcripts {
		if i > 0 {
			p.line()
		}
		head.Session, head.Task = transcript.Session, transcript.Task
		out := &terminal.Escaper{Out: p.Out}
		_, _ = generic.WriteMarkdown(out, head), out.Close() // Out keeps its errors
	}
}
