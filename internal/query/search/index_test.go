package search

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func (f *fixture) files() []string {
	paths, err := filepath.Glob(filepath.Join(f.dir, "*"))
	f.check(err)
	return paths
}

func TestOnlyNewNotesAreIndexed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.commit(noteOf("s1", "walrus"))
	f.findOne("walrus")
	path := f.files()[0]
	before, err := os.Stat(path)
	f.check(err)

	f.commit(noteOf("s2", "narwhal"))
	f.findOne("narwhal")
	if after, err := os.Stat(path); err != nil || !os.SameFile(before, after) || len(f.files()) != 2 {
		t.Errorf("the first segment was not kept beside a second: %v, %v", f.files(), err)
	}

	f.check(f.store.Add(t.Context(), map[string]*notes.Note{first: noteOf("s3", "beluga")}))
	f.findOne("beluga")
	f.Git("notes", "--ref", notes.Ref, "remove", first)
	if hits := f.find("walrus").Hits; len(hits) > 0 || len(f.files()) != 1 {
		t.Errorf("a removed note left %v and %v", hits, f.files())
	}
}

func TestSmallSegmentsAreJoined(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const count = maxPartial + 2
	for i := range count {
		f.commit(noteOf(fmt.Sprint("s", i), "walrus"))
		_, err := f.update(t.Context())
		f.check(err)
	}
	if hits := f.find("walrus").Hits; len(hits) != count || len(f.files()) != 1 {
		t.Errorf("got %d hits from %d files", len(hits), len(f.files()))
	}
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.commit(noteOf("s", "walrus"))
	f.findOne("walrus")
	path := f.files()[0]
	whole, err := os.ReadFile(path)
	f.check(err)
	for name, damaged := range map[string][]byte{
		"empty":        nil,
		"cut short":    whole[:len(whole)/2],
		"changed word": bytes.Replace(whole, []byte("walrus"), []byte("walnut"), 1),
		"other format": bytes.Replace(whole, []byte(format), []byte("ctx search 0\n"), 1),
	} {
		f.check(os.WriteFile(path, damaged, 0o644))
		f.findOne("walrus")
		if now, _ := os.ReadFile(path); !bytes.Equal(now, whole) {
			t.Errorf("%s: the file was not written again", name)
		}
	}
}

// A file in the folder's place stops even root from writing.
func TestSearchWorksWhereNothingCanBeSaved(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.commit(noteOf("s", "walrus"))
	testrepo.WriteFile(t, filepath.Dir(f.dir), "")
	f.findOne("walrus")
}

func TestFetchedTombstoneLeavesNoWordsInTheIndex(t *testing.T) {
	t.Parallel()
	origin := newFixture(t)
	origin.commit(noteOf("secret", "walrus"))
	origin.commit(noteOf("public", "narwhal"))
	clone := fixtureOf(t, origin.Clone())
	clone.Git("fetch", "origin", notes.Ref+":"+notes.Ref)
	clone.findOne("walrus")

	_, err := origin.store.Forget(t.Context(), notes.Tombstone{Agent: "bot", Session: "secret"})
	origin.check(err)
	clone.Git("fetch", "origin", notes.Ref+":refs/notes/remotes/origin/ctx")
	if hits := clone.find("walrus").Hits; len(hits) > 0 {
		t.Errorf("found forgotten text: %v", hits)
	}
	clone.findOne("narwhal")
	for _, path := range clone.files() {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("walrus")) {
			t.Errorf("%s has forgotten text", path)
		}
	}
}

func TestSearchesRaceWithCommitsAndDeletion(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.commit(noteOf("s", "walrus"))
	var searches sync.WaitGroup
	for range 4 {
		searches.Go(func() {
			for range 4 {
				if result, err := f.Search(t.Context(), Options{Text: "walrus"}); err != nil || len(result.Hits) != 1 {
					t.Errorf("got %+v, %v", result, err)
				}
			}
		})
	}
	for i := range 3 {
		f.commit(noteOf(fmt.Sprint("s", i), "narwhal"))
		_ = os.RemoveAll(f.dir) // it may be refilled meanwhile
	}
	searches.Wait()
	if hits := f.find("narwhal").Hits; len(hits) != 3 {
		t.Errorf("got %d hits, want 3", len(hits))
	}
}
