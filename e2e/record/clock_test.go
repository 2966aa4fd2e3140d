//go:build unix

package record_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

func TestALogWhoseClockRunsAheadExplainsItsCommits(t *testing.T) {
	for _, ahead := range []time.Duration{30 * time.Second, 9 * time.Hour} {
		repo := recordingRepo(t)
		session := agentsim.New(repo.Home, repo.WorkTree, "s1")
		session.Now = func() time.Time { return time.Now().Add(ahead) }
		session.Prompt("Secret plan")
		session.Write("a.py", "alpha = compute(1)\n")
		repo.Git("add", "--all")
		off := command(repo, "git", "commit", "--message", "Off")
		off.Env = append(slices.Clone(off.Env), "CTX_DISABLE=1")
		if err := off.Run(); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"beta", "gamma"} {
			time.Sleep(50 * time.Millisecond) // file times are coarser than the log's
			session.Prompt("Add " + name)
			session.Write(name+".py", name+" = compute(2)\n")
			repo.CommitAll(name)
			session.Say("Added " + name + ".")
			runCtx(t, repo, "status")
			note := repo.Git("notes", "--ref=ctx", "show", "HEAD")
			if !strings.Contains(note, `"kind":"file"`) || !strings.Contains(note, "Added "+name) || strings.Contains(note, "Secret") {
				t.Errorf("%v ahead, the note of %s is:\n%s", ahead, name, note)
			}
		}
	}
}
