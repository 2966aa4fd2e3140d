package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Reasons explains many lines of a file, a request at a time.
type Reasons struct {
	Path        string
	Requests    []*RequestLines // in the order of their first lines
	Lines       int
	Unexplained []Span
}

// RequestLines is the lines that one request wrote.
type RequestLines struct {
	Spans   []Span
	Commits []*Commit
	Source  BlameLine // a line of the call that wrote the most
	Story
}

// A Span is the lines From to To. Its JSON form is public.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func extend(spans []Span, line int) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].To == line-1 {
		spans[last].To = line
		return spans
	}
	return append(spans, Span{line, line})
}

// Reasons explains a range of lines, or the whole file if at has no line.
func (q *Query) Reasons(ctx context.Context, at Position) (*Reasons, error) {
	options := BlameOptions{Path: at.Path, Revision: at.Revision, Contents: at.Contents}
	if at.Line != 0 || at.End != 0 {
		if at.Line < 1 || at.End < at.Line {
			return nil, hint.Wrap(fmt.Errorf("lines out of range: %d-%d", at.Line, at.End), "lines count from 1, and the lower comes first")
		}
		options.Ranges = []string{fmt.Sprintf("%d,%d", at.Line, at.End)}
	}
	blame, err := q.Blame(ctx, options)
	if err != nil {
		return nil, err
	}
	return q.reasonsFor(ctx, blame)
}

func (q *Query) reasonsFor(ctx context.Context, blame *Blame) (*Reasons, error) {
	g, err := q.newGrouping(ctx, blame)
	if err != nil {
		return nil, err
	}
	reasons := &Reasons{Path: blame.Path, Lines: len(blame.Lines)}
	groups, counts, most := map[callName]*RequestLines{}, map[callName]int{}, map[*RequestLines]int{}
	for _, line := range blame.Lines {
		show := g.shows[line.Written.Commit.ID]
		if show == nil || !line.Origin.Credited() || line.Older {
			reasons.Unexplained = extend(reasons.Unexplained, line.Number)
			continue
		}
		name, call := g.requestOf(line), callName{line.Session, line.Call}
		if groups[name] == nil {
			groups[name] = &RequestLines{}
			reasons.Requests = append(reasons.Requests, groups[name])
		}
		group := groups[name]
		if group.Spans = extend(group.Spans, line.Number); !slices.Contains(group.Commits, show.Commits[0]) {
			group.Commits = append(group.Commits, show.Commits[0])
		}
		if counts[call]++; counts[call] > most[group] && (group.Source.Call != line.Call || len(line.Text) > len(group.Source.Text)) {
			group.Source = line
		}
		most[group] = max(most[group], counts[call])
	}
	for _, group := range reasons.Requests {
		group.Story = tell(g.shows[group.Source.Written.Commit.ID], group.Source)
	}
	return reasons, nil
}

// NothingExplained returns the negative answer for lines of which no request wrote any.
func (r *Reasons) NothingExplained() error {
	if len(r.Requests) > 0 {
		return nil
	}
	return hint.Negative(hint.Wrap(fmt.Errorf("no session accounts for these lines of %s", r.Path), "ctx why FILE:LINE follows one line back through later changes"))
}

type grouping struct {
	shows         map[string]*Show
	conversations map[callName]*intent.Conversation // by session and commit
}

func (q *Query) newGrouping(ctx context.Context, blame *Blame) (grouping, error) {
	g := grouping{map[string]*Show{}, map[callName]*intent.Conversation{}}
	commits, err := q.Commits(ctx, idsOf(slices.DeleteFunc(blame.Commits(), func(c *Commit) bool { return !c.ClaimsLines() })))
	for _, commit := range commits {
		if show := commit.Show(); len(show.Transcripts) > 0 {
			g.shows[commit.ID] = show
		}
	}
	return g, err
}

// requestOf names a line's request by its prompt, which is the same in every note that has it.
func (g grouping) requestOf(line BlameLine) callName {
	commit := g.shows[line.Written.Commit.ID].Commits[0]
	key := callName{line.Session, commit.ID}
	if g.conversations[key] == nil {
		session, _ := commit.Session(line.Source)
		g.conversations[key] = intent.Read(session.Steps)
	}
	conversation, prompt := g.conversations[key], ""
	if call := conversation.Find(line.Call); call >= 0 {
		prompt = conversation.Steps[conversation.Behind(call).Start].ID
	}
	return callName{line.Session, cmp.Or(prompt, commit.ID)}
}
