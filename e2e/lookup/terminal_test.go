//go:build unix

package lookup_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// A console is ctx running on a terminal of 80 by 24.
type console struct {
	testing.TB
	cmd *exec.Cmd
	tty *os.File
}

func ctxCommand(t testing.TB, repo *testrepo.Repo, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), filepath.Join(harness.Binaries(t), "ctx"), args...)
	cmd.Dir, cmd.Env = repo.WorkTree, append([]string{"TERM=xterm-256color", "LANG=C.UTF-8"}, repo.Env...)
	return cmd
}

func startConsole(t testing.TB, repo *testrepo.Repo, args ...string) console {
	t.Helper()
	cmd := ctxCommand(t, repo, args...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	return console{t, cmd, tty}
}

// exchange types keys, and reads until a text is drawn.
func (c console) exchange(keys, want string) {
	c.Helper()
	stuck := time.AfterFunc(time.Minute, func() { _ = c.cmd.Process.Kill() })
	defer stuck.Stop()
	_, err := c.tty.WriteString(keys)
	drawn, buffer := "", make([]byte, 16<<10)
	for n := 0; !strings.Contains(drawn, want); drawn += string(buffer[:n]) {
		if err != nil {
			c.Fatalf("after %q, %q never came (%v): %q", keys, want, err, drawn)
		}
		n, err = c.tty.Read(buffer)
	}
}

func (c console) quit() {
	c.Helper()
	const leaveAlternateScreen = "\x1b[?1049l"
	c.exchange("q", leaveAlternateScreen)
	go func() { _, _ = c.tty.WriteTo(&strings.Builder{}) }()
	if err := c.cmd.Wait(); err != nil {
		c.Error(err)
	}
	_ = c.tty.Close()
}

// attached returns a repository whose HEAD has a transcript of about size bytes.
func attached(t testing.TB, size int) *testrepo.Repo {
	repo := testrepo.New(t)
	head := repo.CommitAll("Fix the cart")
	session := provenance.Session{Agent: "script", ID: "s1"}
	const stepSize, outputLines = 1000, 12
	for n := range size / stepSize {
		step := provenance.Step{ID: fmt.Sprint("step-", n), Kind: provenance.ToolCall, Time: time.Unix(int64(n), 0), Seq: int64(n)}
		step.Call = &provenance.Call{Tool: "shell", Action: provenance.ActionCommand, Target: fmt.Sprint("make target", n), Outcome: provenance.Succeeded}
		for line := range outputLines {
			step.Call.Output += fmt.Sprintf("第%d步 compiled src/module_%x/file_%d.c, linked in %d ms\n", n+1, n*7919+line*104729, line, n*line%977)
		}
		session.Steps = append(session.Steps, step)
	}
	note := &notes.Note{}
	note.AddSession(session)
	if err := notes.In(repo.Repo).Add(t.Context(), map[string]*notes.Note{head: note}); err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestShowIsInteractiveOnATerminal(t *testing.T) {
	c := startConsole(t, attached(t, 50_000), "show")
	c.exchange("", "q: quit")
	c.exchange("\x1b[B\r", "第2步")
	c.exchange("\r/第47步\r", "target46")
	c.quit()
}

func TestOnlyTheMapCutsLongText(t *testing.T) {
	const endOfStep3 = "file_11.c, linked in 22 ms"
	repo := attached(t, 3000)
	for _, option := range []string{"--step=3", "--json", "--markdown"} {
		if out, err := ctxCommand(t, repo, "show", option).Output(); err != nil || !strings.Contains(string(out), endOfStep3) {
			t.Errorf("%s: %v\n%s", option, err, out)
		}
	}
	c := startConsole(t, repo, "show")
	c.exchange("", "q: quit")
	c.exchange("/"+endOfStep3+"\r\r", "file_11.c")
	c.quit()
}

// BenchmarkFirstScreen times ctx show from its start until the first screen of a
// 10 MB transcript is drawn, beside git reading the same note. Each figure is a median.
func BenchmarkFirstScreen(b *testing.B) {
	repo := attached(b, 10_000_000)
	var screens, baselines []time.Duration
	harness.Binaries(b)
	size := len(repo.Git("notes", "--ref", notes.Ref, "show"))
	for b.Loop() {
		start := time.Now()
		c := startConsole(b, repo, "show")
		c.exchange("", "q: quit")
		screens = append(screens, time.Since(start))
		c.quit()
		read := exec.CommandContext(b.Context(), "git", "notes", "--ref", notes.Ref, "show")
		read.Dir, read.Env = repo.WorkTree, repo.Env
		baselines = append(baselines, timed(b, read))
	}
	median := func(times []time.Duration) float64 {
		return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size)/1e6, "MB")
	b.ReportMetric(median(screens), "ms/screen")
	b.ReportMetric(median(baselines), "ms/git-notes-show")
}
