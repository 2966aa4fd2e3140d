package gogit_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/notes/gogit"
	"github.com/git-ctx/ctx/provenance"
)

func Example() {
	repo, head := exampleRepository() // or git.PlainOpen, or git.Clone and a fetch of gogit.RefSpec
	reader, err := gogit.Open(repo)
	check(err)
	lines, err := reader.Blame(context.Background(), head, "cart.py")
	check(err)
	for _, line := range lines {
		fmt.Println(line.Origin, line.Text)
	}
	note, err := reader.Note(lines[1].Commit)
	check(err)
	fmt.Println(note.Sessions()[0].Steps[0].Text)
	// Output:
	// other import math
	// agent TAX = 0.2
	// Add the tax rate
}

// exampleRepository is in memory, and has one commit with its note.
func exampleRepository() (*git.Repository, plumbing.Hash) {
	const content = "import math\nTAX = 0.2\n"
	repo := must(git.Init(memory.NewStorage(), nil))
	store := func(value object.Object) plumbing.Hash {
		encoded := &plumbing.MemoryObject{}
		check(value.Encode(encoded))
		return must(repo.Storer.SetEncodedObject(encoded))
	}
	commitFile := func(name string, content []byte) (commit, blob plumbing.Hash) {
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(plumbing.BlobObject)
		must(encoded.Write(content))
		blob = must(repo.Storer.SetEncodedObject(encoded))
		tree := store(&object.Tree{Entries: []object.TreeEntry{{Name: name, Mode: filemode.Regular, Hash: blob}}})
		return store(&object.Commit{TreeHash: tree}), blob
	}
	head, blob := commitFile("cart.py", []byte(content))
	tip, _ := commitFile(head.String(), noteOn("s1", "cart.py", blob.String(), content, 2).Bytes())
	check(repo.Storer.SetReference(plumbing.NewHashReference(notes.Ref, tip)))
	return repo, head
}

// noteOn credits a session with one line of a file.
func noteOn(session, path, blob, content string, line int) *notes.Note {
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "demo", ID: session, Steps: []provenance.Step{{ID: "p1", Kind: provenance.Prompt, Text: "Add the tax rate"}}})
	note.AddFile(provenance.Claim{Path: path, Blob: blob, Runs: []provenance.Run{{
		Line: line, Prints: []provenance.Fingerprint{provenance.FingerprintOf(strings.Split(content, "\n")[line-1])},
		Source: provenance.Source{Origin: provenance.Agent, Agent: "demo", Session: session, Call: "c1"},
	}}})
	return note
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
