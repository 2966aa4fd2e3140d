package brief

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// A gatherer reads commits, oldest first.
type gatherer struct {
	left       query.Changes // what is still there
	wholeRange bool          // else only the requests that left something count
	items      []Item
	seen       map[[2]string]int // the index of an item, by its kind and text
	open       map[string][]Item // by session
	commands   []provenance.Step
	failures   map[string]Item // what to say of a command, by its id, if it turns out to be one
	report     Item
}

func gather(subject string, commits []*query.Commit, left query.Changes, wholeRange bool) *Brief {
	b := &Brief{Subject: subject, Commits: len(commits)}
	g := &gatherer{left: left, wholeRange: wholeRange, seen: map[[2]string]int{}, open: map[string][]Item{}, failures: map[string]Item{}}
	var sessions []string
	for _, commit := range commits {
		if commit.Note == nil && len(commit.Files) > 0 {
			b.Unnoted++
		}
		for _, transcript := range commit.Show().Transcripts {
			g.read(commit, transcript)
			sessions = append(slices.DeleteFunc(sessions, func(id string) bool { return id == transcript.Session.ID }), transcript.Session.ID)
		}
	}
	for _, id := range sessions {
		for _, item := range g.open[id] {
			g.add(item)
		}
	}
	g.addFailing()
	g.add(g.report)
	slices.SortStableFunc(g.items, func(a, b Item) int { return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind) })
	b.Items = g.items
	return b
}

func (g *gatherer) add(item Item) {
	key := [2]string{string(item.Kind), item.Text}
	if i, seen := g.seen[key]; seen {
		g.items[i].lines += item.lines
	} else if item.Text != "" {
		g.seen[key], g.items = len(g.items), append(g.items, item)
	}
}

func (g *gatherer) read(commit *query.Commit, t query.Transcript) {
	c, wrote := intent.Read(t.Session.Steps), query.Changes{}
	for _, file := range commit.Files {
		wrote.AddFile(file)
	}
	lasting := map[*intent.Request]int{}
	for _, work := range c.Work(g.left[t.Session.ID]) {
		lasting[work.Request] = 1 + work.Size()
	}
	add := func(kind Kind, text string, step, lines int) {
		g.add(newItem(kind, text, commit, t.Steps[step], lines))
	}
	last, all := -1, c.Work(wrote[t.Session.ID])
	if len(all) == 0 && g.wholeRange && len(c.Steps) > 0 { // the note was shared without its calls
		all = []intent.Work{c.Opening()}
		lasting[all[0].Request] = 1
	}
	for _, work := range all {
		r, lines := work.Request, lasting[work.Request]
		if lines == 0 {
			if g.wholeRange && work.Added > 0 {
				add(Dropped, work.Task(commit.Subject()), r.Start, work.Size())
			}
			continue
		}
		last = max(last, work.Last)
		goal := goalOf(work, commit)
		if r.Move() != intent.Chore {
			add(Goal, goal, r.Start, lines)
		}
		for e, n := r, 0; e != nil && n < intent.Reach; e, n = e.Follows(), n+1 {
			for _, rule := range e.Constraints() {
				if !strings.Contains(goal, rule) {
					add(Constraint, rule, e.Prompt, lines)
				}
			}
			for _, i := range e.Answers(e.End) {
				add(Constraint, strings.TrimPrefix(c.Question(i)+" → "+prose.Flowing(c.Steps[i].Text), " → "), i, lines)
			}
		}
	}
	for i, step := range t.Steps {
		counts := g.wholeRange || lasting[c.Behind(i)] > 0
		switch {
		case !counts:
		case step.Kind == provenance.Message:
			add(Dropped, intent.GivenUp(step.Text), i, 0)
		case step.Kind == provenance.Tasks && step.Thread == "":
			g.open[t.Session.ID] = nil
			for _, text := range c.At(i).Open() {
				g.open[t.Session.ID] = append(g.open[t.Session.ID], newItem(Open, text, commit, step, 0))
			}
		}
		// A later run clears a failure, whatever it was asked for.
		if call := step.Call; call != nil && call.Action == provenance.ActionCommand {
			if g.commands = append(g.commands, *step.Step); counts {
				g.failures[step.ID] = newItem(Failing, strings.TrimSuffix(call.Target+" → "+call.Output, " → "), commit, step, 0)
			}
		}
	}
	if last < 0 {
		return
	}
	if report := c.Report(last); report >= 0 && (g.report.Commit != commit.ID || t.Steps[report].Number > g.report.Step) {
		g.report = newItem(Report, intent.Substance(c.Steps[report].Text), commit, t.Steps[report], 0)
	}
}

// goalOf returns a short prompt whole, since its second sentence may matter as much as its first.
func goalOf(work intent.Work, commit *query.Commit) string {
	const short = 300 // bytes
	task, asked := work.Task(commit.Subject()), prose.Flowing(work.Request.Asked())
	if work.Request.Move() == intent.Direct && len(asked) <= short && len(asked) > len(task) && !strings.Contains(task, "→") {
		return asked
	}
	return task
}

// shortened fits an item's text in a line. The report, which tells where things stand, gets more room.
func shortened(item Item, longest int) string {
	const least = 120 // bytes
	text := item.Text
	if longest = max(longest, least); item.Kind == Report {
		longest += longest - least
		text = prose.Digest(text, longest)
	}
	return prose.Shorten(prose.Flowing(text), longest)
}

// addFailing adds the failures that no later run cleared.
func (g *gatherer) addFailing() {
	for _, run := range query.TestStateOf(g.commands).Failing {
		if item, counts := g.failures[run.ID]; counts {
			g.add(item)
		}
	}
}
