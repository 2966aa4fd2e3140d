package search

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// findings gathers the hits of one search.
type findings struct {
	terms  []term
	within scope
	hits   []Hit
	seen   map[[2]string]bool // sessions and texts: a command that failed ten times alike is one hit
	absent int                // matches whose commits the repository lacks
}

// read looks the candidates up in their notes. Git may have copied a note to a
// commit that it does not explain, so a step's second commit may be needed too.
func (x *Index) read(ctx context.Context, candidates []*candidate, found *findings) error {
	places, err := x.places(ctx, commitsOf(candidates, func(c *candidate) []string { return c.commits }))
	if err != nil {
		return err
	}
	for _, c := range candidates {
		c.commits = slices.DeleteFunc(c.commits, func(id string) bool { return places[id].ID == "" })
		slices.SortFunc(c.commits, func(a, b string) int { return comparePlaces(places[a], places[b]) })
		if len(c.commits) == 0 {
			found.absent++
		}
	}
	for candidates = slices.Clone(candidates); ; {
		if candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return len(c.commits) == 0 }); len(candidates) == 0 {
			return nil
		}
		commits, err := x.query.Commits(ctx, commitsOf(candidates, func(c *candidate) []string { return c.commits[:1] }))
		if err != nil {
			return err
		}
		steps := make(map[string]map[int64]Hit, len(commits))
		for _, commit := range commits {
			steps[commit.ID] = map[int64]Hit{}
			for _, hit := range Steps(commit) {
				hit.Unreachable = places[commit.ID].standing == unreachable
				steps[commit.ID][hit.key] = hit
			}
		}
		for _, c := range candidates {
			hit, there := steps[c.commits[0]][c.key]
			if c.commits = c.commits[1:]; there {
				found.add(hit, c.score)
				c.commits = nil
			}
		}
	}
}

func commitsOf(candidates []*candidate, pick func(*candidate) []string) []string {
	var ids []string
	for _, c := range candidates {
		ids = append(ids, pick(c)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Steps returns all that can be found of a commit, as hits without snippets or scores.
func Steps(commit *query.Commit) []Hit {
	var hits []Hit
	for i, transcript := range commit.Show().Transcripts {
		steps := make(map[string]query.Step, len(transcript.Steps))
		for _, step := range transcript.Steps {
			steps[step.ID] = step
		}
		session := commit.Sessions()[i]
		for _, d := range documents(session) {
			hit := Hit{
				Commit: commit.Commit, Agent: session.Agent, Session: session.ID, Task: transcript.Task,
				StepID: d.step, Kind: d.kind, Time: commit.Author.When, Text: d.text, key: d.key,
			}
			step := steps[d.step]
			if hit.Step = step.Number; step.Step != nil && !step.Time.IsZero() {
				hit.Time = step.Time
			}
			hits = append(hits, hit)
		}
	}
	return hits
}

func (f *findings) add(hit Hit, score float64) {
	text := wording.OneLine(hit.Text)
	if name := [2]string{hit.Session, text}; !f.seen[name] && f.within.covers(hit.Time) {
		marks := marksIn(text, f.terms)
		hit.Snippet, hit.Score = newSnippet(text, marks, f.terms), score*(1+adjacency(marks, f.terms)/2)
		f.hits, f.seen[name] = append(f.hits, hit), true
	}
}
