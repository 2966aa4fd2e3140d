package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/intent"
)

// A Recollection is the reason for some of the lines that are about to change.
type Recollection struct {
	Request string // the same wherever that request wrote
	Line    BlameLine
	Story
}

// Recall returns the requests behind spans of a file in the work tree, those with the
// most lines first. It reads only what blame does, since an agent is waiting.
func (q *Query) Recall(ctx context.Context, path string, spans []Span, wanted func(request string, line BlameLine) bool, most int) ([]Recollection, error) {
	options := BlameOptions{Path: path}
	for _, span := range spans {
		options.Ranges = append(options.Ranges, fmt.Sprintf("%d,%d", span.From, span.To))
	}
	blame, err := q.Blame(ctx, options)
	if err != nil {
		return nil, err
	}
	g := grouping{shows: map[string]*Show{}, conversations: map[callName]*intent.Conversation{}}
	var found []Recollection
	lines := map[string]int{}
	for _, line := range blame.Lines {
		commit := line.Written.Commit
		if !line.Origin.Credited() || line.Older || len(commit.Sessions()) == 0 {
			continue
		}
		if g.shows[commit.ID] == nil {
			g.shows[commit.ID] = commit.Show()
		}
		name := g.requestOf(line)
		request := name.session + "/" + name.call
		if lines[request]++; lines[request] == 1 && wanted(request, line) {
			found = append(found, Recollection{Request: request, Line: line})
		}
	}
	slices.SortStableFunc(found, func(a, b Recollection) int { return lines[b.Request] - lines[a.Request] })
	found = found[:min(len(found), most)]
	for i, r := range found {
		found[i].Story = tell(g.shows[r.Line.Written.Commit.ID], r.Line)
	}
	return slices.DeleteFunc(found, func(r Recollection) bool { return r.Task == "" }), nil
}
