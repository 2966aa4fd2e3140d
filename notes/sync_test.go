package notes_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func TestAStoreSyncsAndForgetsThroughARemote(t *testing.T) {
	ctx, mine, theirs := t.Context(), testrepo.New(t), testrepo.New(t)
	mine.Write("cart.py", "total = 10\n")
	commit := mine.CommitAll("Add the cart")
	writer, reader := notes.Open(notes.Location(mine.Location)), notes.Open(notes.Location(theirs.Location))
	remote := notes.Remote{Name: "origin", URL: testrepo.New(t).GitDir}
	fetchedTitle := func() string {
		check(reader.Fetch(ctx, remote))
		return must(reader.Read(ctx, commit))[commit].Sessions()[0].Title
	}
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "demo", ID: "s1", Title: "Add a cart"})
	check(writer.Add(ctx, map[string]*notes.Note{commit: note}))

	sent := must(writer.Publish(ctx, notes.PublishOptions{Remote: remote, Level: notes.Prompts, Commits: []string{commit}}))
	if title := fetchedTitle(); title != "Add a cart" || len(sent.Notes[commit].Sessions()) != 1 || must(reader.List(ctx))[commit] == nil {
		t.Fatalf("sent %v, and fetched the title %q", sent, title)
	}
	if !must(writer.ForgetRemote(ctx, remote, notes.Tombstone{Agent: "demo", Session: "s1"})) || fetchedTitle() != "" {
		t.Error("the remote still has the title")
	}
}
