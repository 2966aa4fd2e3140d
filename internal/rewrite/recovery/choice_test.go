package recovery

import (
	"fmt"
	"slices"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestALookUpReadsEveryNoteOnlyForACommitThatHadOne(t *testing.T) {
	repo := testrepo.New(t)
	finder := New(repo.Repo)
	add := func(from, to int) (last string) {
		batch := map[string]*notes.Note{}
		for n := from; n < to; n++ {
			last = fmt.Sprintf("%040x", n)
			batch[last] = &notes.Note{}
			batch[last].AddSession(provenance.Session{Agent: "agent", ID: "s1"})
		}
		if err := finder.store.Add(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		return last
	}
	add(1, 700)
	latest := add(700, 701)
	indexFor := func(message string) []entry {
		repo.Git("commit", "--allow-empty", "--message", message)
		choose, err := finder.choiceFor(t.Context(), []string{repo.Git("rev-parse", "HEAD")})
		if err != nil {
			t.Fatal(err)
		}
		index, err := readIndex(t.Context(), repo.Repo, finder.store, choose)
		if err != nil {
			t.Fatal(err)
		}
		return index
	}
	const allowance = notesPerLookUp + notesPerCommit
	if index := indexFor("Plain"); len(index) != allowance || !slices.ContainsFunc(index, func(e entry) bool { return e.Commit == latest }) {
		t.Errorf("the first look-up read %d notes, which must include the latest", len(index))
	}
	if index := indexFor("Plain"); len(index) != 2*allowance {
		t.Errorf("after the second, %d are read", len(index))
	}
	if index := indexFor("Squash\n\nAgent-Session: s1"); len(index) != 700 {
		t.Errorf("for a commit with a trailer, %d are read", len(index))
	}
}
