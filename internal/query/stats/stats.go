// Package stats adds up what agents wrote, and how much of it lasted.
package stats

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
)

// Stats is the lines that agents wrote in a range. Its JSON form is public.
type Stats struct {
	Base    string    `json:"base,omitempty"`
	Head    string    `json:"head"`
	Totals  Totals    `json:"totals"`
	Agents  []Group   `json:"by_agent"`
	Models  []Group   `json:"by_model"`
	Folders []Group   `json:"by_folder"`
	Months  []Group   `json:"by_month"` // oldest first; the others are largest first
	Authors []Author  `json:"by_author"`
	Cost    cost.Bill `json:"cost"`
	Caveats []error   `json:"-"`
}

// Lines counts the lines that agents wrote, and those of them that the tip still has.
type Lines struct {
	Written   int `json:"agent_lines"`
	Surviving int `json:"surviving"`
}

// Totals is the whole range's.
type Totals struct {
	Lines
	Commits
}

// Commits counts commits, merges aside.
type Commits struct {
	Count int `json:"commits"`
	Noted int `json:"with_notes"`
	// Missed counts those with no note whose message names an agent or a session.
	Missed int `json:"agent_trailer_without_note"`
}

// A Group is the lines of one agent, model, folder or month.
type Group struct {
	Name string `json:"name"`
	Lines
}

// An Author is one person's commits.
type Author struct {
	Name string `json:"name"`
	Commits
}

// Gather counts within paths, if there are any. Commits are counted for the whole range,
// and the cost is that of the commits in which agents wrote within the paths.
func Gather(ctx context.Context, q *query.Query, base, head string, paths []string) (*Stats, error) {
	prices, err := q.Config().Prices()
	if err != nil {
		return nil, err
	}
	survey, err := q.Survey(ctx, base, head)
	if err != nil {
		return nil, err
	}
	s := &Stats{Base: survey.Base, Head: survey.Head, Caveats: survey.Caveats, Authors: []Author{}}
	written := slices.DeleteFunc(withoutCopies(survey), func(c query.Contribution) bool { return !query.Within(c.Path, paths) })
	for _, c := range written {
		s.Totals.add(c)
	}
	s.Agents = groupBy(written, func(c query.Contribution) string { return c.Agent })
	s.Models = groupBy(written, func(c query.Contribution) string { return c.Model })
	s.Folders = groupBy(written, func(c query.Contribution) string { return query.FolderOf(c.Path, paths) })
	s.Months = groupBy(written, func(c query.Contribution) string { return survey.Commits[c.Commit].Author.When.Format("2006-01") })
	slices.SortFunc(s.Months, func(a, b Group) int { return strings.Compare(a.Name, b.Name) })
	s.countCommits(survey.Commits)
	wrote := map[int]bool{}
	for _, c := range written {
		wrote[c.Commit] = true
	}
	var parts []provenance.Session
	for i, commit := range survey.Commits {
		if len(paths) == 0 || wrote[i] {
			parts = append(parts, commit.Spent...)
		}
	}
	s.Cost = billOf(parts, prices)
	return s, nil
}

// withoutCopies counts a run once, though a cherry-pick or a rebase copied its commit
// and both are in the range. A copy keeps the author's time and the subject.
func withoutCopies(survey *query.Survey) []query.Contribution {
	type version struct {
		authored int64
		subject  string
	}
	type run struct {
		version
		provenance.Source
		path  string
		lines int
	}
	versions, commits := make([]version, len(survey.Commits)), map[version]int{}
	for i, commit := range survey.Commits {
		versions[i] = version{commit.Author.When.Unix(), commit.Subject()}
		commits[versions[i]]++
	}
	written, originals := survey.Written[:0], map[run][]int{}
	taken := map[int]int{} // the latest commit that had each original, since one call can write equal runs
	for _, c := range survey.Written {
		if commits[versions[c.Commit]] > 1 {
			r := run{versions[c.Commit], c.Source, c.Path, c.Lines}
			if at := slices.IndexFunc(originals[r], func(i int) bool { return taken[i] != c.Commit }); at >= 0 {
				i := originals[r][at]
				written[i].Surviving, taken[i] = min(c.Lines, written[i].Surviving+c.Surviving), c.Commit
				continue
			}
			originals[r], taken[len(written)] = append(originals[r], len(written)), c.Commit
		}
		written = append(written, c)
	}
	return written
}

func billOf(parts []provenance.Session, prices *cost.Prices) cost.Bill {
	var sessions [][]provenance.Session
	index := map[provenance.SessionName]int{}
	for _, part := range parts {
		name := provenance.SessionName{Agent: part.Agent, ID: part.ID}
		if _, seen := index[name]; !seen {
			index[name], sessions = len(sessions), append(sessions, nil)
		}
		sessions[index[name]] = append(sessions[index[name]], part)
	}
	var ledger cost.Ledger
	for _, parts := range sessions {
		ledger.AddSession(provenance.Merge(parts...), prices)
	}
	return ledger.Bill()
}

func (l *Lines) add(c query.Contribution) {
	l.Written, l.Surviving = l.Written+c.Lines, l.Surviving+c.Surviving
}

func groupBy(written []query.Contribution, nameOf func(query.Contribution) string) []Group {
	groups, index := []Group{}, map[string]int{}
	for _, c := range written {
		name := nameOf(c)
		if _, seen := index[name]; !seen {
			index[name], groups = len(groups), append(groups, Group{Name: name})
		}
		groups[index[name]].add(c)
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(b.Written-a.Written, strings.Compare(a.Name, b.Name)) })
	return groups
}

func (s *Stats) countCommits(commits []query.SurveyedCommit) {
	index := map[string]int{}
	for _, commit := range commits {
		if len(commit.Parents) > 1 {
			continue
		}
		name := commit.Author.Name
		if _, seen := index[name]; !seen {
			index[name], s.Authors = len(s.Authors), append(s.Authors, Author{Name: name})
		}
		for _, counts := range []*Commits{&s.Totals.Commits, &s.Authors[index[name]].Commits} {
			if counts.Count++; commit.Noted {
				counts.Noted++
			} else if len(commit.Sessions()) > 0 || agent.IsCoauthor(commit.Message) {
				counts.Missed++
			}
		}
	}
	slices.SortFunc(s.Authors, func(a, b Author) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
}
