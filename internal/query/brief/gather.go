package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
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
	seen       map[[2]string]int // the index of an item, by its kind and what it says
	lasted     map[string]bool   // the requests that left something
	open       []openItem
	commands   []provenance.Step
	runs       map[string]Item // what to say of a command, by its id, if it turns out to have run tests
	report     Item
}

// An openItem is what an agent's task list still had to do.
type openItem struct {
	Item
	session  string
	outdated bool // the agent worked on without another look at its list, so a later commit makes it doubtful
}

// A source is one session's part of a commit.
type source struct {
	*intent.Conversation
	commit     *query.Commit
	transcript query.Transcript
}

func (s source) item(kind Kind, text string, step, weight int) Item {
	r := s.Behind(step)
	return Item{
		Kind: kind, Text: text, Commit: s.commit.ID, Step: s.transcript.Steps[step].Number,
		Command: fmt.Sprintf("ctx show %s --step %d", git.Short(s.commit.ID), s.transcript.Steps[step].Number),
		weight:  weight, request: s.transcript.Session.ID + " " + s.Steps[r.Start].ID,
	}
}

// gather reads the transcripts of some commits, one Show each.
func gather(subject string, shows []*query.Show, left query.Changes, wholeRange bool) *Brief {
	b := &Brief{Subject: subject, Commits: len(shows)}
	g := &gatherer{left: left, wholeRange: wholeRange, seen: map[[2]string]int{}, lasted: map[string]bool{}, runs: map[string]Item{}}
	for _, show := range shows {
		commit := show.Commits[0]
		if commit.Note == nil && len(commit.Files) > 0 {
			b.Unnoted++
		}
		for i, item := range g.open {
			g.open[i].minor = item.outdated
		}
		for _, transcript := range show.Transcripts {
			g.read(source{intent.Read(transcript.Session.Steps), commit, transcript})
		}
		g.finish(commit.Subject())
		if g.report.Commit == commit.ID {
			b.AfterReport = 0
		} else if g.report.Commit != "" && wholeRange && len(commit.Parents) < 2 {
			b.AfterReport++
		}
	}
	for _, item := range g.open {
		g.add(item.Item)
	}
	g.addTests()
	g.add(g.report)
	b.Items = slices.DeleteFunc(g.items, func(item Item) bool { return item.Kind == Dropped && item.weight > 0 && g.lasted[item.request] })
	markSmallWork(b.Items)
	slices.SortStableFunc(b.Items, func(a, b Item) int { return slices.Index(Kinds, a.Kind) - slices.Index(Kinds, b.Kind) })
	return b
}

// add says a thing once. A request that spans commits keeps its first words, whatever the agent made of it in each.
func (g *gatherer) add(item Item) {
	asked, _, _ := strings.Cut(item.Text, intent.Arrow)
	key := [2]string{string(item.Kind), item.Text}
	if item.Kind == Goal {
		key[1] = asked
	}
	if i, seen := g.seen[key]; seen && (g.items[i].request == item.request || g.items[i].Text == item.Text) {
		g.items[i].weight, g.items[i].minor = g.items[i].weight+item.weight, g.items[i].minor && item.minor
	} else if item.Text != "" {
		g.seen[key], g.items = len(g.items), append(g.items, item)
	}
}

// markSmallWork marks the requests that wrote a few lines, if others wrote far more.
func markSmallWork(items []Item) {
	const times = 25
	few, largest := intent.Work{Change: intent.Change{Added: 10}}.Size(), 0
	for _, item := range items {
		largest = max(largest, item.weight)
	}
	for i, item := range items {
		isWork := item.Kind == Goal || item.Kind == Dropped && item.weight > 0
		items[i].minor = item.minor || isWork && item.weight < min(few, largest/times)
	}
}

// finish strikes off the open items that a commit's subject, or a later goal, says again.
func (g *gatherer) finish(done string) {
	terms := prose.TermsOf(done)
	g.open = slices.DeleteFunc(g.open, func(item openItem) bool {
		own := prose.TermsOf(item.Text)
		return len(own) > 1 && 4*terms.Shared(own) >= 3*float64(len(own))
	})
}

