package query_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// A fixture is a repository in which the test plays both the agent and the hooks.
type fixture struct {
	*testrepo.Repo
	t     *testing.T
	steps []provenance.Step // since the last commit
	seq   int64
}

func newFixture(t *testing.T) *fixture { return &fixture{Repo: testrepo.New(t), t: t} }

func (f *fixture) query() *query.Query { return queryOf(f.t, f.Repo.Repo) }

func queryOf(t *testing.T, repo *git.Repo) *query.Query {
	t.Helper()
	return query.New(repo, must[config.Config](t)(config.Load(t.Context(), repo)))
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (f *fixture) step(kind provenance.StepKind, text string, call *provenance.Call) string {
	f.seq++
	id := fmt.Sprint("c", f.seq)
	f.steps = append(f.steps, provenance.Step{ID: id, Kind: kind, Time: time.Unix(f.seq, 0), Seq: f.seq, Model: "m1", Text: text, Call: call})
	return id
}

func (f *fixture) prompt(text string) { f.step(provenance.Prompt, text, nil) }

func (f *fixture) run(command string, outcome provenance.Outcome) {
	f.step(provenance.ToolCall, "", &provenance.Call{Tool: "Bash", Action: provenance.ActionCommand, Target: command, Outcome: outcome})
}

// agentWrites returns the call's id.
func (f *fixture) agentWrites(name, content string) string {
	before, _ := os.ReadFile(f.Path(name)) // empty for a new file
	f.Write(name, content)
	return f.step(provenance.ToolCall, "", &provenance.Call{
		Tool: "Write", Action: provenance.ActionEdit, Target: name, Outcome: provenance.Succeeded,
		Edits: []provenance.Edit{{Op: provenance.OpWrite, Path: filepath.ToSlash(f.Path(name)), New: content, Before: new(string(before))}},
	})
}

// commit commits the work tree, with a note if the session took any step.
func (f *fixture) commit(session, message string) string {
	f.t.Helper()
	id := f.CommitAll(message)
	if f.steps == nil {
		return id
	}
	input := provenance.Input{Roots: []string{filepath.ToSlash(f.WorkTree)}, Sessions: []provenance.Session{{Agent: "bot", ID: session, Steps: f.steps}}}
	input.Changes = must[[]git.Change](f.t)(f.CommitChanges(f.t.Context(), id))
	note := &notes.Note{}
	note.AddSession(input.Sessions[0])
	for _, claim := range provenance.Attribute(input).Claims {
		note.AddFile(claim)
	}
	f.Write(".git/note", string(note.Bytes()))
	f.Git("notes", "--ref", notes.Ref, "add", "--force", "--file", ".git/note", id)
	f.steps = nil
	return id
}

func (f *fixture) blame(opts query.BlameOptions) *query.Blame {
	f.t.Helper()
	return must[*query.Blame](f.t)(f.query().Blame(f.t.Context(), opts))
}

func (f *fixture) wantOrigins(opts query.BlameOptions, want string) *query.Blame {
	f.t.Helper()
	blame := f.blame(opts)
	var got []string
	for _, line := range blame.Lines {
		got = append(got, describe(line.Source))
	}
	equal(f.t, strings.Join(got, " "), want)
	return blame
}

func describe(source provenance.Source) string {
	return strings.TrimSuffix(string(source.Origin)+":"+source.Call, ":")
}

// processes counts the runs of git that a question takes.
func (f *fixture) processes(ask func(*query.Query) error) int {
	f.t.Helper()
	trace := filepath.Join(f.t.TempDir(), "trace")
	traced := *f.Repo.Repo
	traced.Env = append(slices.Clone(traced.Env), "GIT_TRACE="+trace)
	if err := ask(query.New(&traced, config.Config{})); err != nil {
		f.t.Fatal(err)
	}
	return strings.Count(string(must[[]byte](f.t)(os.ReadFile(trace))), "built-in: git")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func wantError(t *testing.T, err error, cause, next string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(hint.Of(err), next) {
		t.Errorf("got %v (hint %q), want %q (hint %q)", err, hint.Of(err), cause, next)
	}
}
