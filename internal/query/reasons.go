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
	commits, err := q.Commits(ctx, idsOf(slices.DeleteFunc(blame.Commits(), func(c *Commit) bool { return !c.ClaimsLines() })))
	if err != nil {
		return nil, err
	}
	whole, shows := map[string]*Commit{}, map[string]*Show{} // blame's commits have only its lines
	for _, commit := range commits {
		whole[commit.ID], shows[commit.ID] = commit, commit.Show()
	}
	groups, unexplained := groupByRequest(blame, func(c *Commit) *Commit { return whole[c.ID] })
	reasons := &Reasons{Path: blame.Path, Lines: len(blame.Lines), Unexplained: unexplained}
	for _, group := range groups {
		r, counts, most := &RequestLines{}, map[string]int{}, 0
		for _, line := range group.lines {
			if r.Spans = extend(r.Spans, line.Number); !slices.Contains(r.Commits, whole[line.Written.Commit.ID]) {
				r.Commits = append(r.Commits, whole[line.Written.Commit.ID])
			}
			if counts[line.Call]++; counts[line.Call] > most && (r.Source.Call != line.Call || len(line.Text) > len(r.Source.Text)) {
				r.Source = line
			}
			most = max(most, counts[line.Call])
		}
		r.Story = tell(shows[r.Source.Written.Commit.ID], r.Source)
		reasons.Requests = append(reasons.Requests, r)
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

// A requestGroup is named by its session and its prompt, which are the same in every note that has it.
type requestGroup struct {
	name  string
	lines []BlameLine
}

// groupByRequest reads the sessions of each line's commit from the copy that notedAs returns, if any.
func groupByRequest(blame *Blame, notedAs func(*Commit) *Commit) (groups []*requestGroup, unexplained []Span) {
	byName, conversations := map[string]*requestGroup{}, map[callName]*intent.Conversation{}
	for _, line := range blame.Lines {
		commit := notedAs(line.Written.Commit)
		if commit == nil || !line.Origin.Credited() || line.Older || len(commit.Sessions()) == 0 {
			unexplained = extend(unexplained, line.Number)
			continue
		}
		key := callName{line.Session, commit.ID}
		if conversations[key] == nil {
			session, _ := commit.Session(line.Source)
			conversations[key] = intent.Read(session.Steps)
		}
		conversation, prompt := conversations[key], ""
		if call := conversation.Find(line.Call); call >= 0 {
			prompt = conversation.Steps[conversation.Behind(call).Start].ID
		}
		name := line.Session + "/" + cmp.Or(prompt, commit.ID)
		if byName[name] == nil {
			byName[name] = &requestGroup{name: name}
			groups = append(groups, byName[name])
		}
		byName[name].lines = append(byName[name].lines, line)
	}
	return groups, unexplained
}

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
	groups, _ := groupByRequest(blame, func(c *Commit) *Commit { return c })
	groups = slices.DeleteFunc(groups, func(g *requestGroup) bool { return !wanted(g.name, g.lines[0]) })
	slices.SortStableFunc(groups, func(a, b *requestGroup) int { return len(b.lines) - len(a.lines) })
	var found []Recollection
	for _, group := range groups[:min(len(groups), most)] {
		line := group.lines[0]
		if story := tell(line.Written.Commit.Show(), line); story.Task != "" {
			found = append(found, Recollection{group.name, line, story})
		}
	}
	return found, nil
}