func (g *gatherer) read(s source) {
	session, wrote := s.transcript.Session.ID, query.Changes{}
	for _, file := range s.commit.Files {
		wrote.AddFile(file)
	}
	lasting := map[*intent.Request]int{}
	for _, work := range s.Work(g.left[session]) {
		lasting[work.Request] = 1 + work.Size()
	}
	all := s.Work(wrote[session])
	if len(all) == 0 && g.wholeRange && len(s.Steps) > 0 { // the note was shared without its calls
		all = []intent.Work{s.Opening()}
		lasting[all[0].Request] = 1
	}
	for _, work := range all {
		if r := work.Request; lasting[r] > 0 {
			g.addWork(s, work, lasting)
		} else if g.wholeRange && work.Added > 0 {
			g.add(s.item(Dropped, work.Task(s.commit.Subject()), r.Start, work.Size()))
		}
	}
	for i, step := range s.Steps {
		counts := g.wholeRange || lasting[s.Behind(i)] > 0
		switch {
		case step.Call != nil && step.Call.Action == provenance.ActionCommand:
			// A later run clears a failure, whatever it was asked for.
			if g.commands = append(g.commands, step); counts {
				g.runs[step.ID] = s.item(Failing, step.Call.Target, i, 0)
			}
		case !counts:
		case step.Kind == provenance.Tasks && step.Thread == "":
			g.open = slices.DeleteFunc(g.open, func(item openItem) bool { return item.session == session })
			outdated := s.At(i).Closing < i || slices.ContainsFunc(all, func(work intent.Work) bool { return work.Last > i })
			for _, text := range s.At(i).Open() {
				g.open = append(g.open, openItem{s.item(Open, text, i, 0), session, outdated})
			}
		default:
			g.add(s.item(Dropped, s.GivenUp(i), i, 0))
		}
	}
}

// addWork adds a request's goal, what bound it, and its report.
func (g *gatherer) addWork(s source, work intent.Work, lasting map[*intent.Request]int) {
	r, weight := work.Request, lasting[work.Request]
	// Git's chores and merges say nothing of the work.
	isAside := r.Move() == intent.Chore || len(s.commit.Parents) > 1
	goal := s.item(Goal, work.Goal(s.commit.Subject()), r.Start, weight)
	goal.minor, g.lasted[goal.request] = isAside || r.Move() == intent.FollowUp && lasting[r.Follows()] > 0, true
	if r.Move() != intent.Chore {
		g.finish(goal.Text)
		g.add(goal)
	}
	for e, n := r, 0; e != nil && n < intent.Reach; e, n = e.Follows(), n+1 {
		for _, rule := range e.Constraints() {
			if terms := prose.TermsOf(rule); int(prose.TermsOf(goal.Text).Shared(terms)) < len(terms) {
				g.add(s.item(Constraint, rule, e.Prompt, weight))
			}
		}
		for _, i := range e.Answers(e.End) {
			answer := s.item(Constraint, s.Answered(i, DefaultSize/10), i, weight)
			answer.minor = s.IsProcedural(i)
			g.add(answer)
		}
	}
	if report := s.Report(work.Last); report >= 0 && (!isAside || g.report.Text == "") {
		if item := s.item(Report, intent.Substance(s.Steps[report].Text), report, 0); g.report.Commit != item.Commit || item.Step > g.report.Step {
			g.report = item
		}
	}
}

// addTests adds the failures that no later run cleared, and the last run if it passed.
func (g *gatherer) addTests() {
	state := query.TestStateOf(g.commands)
	for _, run := range state.Failing {
		if item, counts := g.runs[run.ID]; counts {
			item.Text = strings.TrimSuffix(item.Text+intent.Arrow+run.Call.Output, intent.Arrow)
			g.add(item)
		}
	}
	if last := state.Last(); last != nil && last.Result == query.TestPassed {
		item := g.runs[last.ID]
		item.Kind = Passing
		g.add(item)
	}
}
