// Package brief gathers, from the notes alone, what someone who takes over a branch
// or a folder needs to know. Every item is a quote, and names its step.
package brief

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Kind is a section of a brief.
type Kind string

// The kinds.
const (
	Goal       Kind = "goal"
	Constraint Kind = "constraint" // a rule that the person set, or their answer
	Dropped    Kind = "dropped"    // tried, and given up
	Open       Kind = "open"
	Failing    Kind = "failing"
	Passing    Kind = "passing" // the last run of tests, if it passed
	Report     Kind = "report"
)

// Kinds lists the sections in their order.
var Kinds = []Kind{Goal, Constraint, Dropped, Open, Failing, Passing, Report}

// A Brief is one page about a range or a path. Its JSON form is public, and its text untrusted.
type Brief struct {
	Subject     string  `json:"subject"`
	Commits     int     `json:"commits"` // that it draws on
	Unnoted     int     `json:"commits_without_notes"`
	AfterReport int     `json:"commits_after_report"` // of a range, of which the last report knows nothing
	Items       []Item  `json:"items"`                // by kind, and then oldest first
	LeftOut     int     `json:"left_out"`             // for lack of room
	Caveats     []error `json:"-"`
}

// An Item is a quote.
type Item struct {
	Kind    Kind   `json:"kind"`
	Text    string `json:"text"`
	Commit  string `json:"commit"`
	Step    int    `json:"step"`
	Command string `json:"command"` // that opens the step

	request string // that it comes from
	weight  int    // the size of that request's work
	minor   bool   // it is worth a reader's time only if there is room for everything
}

// Sizes in bytes.
const (
	DefaultSize = 4000
	LeastSize   = 400
)

// latest is how many commits stand for a branch that is its own base, as main is.
const latest = 20

// Of tells of a path if there is one, and else of BASE..HEAD. One revision stands for
// what it adds to the main branch, and none for HEAD.
func Of(ctx context.Context, q *query.Query, revisions, path string) (*Brief, error) {
	if path != "" {
		return ofPath(ctx, q, path)
	}
	tip := ""
	if !strings.Contains(revisions, "..") {
		tip, revisions = cmp.Or(revisions, "HEAD"), ""
	}
	base, head, err := q.Branch(ctx, revisions)
	head = cmp.Or(tip, head)
	var span *query.Range
	if err == nil {
		span, err = q.Range(ctx, base, head)
	}
	subject := base + ".." + head
	if revisions == "" && (base == "" || err == nil && len(span.Commits) == 0) {
		if subject, base = "the latest commits of "+head, fmt.Sprint(head, "~", latest); !exists(ctx, q, base) {
			base = ""
		}
		span, err = q.Range(ctx, base, head)
	}
	if err != nil {
		return nil, err
	}
	net := query.Changes{}
	for _, file := range span.Files {
		net.AddFile(file)
	}
	b := gather(subject, showEach(span.Commits), net, true)
	b.Caveats = q.Caveats(ctx, span.Commits)
	return b, nil
}

func showEach(commits []*query.Commit) (shows []*query.Show) {
	for _, commit := range commits {
		shows = append(shows, commit.Show())
	}
	return shows
}

func exists(ctx context.Context, q *query.Query, revision string) bool {
	_, err := q.ResolveCommit(ctx, revision)
	return err == nil
}

// ofPath tells of the requests whose lines HEAD still has in a file or folder.
func ofPath(ctx context.Context, q *query.Query, path string) (*Brief, error) {
	const mostCommits = 200 // the latest
	survey, err := q.Survey(ctx, "", "HEAD")
	if err != nil {
		return nil, err
	}
	var ids []string
	left := query.Changes{}
	for _, c := range survey.Written {
		if c.Surviving > 0 && query.Within(c.Path, []string{path}) {
			ids = append(ids, survey.Commits[c.Commit].ID)
			left.AddFile(query.File{Path: c.Path, Added: slices.Repeat([]query.Line{{Text: "kept", Source: c.Source}}, c.Surviving)})
		}
	}
	ids = slices.Compact(ids)
	commits, err := q.Commits(ctx, ids[max(0, len(ids)-mostCommits):])
	if err != nil {
		return nil, err
	}
	b := gather(path, showEach(commits), left, false)
	b.Caveats = survey.Caveats
	return b, nil
}

// NothingToTell returns the negative answer for a brief without items.
func (b *Brief) NothingToTell() error {
	if len(b.Items)+b.LeftOut > 0 {
		return nil
	}
	return hint.Negative(hint.Wrap(fmt.Errorf("no agent's request is on record for %s", b.Subject), "ctx sync fetches the team's notes; ctx log shows which commits have one"))
}

// Fit leaves out the items that matter least, until measure gives no more than size.
// Each section keeps its best item before any keeps its second.
func (b *Brief) Fit(size int, measure func(*Brief) int) *Brief {
	order, rank, taken := make([]int, len(b.Items)), make([]int, len(b.Items)), map[Kind]int{}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Or(b.Items[j].weight-b.Items[i].weight, j-i) })
	urgency := []Kind{Goal, Report, Failing, Open, Constraint, Dropped, Passing}
	for _, i := range order {
		kind := b.Items[i].Kind
		if b.Items[i].minor {
			continue
		}
		rank[i] = taken[kind]*len(urgency) + slices.Index(urgency, kind)
		if taken[kind]++; kind == Dropped {
			taken[kind]++ // it gets half the room
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return rank[i] - rank[j] })
	major := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return b.Items[i].minor })
	with := func(kept []int) *Brief {
		fitted := *b
		fitted.Items, fitted.LeftOut = []Item{}, len(order)-len(kept)
		for _, i := range slices.Sorted(slices.Values(kept)) {
			item := b.Items[i]
			item.Text = shortened(item, size/10)
			fitted.Items = append(fitted.Items, item)
		}
		return &fitted
	}
	if whole := with(order); measure(whole) <= size {
		return whole
	}
	return with(major[:sort.Search(len(major), func(n int) bool { return measure(with(major[:n+1])) > size })])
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
