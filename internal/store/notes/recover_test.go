package notes_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestParallelWritersLoseNothingEvenToGit(t *testing.T) {
	c := newClone(t)
	head := c.CommitAll("one")
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			if err := c.Add(t.Context(), manyNotes(i, i+1)); err != nil {
				t.Error(err)
			}
		})
		if i%3 == 0 {
			// These race with each other too, and may fail.
			writers.Go(func() { _, _ = c.Run(t.Context(), "notes", "--ref=ctx", "append", "-m", "words", head) })
			writers.Go(func() { _, _ = c.Run(t.Context(), "pack-refs", "--all") })
		}
	}
	writers.Wait()
	c.must(c.Recover(t.Context()))
	listed, err := c.List(t.Context())
	if delete(listed, head); err != nil || len(listed) != 12 {
		t.Errorf("%d of 12 notes are left, %v", len(listed), err)
	}
}

func TestRecoverRestoresWhatWasOverwritten(t *testing.T) {
	one, two := fakeCommit(1), fakeCommit(2)
	for name, damage := range map[string]func(clone){
		"git's copy after an amend": func(c clone) {
			c.plant(notes.Ref, "Notes added by 'git commit --amend'", map[string][]byte{one: prompted("s", "first").Bytes(), two: nil})
		},
		"a forced fetch": func(c clone) { c.Git("update-ref", notes.Ref, notes.Ref+"~2") },
	} {
		t.Run(name, func(t *testing.T) {
			c := newClone(t)
			c.add(one, prompted("s", "first"))
			c.add(one, prompted("s", "grown"))
			c.add(two, prompted("s", "second"))
			damage(c)
			c.expect(two)
			c.must(c.Recover(t.Context()))
			c.expect(one, "first", "grown")
			c.expect(two, "second")
		})
	}
}

func TestWhatAPersonRemovesStaysRemoved(t *testing.T) {
	for _, removal := range []string{"notes --ref=ctx remove HEAD", "notes --ref=ctx add -f -m words HEAD", "update-ref -d " + notes.Ref} {
		c := newClone(t)
		head := c.CommitAll("one")
		c.add(head, prompted("s", "text"))
		c.Git(strings.Fields(removal)...)
		c.add(fakeCommit(1), prompted("s", "other"))
		c.must(c.Recover(t.Context()))
		c.expect(head)
	}
}

func TestALockedRefDelaysANoteAndLosesNone(t *testing.T) {
	c := newClone(t)
	lock := filepath.Join(c.CommonDir, notes.Ref+".lock")
	testrepo.WriteFile(t, lock, "")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := c.Add(ctx, manyNotes(1, 2)); err == nil {
		t.Fatal("a write went past git's lock")
	}
	c.must(os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Minute)))
	c.must(c.Recover(t.Context()))
	c.expect(fakeCommit(1), "prompt 1")
	c.expectNoLitter()
}

// A file where git wants a folder makes its writes fail as on a full disk.
func TestAWriteThatGitCannotFinishIsKept(t *testing.T) {
	c := newClone(t)
	blocked := []string{filepath.Join(c.CommonDir, "objects", "pack")}
	for n := range 256 {
		blocked = append(blocked, filepath.Join(c.CommonDir, "objects", fmt.Sprintf("%02x", n)))
	}
	for _, folder := range blocked {
		c.must(os.RemoveAll(folder))
		testrepo.WriteFile(t, folder, "")
	}
	if err := c.Add(t.Context(), manyNotes(1, 2)); err == nil || !strings.Contains(err.Error(), "cannot store the note") {
		t.Fatalf("Add gave %v", err)
	}
	for _, file := range blocked {
		c.must(os.Remove(file))
	}
	c.add(fakeCommit(2), prompted("s", "next"))
	c.expect(fakeCommit(1), "prompt 1")
	c.expectNoLitter()
}

func TestADamagedJournalDoesNotStopWrites(t *testing.T) {
	c := newClone(t)
	c.add(fakeCommit(1), prompted("s", "first"))
	testrepo.WriteFile(t, c.StatePath("journal", "0.batch"), "{orphan\n\x00\x00\x00\n\n../x true\n"+fakeCommit(1)+" false\n{\"v\":1,\"id")
	testrepo.WriteFile(t, c.StatePath("journal", "0.scratch"), "half a stream")
	for _, tip := range []string{"\x00\x00", fakeCommit(9)} {
		testrepo.WriteFile(t, c.StatePath("journal", "tip"), tip)
		c.add(fakeCommit(1), prompted("s", "second"))
	}
	c.expect(fakeCommit(1), "first", "second")
	c.expectNoLitter()
}

func (c clone) expectNoLitter() {
	c.t.Helper()
	for _, pattern := range []string{"fast_import_crash*", "ctx/journal/*.*", "refs/notes/*.lock", "refs/ctx/*"} {
		if left, _ := filepath.Glob(filepath.Join(c.CommonDir, pattern)); len(left) > 0 {
			c.t.Errorf("left behind: %q", left)
		}
	}
}
