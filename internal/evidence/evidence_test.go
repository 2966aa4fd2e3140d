package evidence

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// A fixture is one session whose clock moves a minute each turn.
type fixture struct {
	*agentsim.Session
	home, tree string
	clock      time.Time
}

type tester interface {
	Helper()
	Fatal(...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t *testing.T) *fixture {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	f := &fixture{home: home, tree: filepath.Join(home, "repo"), clock: time.Now().Add(-24 * time.Hour)}
	f.Session = agentsim.New(home, f.tree, "s1")
	f.Now = func() time.Time { return f.clock }
	return f
}

// turn returns the id of the call that writes the file.
func (f *fixture) turn(file string) string {
	f.clock = f.clock.Add(time.Minute)
	f.Prompt("Write " + file)
	call := f.Write(file, fmt.Sprintln(f.clock))
	f.Say("Done")
	return call
}

func (f *fixture) open() *Index {
	logs, _ := agent.Find(agent.Env{Home: f.home}, agent.Scope{})
	return Open(filepath.Join(f.home, "index"), []string{f.tree}, logs)
}

// writes returns the calls on a file that a new process finds for a commit made now.
func (f *fixture) writes(t tester, file string) (calls []string) {
	index := f.open()
	defer index.Save()
	edits, err := index.Recent(context.Background(), Query{WorkTree: f.tree, Paths: []string{file}, Since: f.clock, Until: f.clock})
	must(t, err)
	_, err = edits.AddEarlier(context.Background(), []string{file})
	must(t, err)
	for _, session := range edits.Sessions() {
		for _, step := range session.Steps {
			if step.Call != nil && filepath.Base(step.Call.Target) == file {
				calls = append(calls, step.ID)
			}
		}
	}
	return calls
}

func TestNoEditIsLostHoweverTheLogGrowsOrIsReplaced(t *testing.T) {
	seeded.Check(t, 8, func(rt *rapid.T) {
		f, want := newFixture(t), map[string][]string{}
		files := rapid.SampledFrom([]string{"a", "b", "c"})
		for range 5 {
			if rapid.IntRange(0, 5).Draw(rt, "replace") == 0 {
				_ = os.Remove(f.Log) // there may be none yet
				clear(want)
			}
			for range rapid.SampledFrom([]int{1, 2, pageSize + 20}).Draw(rt, "turns") {
				file := files.Draw(rt, "file")
				want[file] = append(want[file], f.turn(file))
			}
			file := files.Draw(rt, "commit")
			if got := f.writes(rt, file); !slices.Equal(got, want[file]) {
				rt.Fatalf("got %v, want %v", got, want[file])
			}
		}
	})
}

func TestACommitReadsOnlyWhatItNeeds(t *testing.T) {
	f := newFixture(t)
	for range 4 * pageSize {
		f.turn("old")
	}
	f.writes(t, "old")
	parent := f.clock.Add(time.Second)
	call := f.turn("new")

	index := f.open()
	edits, err := index.Recent(t.Context(), Query{WorkTree: f.tree, Paths: []string{"new"}, Since: parent, Until: f.clock})
	must(t, err)
	session, unread, err := edits.Turns(t.Context(), provenance.SessionName{Agent: agentsim.Agent, ID: "s1"}, parent, map[string]bool{call: true})
	must(t, err)
	var prompts []string
	for _, step := range session.Steps {
		if step.Kind == provenance.Prompt {
			prompts = append(prompts, step.Text)
		}
	}
	if !slices.Equal(prompts, []string{"Write old", "Write new"}) || unread != 0 {
		t.Errorf("prompts %q, %d unread", prompts, unread)
	}
	if segments, pages := len(index.loaded.sessions), len(index.logs[0].pages); segments > 4 || pages > 0 {
		t.Errorf("read %d segments and %d pages", segments, pages)
	}
}

func TestASkimmedLogGivesTheSameEvidence(t *testing.T) {
	f := newFixture(t)
	for range 2 * pageSize {
		f.turn("a")
		f.Read("a")
	}
	evidence := func(size int64) (*head, []provenance.Session) {
		must(t, os.RemoveAll(filepath.Join(f.home, "index")))
		index := f.open()
		l := index.logs[0]
		l.Size = size
		must(t, l.update(t.Context()))
		if skimmed := len(index.loaded.sessions) == 0; skimmed != (size > skimSize) || l.err != nil {
			t.Fatalf("skimmed is %v at %d bytes, with the error %v", skimmed, size, l.err)
		}
		edits, err := index.Recent(t.Context(), Query{WorkTree: f.tree, Paths: []string{"a"}, Until: f.clock})
		must(t, err)
		l.head.Stamp = 0 // it depends on the size
		return l.head, edits.Sessions()
	}
	wantHead, want := evidence(skimSize)
	gotHead, got := evidence(skimSize + 1)
	if !reflect.DeepEqual(gotHead, wantHead) || !reflect.DeepEqual(got, want) {
		t.Error("skimming changed the index or the sessions")
	}
	if !slices.ContainsFunc(got[0].Steps, func(s provenance.Step) bool { return s.Call != nil && s.Call.Shown != "" }) {
		t.Error("the text of the file that was read is missing")
	}
}

func TestTheTableRulesOutLogsUnopened(t *testing.T) {
	f := newFixture(t)
	f.turn("a")
	if !f.open().MayTouch(f.tree, []string{"b"}) {
		t.Error("a log that was never read is ruled out")
	}
	f.writes(t, "a")
	if index := f.open(); index.MayTouch(f.tree, []string{"b"}) || !index.MayTouch(f.tree, []string{"a"}) || index.MayTouchTree(f.home) {
		t.Error("wrong answer from the table")
	}
	f.turn("b")
	if !f.open().MayTouch(f.tree, []string{"b"}) {
		t.Error("an entry outlived its log's change")
	}
}

func TestReadingGoesOnAfterTheDeadline(t *testing.T) {
	f := newFixture(t)
	want := []string{f.turn("a"), f.turn("a"), f.turn("a")}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	l := f.open().logs[0]
	l.reset()
	must(t, l.scan(ctx))
	if l.closed() != 1 || l.head.Stamp != 0 {
		t.Errorf("%d segments read, stamp %d", l.closed(), l.head.Stamp)
	}
	if err := f.open().Update(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
	if got := f.writes(t, "a"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDamageToTheIndexLosesNothing(t *testing.T) {
	f := newFixture(t)
	want := []string{f.turn("first")}
	for range 2 * pageSize {
		f.turn("other")
	}
	f.writes(t, "first")
	files, err := filepath.Glob(filepath.Join(f.home, "index", layout, "*"))
	if err != nil || len(files) != 3 {
		t.Fatalf("want a head, a page and the table: %v, %v", files, err)
	}
	for _, file := range files {
		for _, content := range []string{"", "null", `{"pages":[1,2,3],"aliases":{},"title":-1,"secrets":[-1,900]}`, "[\x00"} {
			must(t, os.WriteFile(file, []byte(content), 0o600))
			if got := f.writes(t, "first"); !slices.Equal(got, want) {
				t.Errorf("with %q in %s: got %v, want %v", content, filepath.Base(file), got, want)
			}
		}
	}
}

func TestOldSummariesGoWithTheirLogs(t *testing.T) {
	f := newFixture(t)
	f.turn("a")
	f.writes(t, "a")
	summary, longAgo := f.open().logs[0].path("head"), time.Now().AddDate(-1, 0, 0)
	must(t, os.Chtimes(summary, longAgo, longAgo))
	for _, logExists := range []bool{true, false} {
		must(t, f.open().Update(t.Context(), nil))
		if _, err := os.Stat(summary); logExists != (err == nil) {
			t.Errorf("the log exists: %v; its summary: %v", logExists, err)
		}
		must(t, os.RemoveAll(f.Log))
	}
}

func TestRunsGitCommit(t *testing.T) {
	for command, want := range map[string]bool{
		"git commit -m x":                          true,
		"make&&/usr/bin/git -C 'sub' commit":       true,
		"git -c user.name=A --no-pager commit -am": true,
		"bash -lc 'git -C \"a b\" commit'":         true,
		`& "C:\Program Files\Git\git.exe" commit`:  true,
		"echo 'then git commit' > notes":           false,
		"git log --grep commit":                    false,
		"git -C commit status":                     false,
		"git commit-tree HEAD^{tree}":              false,
		"echo commit; git status":                  false,
	} {
		if runsGitCommit(shell.Command{Text: command}) != want {
			t.Errorf("%q: want %v", command, want)
		}
	}
}
