package archive

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// promptsOf returns the start of each prompt, as far as JSON would spell it the same.
func promptsOf(logs ...agent.Log) (prompts []string) {
	for _, log := range logs {
		session, _, _ := agent.Read(log)
		for _, step := range session.Steps {
			if text := step.Text + "\n"; step.Kind == provenance.Prompt && step.Thread == "" {
				prompts = append(prompts, text[:strings.IndexAny(text, "\n\"\\/<>&")])
			}
		}
	}
	return slices.DeleteFunc(prompts, func(text string) bool { return len(text) < 12 })
}

func TestNoAgentsForkKeepsAForgottenSession(t *testing.T) {
	for _, sample := range []string{
		"claudecode/headless", "codex/forks", "opencode/fork", "opencode/kilo", "qwencode/home", "workbuddy/home",
	} {
		from := os.DirFS(readertest.Path(sample))
		for _, archivedFirst := range []bool{false, true} {
			forks := 0
			for n := 0; ; n++ {
				f := newFixture(t)
				if err := os.CopyFS(f.home, from); err != nil {
					t.Fatal(err)
				}
				logs, _ := agent.Find(f.user, agent.Scope{})
				if logs = slices.DeleteFunc(logs, func(log agent.Log) bool { return log.Thread != "" }); n == len(logs) {
					break
				}
				gone, others := promptsOf(logs[n]), promptsOf(slices.Delete(slices.Clone(logs), n, n+1)...)
				tombstones := []notes.Tombstone{{Agent: logs[n].Agent, Session: logs[n].Session}, {Records: Marks(t.Context(), logs[n:n+1])}}
				forks += len(Forks(t.Context(), logs, tombstones))
				if archivedFirst {
					f.save()
					for _, log := range logs {
						_ = os.Remove(log.Path) // sessions may share it
					}
					copies, _ := Find(f.env, agent.Scope{})
					tombstones = append(tombstones, Forks(t.Context(), copies, tombstones)...)
				}
				if err := errors.Join(f.create(), f.Forget(t.Context(), tombstones)); err != nil {
					t.Fatal(err)
				}
				f.save()
				text := f.text()
				for _, prompt := range slices.Concat(gone, others) {
					if want := slices.Contains(others, prompt); strings.Contains(text, prompt) != want {
						t.Errorf("%s, archived first: %t: without %s, want %q kept: %t", sample, archivedFirst, logs[n].Session, prompt, want)
					}
				}
			}
			if forks == 0 {
				t.Errorf("%s: found no fork", sample)
			}
		}
	}
}
