package capture_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// longSession logs turns of about 40 KB, all an hour ago and all on one file.
func longSession(repo *testrepo.Repo, turns int) *agentsim.Session {
	session := agentsim.New(repo.Home, repo.WorkTree, "long")
	clock := time.Now().Add(-time.Hour)
	session.Now = func() time.Time {
		clock = clock.Add(time.Millisecond)
		return clock
	}
	output := strings.Repeat("a line of output from a test suite that passes\n", 400)
	for i := range turns {
		session.Prompt(fmt.Sprint("Turn ", i))
		session.Write("hot.py", fmt.Sprintf("value = compute(%d)\n", i))
		session.Command("make test", func() (string, int) { return output, 0 })
		session.Say("Done")
	}
	session.Now = time.Now
	return session
}

// BenchmarkTrailer is the work of a commit after one new turn. It should not
// grow with the session.
func BenchmarkTrailer(b *testing.B) {
	for _, turns := range []int{3, 100, 1000} {
		b.Run(fmt.Sprint(turns, "turns"), func(b *testing.B) {
			repo := testrepo.New(b)
			session := longSession(repo, turns)
			repo.CommitAll("Base")
			session.Prompt("One more")
			session.Write("hot.py", "value = compute_again()\n")
			repo.Git("add", "--all")
			file := repo.Home + "/message"
			trailer := func() {
				testrepo.WriteFile(b, file, "Change\n")
				if err := capture.New(repo.Repo).Trailer(b.Context(), file, false); err != nil {
					b.Fatal(err)
				}
			}
			trailer()
			for b.Loop() {
				trailer()
			}
			if message, _ := os.ReadFile(file); !strings.Contains(string(message), session.ID) {
				b.Errorf("no trailer in %q", message)
			}
		})
	}
}
