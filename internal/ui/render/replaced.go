package render

import (
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Replaced writes the requests behind the lines that a commit removed or changed.
func (p Page) Replaced(replaced *query.Replaced) {
	p.commitField("Commit", replaced.Commit)
	for _, file := range replaced.Files {
		which := wording.Count(file.Lines, "line") + " removed or changed"
		if file.Beside {
			which = "the lines beside those that it adds"
		}
		p.heading(fitPath(file.Path, p.width()/2), which)
		for _, request := range file.Requests {
			p.field("Lines", terminal.Cyan, spans(request.Spans)+", by "+agentAndModels(request.Source.Agent, request.Source.Model))
			p.reason(request.Story, request.Reason)
			p.commitField("Written", request.Source.Written.Commit)
		}
		if len(file.Unexplained) > 0 {
			p.field("Lines", terminal.Dim, spans(file.Unexplained)+": unexplained")
		}
	}
	if replaced.More > 0 {
		p.more("", replaced.More, "file")
	}
}
