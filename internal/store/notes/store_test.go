package notes_test

import (
	"crypto/sha1"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// A clone is a scratch repository and its store.
type clone struct {
	*testrepo.Repo
	*notes.Store
	t testing.TB
}

func newClone(t testing.TB, options ...string) clone { return cloneOf(t, testrepo.New(t, options...)) }

func cloneOf(t testing.TB, repo *testrepo.Repo) clone {
	return clone{repo, notes.In(repo.Repo), t}
}

// prompted returns a note in which a session has one prompt for each text.
func prompted(session string, texts ...string) *notes.Note {
	s := provenance.Session{Agent: "some-agent", ID: session}
	for i, text := range texts {
		id := fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(text)))
		s.Steps = append(s.Steps, provenance.Step{ID: id, Kind: provenance.StepKind(notes.KindPrompt), Time: time.Unix(int64(1e9+i), 0), Text: text})
	}
	note := &notes.Note{}
	note.AddSession(s)
	return note
}

func fakeCommit(i int) string { return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, i))) }

func (c clone) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c clone) add(commit string, note *notes.Note) {
	c.t.Helper()
	c.must(c.Add(c.t.Context(), map[string]*notes.Note{commit: note}))
}

// expect checks the texts that the store gives for a commit, in any order.
func (c clone) expect(commit string, want ...string) {
	c.t.Helper()
	found, err := c.Read(c.t.Context(), commit)
	c.must(err)
	var got []string
	for _, session := range found[commit].Sessions() {
		for _, step := range session.Steps {
			got = append(got, step.Text)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		c.t.Fatalf("the note of %.8s says %q, want %q", commit, got, want)
	}
}

func TestAddIsAUnionThatGitCanRead(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			c := newClone(t, "--object-format="+format)
			commit := c.CommitAll("one")
			testrepo.WriteFile(t, c.Home+"/.gitconfig", "[user]\nuseConfigOnly = true\n")
			c.expect(commit)
			c.add(commit, prompted("s", "first"))
			c.add(commit, prompted("s", "second"))
			c.expect(commit, "first", "second")
			if shown := c.Git("notes", "--ref=ctx", "show", commit); !strings.Contains(shown, "second") {
				t.Errorf("git shows %q", shown)
			}
			tip := c.Git("rev-parse", notes.Ref)
			if c.add(commit, prompted("s", "first")); c.Git("rev-parse", notes.Ref) != tip {
				t.Error("adding nothing new made a commit")
			}
			c.must(c.Replace(t.Context(), map[string]*notes.Note{commit: prompted("s", "third")}))
			c.expect(commit, "third")
			c.must(c.Replace(t.Context(), map[string]*notes.Note{commit: nil}))
			if listed, err := c.List(t.Context()); err != nil || len(listed) != 0 {
				t.Errorf("after removal: %v, %v", listed, err)
			}
			c.Git("fsck", "--strict")
		})
	}
}

func TestBadIDsAreRefused(t *testing.T) {
	c := newClone(t)
	for _, id := range []string{"", "HEAD", "abc123", strings.Repeat("A", 40), strings.Repeat("a", 39) + "\n"} {
		_, readErr := c.Read(t.Context(), id)
		addErr := c.Add(t.Context(), map[string]*notes.Note{id: prompted("s", "text")})
		if readErr == nil || addErr == nil {
			t.Errorf("%q: Read gave %v, Add gave %v", id, readErr, addErr)
		}
	}
}

