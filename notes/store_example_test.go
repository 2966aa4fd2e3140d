package notes_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

const exampleCommit = "5f0c2a9e41d7b3c86e1f0a2b9d4c7e8f3a6b1d05"

// exampleStore returns the store of a new repository, in which one commit has a note.
func exampleStore(ctx context.Context) (store *notes.Store, remove func()) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	create := exec.CommandContext(ctx, "git", "init", dir)
	create.Env = env
	check(create.Run())

	location, err := notes.Locate(ctx, dir, env)
	check(err)
	store = notes.Open(location)
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "demo", ID: "s1", Title: "Add a discount"})
	check(store.Add(ctx, map[string]*notes.Note{exampleCommit: note}))
	return store, func() { check(os.RemoveAll(dir)) }
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleStore_Add() {
	ctx := context.Background()
	store, remove := exampleStore(ctx) // notes.Open, after notes.Locate
	defer remove()

	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "demo", ID: "s2", Title: "Round the total"})
	check(store.Add(ctx, map[string]*notes.Note{exampleCommit: note}))

	found, err := store.Read(ctx, exampleCommit)
	check(err)
	for _, session := range found[exampleCommit].Sessions() {
		fmt.Println(session.ID, session.Title)
	}
	// Unordered output:
	// s1 Add a discount
	// s2 Round the total
}

func ExampleStore_Forget() {
	ctx := context.Background()
	store, remove := exampleStore(ctx)
	defer remove()

	_, err := store.Forget(ctx, notes.Tombstone{Agent: "demo", Session: "s1"})
	check(err)

	found, err := store.Read(ctx, exampleCommit)
	check(err)
	session := found[exampleCommit].Sessions()[0]
	fmt.Printf("%s %q\n", session.ID, session.Title)
	// Output: s1 ""
}
