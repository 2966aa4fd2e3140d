package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/store/notes"
)

// BenchmarkSearch searches 2,000 notes of 50 steps, whose words are as unevenly
// spread as a language's.
func BenchmarkSearch(b *testing.B) {
	const commits, steps, wordsInStep = 2000, 50, 25
	f := newFixture(b)
	history := strings.Repeat("commit refs/heads/main\ncommitter Dev <dev@example.com> 1700000000 +0000\ndata 4\nwork\n", commits)
	_, err := f.repo.Command(b.Context(), "fast-import").Input(strings.NewReader(history)).Output()
	f.check(err)
	vocabulary := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 50_000)
	sentence := func(length int) string {
		var text strings.Builder
		for range length {
			fmt.Fprintf(&text, "w%dx ", vocabulary.Uint64())
		}
		return text.String()
	}
	all := map[string]*notes.Note{}
	for id := range strings.FieldsSeq(f.Git("rev-list", "HEAD")) {
		texts := make([]string, steps)
		for i := range texts {
			texts[i] = sentence(wordsInStep)
		}
		all[id] = noteOf(id, texts...)
	}
	f.check(f.store.Add(b.Context(), all))

	run := func(name, text string, prepare func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if prepare(); len(f.find(text).Hits) == 0 {
					b.Fatal("nothing found")
				}
			}
		})
	}
	run("no index", "w300x", func() { f.check(os.RemoveAll(f.dir)) })
	run("word", "w300x", func() {})
	run("pasted", sentence(60), func() {})
}
