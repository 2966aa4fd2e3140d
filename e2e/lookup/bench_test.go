//go:build unix

package lookup_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	start := time.Now()
	check(b, cmd.Run())
	return time.Since(start)
}

func milliseconds(b *testing.B, total time.Duration) float64 {
	return total.Seconds() * 1000 / float64(b.N)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// history returns a repository in which an agent made every commit. Each
// adds lines to the files that paths names for it.
func history(b *testing.B, commits, lines int, paths func(commit int) []string) *testrepo.Repo {
	repo := testrepo.New(b)
	var stream strings.Builder
	content := map[string][]byte{}
	for n := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Dev <dev@example.com> %d +0000\ndata 5\nwork\n", 1e9+n)
		for _, path := range paths(n) {
			for line := range lines {
				content[path] = fmt.Appendf(content[path], "v%d_%d = load(%q)\n", n, line, path)
			}
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content[path]), content[path])
		}
	}
	_, err := repo.Command(b.Context(), "fast-import").Input(strings.NewReader(stream.String())).Output()
	check(b, err)
	repo.Git("reset", "--hard")
	all := map[string]*notes.Note{}
	check(b, repo.Changes(b.Context(), strings.Fields(repo.Git("rev-list", "HEAD")), nil, func(id string, changes []git.Change) error {
		all[id] = noteOn(changes)
		return nil
	}))
	check(b, notes.In(repo.Repo).Add(b.Context(), all))
	return repo
}

// noteOn returns a note of 40 steps that claims every added line.
func noteOn(changes []git.Change) *notes.Note {
	note, session := &notes.Note{}, provenance.Session{Agent: "script", ID: changes[0].Blob}
	for n := range 40 {
		text := fmt.Sprintf("Step %d of the work on %s. %s", n, changes[0].Blob, strings.Repeat("It goes on. ", 10))
		session.Steps = append(session.Steps, provenance.Step{ID: fmt.Sprint(n), Kind: provenance.Message, Seq: int64(n), Text: text})
	}
	note.AddSession(session)
	for _, change := range changes {
		run := provenance.Run{Line: change.Added[0] + 1, Source: provenance.Source{Origin: provenance.Agent, Agent: session.Agent, Session: session.ID, Call: "1"}}
		for _, i := range change.Added {
			run.Prints = append(run.Prints, provenance.FingerprintOf(change.New[i]))
		}
		note.AddFile(provenance.Claim{Path: change.Path, Blob: change.Blob, Runs: []provenance.Run{run}})
	}
	return note
}

// BenchmarkBlame times the blame of 1,000 lines from 50 commits, beside git's.
func BenchmarkBlame(b *testing.B) {
	repo := history(b, 50, 20, func(int) []string { return []string{"a.py"} })
	out, err := ctxCommand(b, repo, "blame", "a.py").Output()
	if check(b, err); strings.Count(string(out), "agent script") != 1000 {
		b.Fatalf("not every line is the agent's:\n%s", out)
	}
	var ours, gits time.Duration
	for b.Loop() {
		baseline := exec.CommandContext(b.Context(), "git", "blame", "a.py")
		baseline.Dir, baseline.Env = repo.WorkTree, repo.Env
		gits += timed(b, baseline)
		ours += timed(b, ctxCommand(b, repo, "blame", "a.py"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(b, ours), "ms/ctx")
	b.ReportMetric(milliseconds(b, gits), "ms/git")
	b.ReportMetric(float64(ours)/float64(gits), "x-git")
}

// BenchmarkRange times a range at two sizes, of which one is ten times the other.
func BenchmarkRange(b *testing.B) {
	files := func(count int) func(int) []string {
		return func(commit int) (paths []string) {
			for n := range count {
				paths = append(paths, fmt.Sprintf("d%d/f%d.py", commit, n))
			}
			return paths
		}
	}
	for _, c := range []struct {
		name string
		make func(scale int) *testrepo.Repo
	}{
		{"500-commits", func(scale int) *testrepo.Repo { return history(b, 50*scale, 20, files(7)) }},
		{"5000-files", func(scale int) *testrepo.Repo { return history(b, 1, 20, files(500*scale)) }},
		{"100000-lines", func(scale int) *testrepo.Repo { return history(b, 1, 10_000*scale, files(1)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			repos := [2]*testrepo.Repo{c.make(1), c.make(10)}
			var took [2]time.Duration
			for b.Loop() {
				for i, repo := range repos {
					start := time.Now()
					r, err := query.New(repo.Repo, config.Config{}).Range(b.Context(), "", "HEAD")
					took[i] += time.Since(start)
					if check(b, err); r.Tally().Percent() != 100 {
						b.Fatalf("the agent's lines are %+v", r.Tally())
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(b, took[1]), "ms")
			b.ReportMetric(float64(took[1])/float64(took[0]), "x-tenth")
		})
	}
}
