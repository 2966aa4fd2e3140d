package notes_test

import (
	"bytes"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// anyNote draws from few identities, so that notes overlap and disagree.
var anyNote = rapid.Custom(func(t *rapid.T) *notes.Note {
	few := func(label string) int { return rapid.IntRange(0, 2).Draw(t, label) }
	note := &notes.Note{}
	for range rapid.IntRange(1, 6).Draw(t, "facts") {
		session := everyField()
		session.ID = fmt.Sprint("s", few("session"))
		switch rapid.IntRange(0, 7).Draw(t, "fact") {
		case 0:
			note.AddTombstone(notes.Tombstone{Agent: "demo", Session: session.ID, Before: second(3 * few("before"))})
		case 1:
			note.AddTombstone(notes.Tombstone{Agent: "demo", Session: session.ID})
		case 2:
			note.ReplaceFile(cartClaim(fmt.Sprint("c", few("call"))))
		case 3:
			note = notes.Merge(note, notes.Parse(fmt.Appendf(nil, `{"v":%d,"id":"x/-/1","kind":"x","n":%d}`, 1+few("version"), few("n"))))
		default:
			session.Title = rapid.String().Draw(t, "title")
			session.Steps[0].Text = rapid.String().Draw(t, "prompt")
			session.Steps[1].Time = second(3 * few("time"))
			session.Steps[4].Call.Outcome = []provenance.Outcome{provenance.Pending, provenance.Succeeded, provenance.Failed}[few("outcome")]
			session.Usage[0].Output = int64(9 * few("output"))
			session.Steps = session.Steps[few("first"):]
			note.AddSession(session)
		}
	}
	return note
})

func expectSameBytes(t *rapid.T, law string, a, b *notes.Note) {
	if !bytes.Equal(a.Bytes(), b.Bytes()) {
		t.Fatalf("%s:\n%s\ndiffers from\n%s", law, a.Bytes(), b.Bytes())
	}
}

func TestMergeIsAUnion(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		a, b, c := anyNote.Draw(t, "a"), anyNote.Draw(t, "b"), anyNote.Draw(t, "c")
		expectSameBytes(t, "commutative", notes.Merge(a, b), notes.Merge(b, a))
		expectSameBytes(t, "associative", notes.Merge(notes.Merge(a, b), c), notes.Merge(a, notes.Merge(b, c)))
		expectSameBytes(t, "idempotent", notes.Merge(a, a), a)
		expectSameBytes(t, "stored", notes.Parse(a.Bytes()), a)
	})
}

func TestGitsOwnMergesAreTheSameUnion(t *testing.T) {
	repo := testrepo.New(t)
	commits := []string{repo.CommitAll("a"), repo.CommitAll("b"), repo.CommitAll("c")}
	for _, mode := range []string{"cat_sort_uniq", "concatenate"} {
		seeded.Check(t, 12, func(t *rapid.T) {
			run := func(input []byte, args ...string) []byte {
				args = append([]string{"-c", "notes.rewriteRef=" + notes.Ref, "-c", "notes.rewriteMode=" + mode, "notes", "--ref", notes.Ref}, args...)
				out, err := repo.Command(t.Context(), args...).Input(bytes.NewReader(input)).Output()
				if err != nil {
					t.Fatal(err)
				}
				return out
			}
			var drawn []*notes.Note
			for _, commit := range commits {
				drawn = append(drawn, anyNote.Draw(t, "note"))
				run(drawn[len(drawn)-1].Bytes(), "add", "--force", "--file=-", commit)
			}
			// In any order, and one of them twice.
			order := rapid.Permutation(commits).Draw(t, "order")
			run(fmt.Appendf(nil, "%[1]s %[2]s\n%[2]s %[3]s\n%[1]s %[3]s\n", order[0], order[1], order[2]), "copy", "--for-rewrite=rebase")
			combined := notes.Parse(run(nil, "show", order[2]))
			expectSameBytes(t, mode, combined, notes.Merge(drawn...))
			if combined.Damaged() != 0 {
				t.Fatalf("%s damaged %d lines", mode, combined.Damaged())
			}
		})
	}
}
