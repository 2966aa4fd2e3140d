package search

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

type fixture struct {
	*testrepo.Repo
	*Index
	t       testing.TB
	commits int
}

func newFixture(t testing.TB) *fixture { return fixtureOf(t, testrepo.New(t)) }

func fixtureOf(t testing.TB, repo *testrepo.Repo) *fixture {
	return &fixture{Repo: repo, Index: New(query.New(repo.Repo, config.Config{})), t: t}
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// noteOf returns a note of one session. A text that starts with "!" is the output
// of a command that failed, and any other is a prompt.
func noteOf(session string, texts ...string) *notes.Note {
	s := provenance.Session{Agent: "bot", ID: session}
	for i, text := range texts {
		step := provenance.Step{ID: fmt.Sprint("step", i), Kind: provenance.Prompt, Time: time.Unix(int64(i+1), 0), Text: text}
		if output, failed := strings.CutPrefix(text, "!"); failed {
			step.Kind, step.Text = provenance.ToolCall, ""
			step.Call = &provenance.Call{Tool: "Bash", Action: provenance.ActionCommand, Target: "make", Outcome: provenance.Failed, Output: output}
		}
		s.Steps = append(s.Steps, step)
	}
	note := &notes.Note{}
	note.AddSession(s)
	return note
}

// commit makes a commit that is later than the last, with a note.
func (f *fixture) commit(note *notes.Note) string {
	f.commits++
	f.Git("commit", "--allow-empty", "--message=work", fmt.Sprintf("--date=@%d", 1_700_000_000+f.commits))
	id := f.Git("rev-parse", "HEAD")
	f.check(f.store.Add(f.t.Context(), map[string]*notes.Note{id: note}))
	return id
}

func (f *fixture) find(text string) *Result {
	f.t.Helper()
	result, err := f.Search(f.t.Context(), Options{Text: text})
	f.check(err)
	return result
}

func (f *fixture) findOne(text string) Hit {
	f.t.Helper()
	hits := f.find(text).Hits
	if len(hits) != 1 {
		f.t.Fatalf("%q has %d hits, want 1: %+v", text, len(hits), hits)
	}
	return hits[0]
}
