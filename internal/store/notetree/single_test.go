package notetree

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func write(t *testing.T, repo *testrepo.Repo, update Update) (Tip, error) {
	t.Helper()
	reader := Open(t.Context(), repo.Repo)
	defer reader.Close()
	stream, err := os.Create(filepath.Join(t.TempDir(), "stream"))
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	update.Message = "Notes"
	commit, err := reader.Write(t.Context(), update, stream)
	if err != nil {
		return Tip{}, err
	}
	if info, _ := stream.Stat(); (info.Size() == 0) != (len(update.Notes) == 1 && update.Ref != "") {
		t.Fatalf("%d notes for the ref %q made a stream of %d bytes", len(update.Notes), update.Ref, info.Size())
	}
	return reader.Tip(commit)
}

func TestOneNoteGivesTheTreeThatFastImportWould(t *testing.T) {
	for format, digits := range map[string]int{"sha1": 40, "sha256": 64} {
		repo := testrepo.New(t, "--object-format="+format)
		id := func(n int) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, n)))[:digits] }
		var tip Tip
		// The root fills up on the way, so that it has both notes and folders.
		for _, n := range []int{0, 1, 1, 253, 254, 255, 256, 257, 257} {
			notes := map[string][]byte{id(n): []byte("note on " + tip.Commit + "\n")}
			want, err := write(t, repo, Update{Base: tip, Notes: notes})
			if err != nil {
				t.Fatal(err)
			}
			repo.Git("prune") // or fast-import's objects would serve
			got, err := write(t, repo, Update{Base: tip, Notes: notes, Ref: Ref})
			if err != nil || got.Tree != want.Tree || got.Parent != tip.Commit || got.Message != want.Message {
				t.Fatalf("%s, note %d: got %+v, %v; want %+v", format, n, got, err, want)
			}
			if tip = got; n == 253 {
				for other := 2; other < n; other++ {
					notes[id(other)] = []byte("another\n")
				}
				if tip, err = write(t, repo, Update{Base: tip, Notes: notes, Ref: Ref}); err != nil {
					t.Fatal(err)
				}
			}
		}
		if !strings.Contains(repo.Git("ls-tree", Ref), "040000 tree") {
			t.Error("no note went into a folder")
		}
		repo.Git("fsck", "--strict")
	}
}

func TestOneNoteLeavesARefThatHasMovedOn(t *testing.T) {
	repo := testrepo.New(t)
	update := func(digit string) Update {
		return Update{Notes: map[string][]byte{strings.Repeat(digit, 40): []byte("note\n")}, Ref: Ref}
	}
	first, err := write(t, repo, update("a"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := write(t, repo, update("b")); !IsLockFailure(err) || repo.Git("rev-parse", Ref) != first.Commit {
		t.Errorf("a write from an old tip gave %v", err)
	}
}
