package notes_test

import (
	"crypto/sha1"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/testrepo"
	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

// A clone is a scratch repository and its store.
type clone struct {
	*testrepo.Repo
	*notes.Store
	t testing.TB
}

func newClone(t testing.TB, options ...string) clone { return cloneOf(t, testrepo.New(t, options...)) }

func cloneOf(t testing.TB, repo *testrepo.Repo) clone {
	return clone{repo, notes.Open(notes.Location(repo.Location)), t}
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
