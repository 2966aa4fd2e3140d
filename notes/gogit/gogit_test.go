package gogit_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
	"github.com/git-ctx/ctx/notes/gogit"
)

func storeOf(repo *testrepo.Repo) *notes.Store { return notes.In(repo.Repo) }

func open(repo *testrepo.Repo) *gogit.Reader {
	return must(gogit.Open(must(git.PlainOpen(repo.WorkTree))))
}

func titled(session string) *notes.Note {
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "bot", ID: session, Title: "title of " + session})
	return note
}

func add(t *testing.T, repo *testrepo.Repo, commit string, note *notes.Note) {
	check(storeOf(repo).Add(t.Context(), map[string]*notes.Note{commit: note}))
}

func TestNoteIsWhatTheStoreReads(t *testing.T) {
	origin := testrepo.New(t)
	bare, noted := origin.CommitAll("bare"), origin.CommitAll("noted")
	add(t, origin, noted, titled("fetched"))
	must(storeOf(origin).Forget(t.Context(), notes.Tombstone{Agent: "bot", Session: "forgotten"}))
	clone := origin.Clone()
	if _, err := open(clone).Note(plumbing.NewHash(noted)); !errors.Is(err, gogit.ErrNoNote) {
		t.Errorf("before the fetch: %v", err)
	}
	add(t, clone, noted, notes.Merge(titled("local"), titled("forgotten")))
	clone.Git("fetch", "origin", gogit.RefSpec("origin").String())
	clone.Git("gc", "--quiet")
	want := must(storeOf(clone).Read(t.Context(), noted))[noted]

	t.Setenv("PATH", "")
	reader := open(clone)
	got := must(reader.Note(plumbing.NewHash(noted)))
	text := string(got.Bytes())
	if !(*notes.Note)(got).Equal(want) || !strings.Contains(text, "title of fetched") || !strings.Contains(text, "title of local") || strings.Contains(text, "title of forgotten") {
		t.Errorf("got\n%swant\n%s", text, want.Bytes())
	}
	if _, err := reader.Note(plumbing.NewHash(bare)); !errors.Is(err, gogit.ErrNoNote) {
		t.Errorf("a commit with no note: %v", err)
	}
}

func TestOpenNamesARefThatHoldsNoNotes(t *testing.T) {
	repo := testrepo.New(t)
	repo.Git("update-ref", notes.Ref, repo.CommitAll("start")+"^{tree}")
	if _, err := gogit.Open(must(git.PlainOpen(repo.WorkTree))); err == nil || !strings.Contains(err.Error(), notes.Ref) {
		t.Errorf("got %v", err)
	}
}

// go-git is a second implementation of git: it must decode every object that the
// store writes, encode it to the same id, and find every note at any depth.
func TestGoGitAgreesWithTheStoresObjects(t *testing.T) {
	repo := testrepo.New(t)
	written := map[string]*notes.Note{}
	for _, size := range []int{3, 600, 1} {
		batch := map[string]*notes.Note{}
		for range size {
			name := fmt.Sprint(len(written))
			id := plumbing.ComputeHash(plumbing.CommitObject, []byte(name)).String()
			batch[id], written[id] = titled(name), titled(name)
		}
		check(storeOf(repo).Add(t.Context(), batch))
	}
	second := must(git.PlainOpen(repo.WorkTree))
	check(must(second.Objects()).ForEach(func(decoded object.Object) error {
		encoded := &plumbing.MemoryObject{}
		if err := decoded.Encode(encoded); err != nil || encoded.Hash() != decoded.ID() {
			t.Errorf("%s %s encodes as %s: %v", decoded.Type(), decoded.ID(), encoded.Hash(), err)
		}
		return nil
	}))
	tip := must(second.CommitObject(must(second.Reference(notes.Ref, true)).Hash()))
	reader, files := open(repo), 0
	check(must(tip.Files()).ForEach(func(file *object.File) error {
		id := strings.ReplaceAll(file.Name, "/", "")
		if files++; string(must(io.ReadAll(must(file.Reader())))) != string(written[id].Bytes()) || !(*notes.Note)(must(reader.Note(plumbing.NewHash(id)))).Equal(written[id]) {
			t.Errorf("%s differs from what was written", file.Name)
		}
		return nil
	}))
	if files != len(written) {
		t.Errorf("the tree has %d notes of %d", files, len(written))
	}
}

// commitAs commits a file, with a note that credits a session with one line of it.
func commitAs(t *testing.T, repo *testrepo.Repo, session, path, content string, line int) {
	repo.Write(path, content)
	commit := repo.CommitAll(session)
	add(t, repo, commit, (*notes.Note)(noteOn(session, path, repo.Git("rev-parse", "HEAD:"+path), content, line)))
}

func TestBlameAgreesWithGit(t *testing.T) {
	repo := testrepo.New(t)
	const rest = "first by hand\nsecond by hand\nthird by hand\n"
	commitAs(t, repo, "one", "a.txt", "alpha(1)\n"+rest, 1)
	repo.Git("switch", "--quiet", "--create", "side")
	commitAs(t, repo, "two", "a.txt", "alpha(1)\n"+rest+"omega\n", 5)
	repo.Git("switch", "--quiet", "main")
	repo.Write("a.txt", "unrecorded\n    alpha( 1 )\n"+rest)
	repo.CommitAll("indent")
	repo.Git("merge", "--quiet", "--no-edit", "side")
	repo.Git("mv", "a.txt", "b.txt")
	head := repo.CommitAll("rename")

	var got []string
	want := must(query.New(repo.Repo, config.Config{}).Blame(t.Context(), query.BlameOptions{Path: "b.txt"})).Lines
	for i, line := range must(open(repo).Blame(t.Context(), plumbing.NewHash(head), "b.txt")) {
		got = append(got, string(line.Origin)+line.Session)
		if line.Source != want[i].Source || line.Text != want[i].Text || line.Commit.String() != want[i].Written.Commit.ID {
			t.Errorf("line %d: got %v, want %v", i+1, line, want[i])
		}
	}
	if got := strings.Join(got, " "); got != "unrecorded agentone other other other agenttwo" {
		t.Errorf("got %s", got)
	}
	if _, err := open(repo).Blame(t.Context(), plumbing.NewHash(head), "a.txt"); !errors.Is(err, object.ErrFileNotFound) {
		t.Errorf("a missing file: %v", err)
	}
	shallow := must(open(repo.Clone("--no-local", "--depth=1")).Blame(t.Context(), plumbing.NewHash(head), "b.txt"))
	if shallow[1].Origin != provenance.Unrecorded || shallow[1].Commit.String() != head {
		t.Errorf("in a shallow clone: %v", shallow[1])
	}
}
