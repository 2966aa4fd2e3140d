package search

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func (f *fixture) indexHas(word string) bool {
	return slices.ContainsFunc(f.files(), func(path string) bool {
		content, err := os.ReadFile(path)
		f.check(err)
		return bytes.Contains(content, []byte(word))
	})
}

func (f *fixture) alterIndex(statement string) {
	f.check(f.use(f.t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec(statement)
		return err
	}))
}

func TestOnlyNewNotesAreIndexed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.commit(noteOf("s1", "walrus"))
	f.findOne("walrus")
	f.alterIndex("UPDATE notes SET newer = true") // a mark that lasts until the note is indexed again

	f.commit(noteOf("s2", "narwhal"))
	if result := f.find("narwhal"); len(result.Hits) != 1 || len(result.Caveats) != 1 {
		t.Errorf("the first note was not kept beside a second: %+v", result)
	}
	f.check(f.store.Add(t.Context(), map[string]*notes.Note{first: noteOf("s3", "beluga")}))
	if result := f.find("beluga"); len(result.Hits) != 1 || len(result.Caveats) != 0 || !f.indexHas("walrus") {
		t.Errorf("a changed note was not indexed again: %+v", result)
	}
	f.Git("notes", "--ref", notes.Ref, "remove", first)
	if hits := f.find("walrus").Hits; len(hits) > 0 || f.indexHas("walrus") {
		t.Errorf("a removed note left its words, and the hits %v", hits)
	}
	f.findOne("narwhal")
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.commit(noteOf("s", "walrus"))
	f.findOne("walrus")
	path := f.files()[0]
	whole, err := os.ReadFile(path)
	f.check(err)
	for name, damage := range map[string]func(){
		"empty":        func() { testrepo.WriteFile(t, path, "") },
		"cut short":    func() { testrepo.WriteFile(t, path, string(whole[:len(whole)/2])) },
		"no database":  func() { testrepo.WriteFile(t, path, "stale words") },
		"other format": func() { f.alterIndex("CREATE TABLE stale (x); PRAGMA user_version = 1") },
		"older files":  func() { f.check(os.Remove(path)); testrepo.WriteFile(t, path+".segment", "stale words") },
	} {
		damage()
		if f.findOne("walrus"); !f.indexHas("walrus") || f.indexHas("stale") {
			t.Errorf("%s: the index was not written again", name)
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
	if clone.indexHas("walrus") {
		t.Error("the index has forgotten text")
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