// plant commits files to a notes ref, as any other program might.
func (c clone) plant(ref, message string, files map[string][]byte) {
	c.t.Helper()
	stream := fmt.Sprintf("commit %s\ncommitter Other <o@example.com> 1 +0000\ndata %d\n%s\n", ref, len(message), message)
	if tip := c.Git("rev-list", "--no-walk", "--ignore-missing", ref, "--"); tip != "" {
		stream += "from " + tip + "\n"
	}
	for path, data := range files {
		if stream += "D " + path + "\n"; data != nil {
			stream += fmt.Sprintf("M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
		}
	}
	_, err := c.Command(c.t.Context(), "fast-import", "--quiet").Input(strings.NewReader(stream)).Output()
	c.must(err)
}

func TestOneCommitAtSeveralDepths(t *testing.T) {
	c, id := newClone(t), fakeCommit(1)
	c.plant(notes.Ref, "by hand", map[string][]byte{
		id:                                    prompted("s", "flat").Bytes(),
		id[:2] + "/" + id[2:4] + "/" + id[4:]: prompted("s", "deep").Bytes(),
		"sessions/README":                     []byte("not a note"),
	})
	c.expect(id, "flat", "deep")
	if listed, err := c.List(t.Context()); err != nil || len(listed) != 1 || len(listed[id]) != 2 {
		t.Errorf("List gave %v, %v", listed, err)
	}
	c.add(id, prompted("s", "new"))
	c.expect(id, "flat", "deep", "new")
	if paths := strings.Fields(c.Git("ls-tree", "-r", "--name-only", notes.Ref)); len(paths) != 2 || paths[1] != "sessions/README" {
		t.Errorf("the tree has %q, want one note and the other file", paths)
	}
}

func manyNotes(from, to int) map[string]*notes.Note {
	batch := map[string]*notes.Note{}
	for i := from; i < to; i++ {
		batch[fakeCommit(i)] = prompted("s", fmt.Sprint("prompt ", i))
	}
	return batch
}

func TestTreesStaySmallAndSurviveGitsOwnFanOut(t *testing.T) {
	c := newClone(t)
	for from := 0; from < 800; from += 200 {
		c.must(c.Add(t.Context(), manyNotes(from, from+200)))
	}
	if entries := strings.Count(c.Git("ls-tree", notes.Ref), "\n"); entries > 512 {
		t.Errorf("the root has %d entries", entries)
	}
	c.CommitAll("one")
	c.Git("notes", "--ref=ctx", "add", "-m", "words", "HEAD")
	tip := c.Git("rev-parse", notes.Ref)
	if c.must(c.Recover(t.Context())); c.Git("rev-parse", notes.Ref) != tip {
		t.Error("notes that git only moved were taken for lost")
	}
	if listed, err := c.List(t.Context()); err != nil || len(listed) != 801 {
		t.Errorf("List gave %d notes, %v", len(listed), err)
	}
	c.expect(fakeCommit(7), "prompt 7")
}

func TestReadJoinsFetchedNotesAndAppliesTheirTombstones(t *testing.T) {
	c, one, two := newClone(t), fakeCommit(1), fakeCommit(2)
	c.add(one, prompted("mine", "local"))
	c.add(two, prompted("gone", "secret"))
	before, err := c.List(t.Context())
	c.must(err)
	ledger := &notes.Note{}
	ledger.AddTombstone(notes.Tombstone{Agent: "some-agent", Session: "gone"})
	c.plant("refs/notes/remotes/origin/ctx", "fetched", map[string][]byte{
		one: prompted("theirs", "fetched").Bytes(), c.Git("hash-object", "-t", "tree", "--stdin"): ledger.Bytes(),
	})
	c.expect(one, "local", "fetched")
	c.expect(two)
	if after, err := c.List(t.Context()); err != nil || len(after) != 2 || slices.Equal(before[two], after[two]) {
		t.Errorf("an index would miss the tombstone: %v, then %v, %v", before, after, err)
	}
	c.must(c.Add(t.Context(), map[string]*notes.Note{fakeCommit(3): prompted("gone", "backfilled"), fakeCommit(4): prompted("s", "x")}))
	if strings.Contains(c.history(), "backfilled") {
		t.Error("a batch stored text that a teammate had forgotten")
	}
}

func TestAnOversizeNoteIsNeitherReadNorOverwritten(t *testing.T) {
	c, big, small := newClone(t), fakeCommit(1), fakeCommit(2)
	c.Git("config", "core.compression", "1")
	c.plant(notes.Ref, "big", map[string][]byte{big: make([]byte, notes.MaxSize+1)})
	err := c.Add(t.Context(), map[string]*notes.Note{big: prompted("s", "more"), small: prompted("s", "fine")})
	if err == nil || !strings.Contains(err.Error(), "larger than 64 MB") {
		t.Errorf("Add gave %v", err)
	}
	c.expect(small, "fine")
	c.must(c.Recover(t.Context()))
	if found, err := c.Read(t.Context(), big); err != nil || found[big].Damaged() != 1 || found[big].Len() != 0 {
		t.Errorf("Read gave %v, %v", found, err)
	}
}

// history returns all that any ref or reflog leads to.
func (c clone) history() string {
	return c.Git("log", "--all", "--reflog", "--patch", "--text", "--root")
}

// everything returns all objects, reachable or not.
func (c clone) everything() string { return c.Git("cat-file", "--batch-all-objects", "--batch") }

func BenchmarkAdd(b *testing.B) {
	for _, size := range []struct{ notes, tombstones int }{{1, 0}, {100_000, 0}, {1, 1000}} {
		c, next := newClone(b), size.notes
		c.must(c.Add(b.Context(), manyNotes(0, size.notes)))
		var tombstones []notes.Tombstone
		for i := range size.tombstones {
			tombstones = append(tombstones, notes.Tombstone{Agent: "some-agent", Session: fakeCommit(i)})
		}
		_, err := c.Forget(b.Context(), tombstones...)
		c.must(err)
		b.Run(fmt.Sprintf("notes=%d/tombstones=%d", size.notes, size.tombstones), func(b *testing.B) {
			for b.Loop() {
				c.add(fakeCommit(next), prompted("s", fmt.Sprint("prompt ", next)))
				next++
			}
		})
	}
}
