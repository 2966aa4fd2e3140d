package notes_test

import (
	"fmt"

	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

func ExampleParse() {
	// What `git notes --ref ctx show HEAD` prints.
	stored := `{"v":1,"ord":"0/4a1f/0","id":"session/4a1f/","kind":"session","agent":"demo","session":"s1"}
{"v":1,"ord":"1/4a1f/2026-03-01T09:00:00.000Z/000000000001","id":"prompt/4a1f/p1","kind":"prompt","agent":"demo","session":"s1","text":"Add a discount"}
`
	for _, session := range notes.Parse([]byte(stored)).Sessions() {
		fmt.Printf("%s was asked: %s\n", session.Agent, session.Steps[0].Text)
	}
	// Output: demo was asked: Add a discount
}

func ExampleMerge() {
	var mine, theirs notes.Note
	mine.AddSession(provenance.Session{Agent: "demo", ID: "s1", Title: "Rotate the keys"})
	theirs.AddTombstone(notes.Tombstone{Agent: "demo", Session: "s1"})

	session := notes.Merge(&mine, &theirs).Sessions()[0]
	fmt.Printf("%s %q\n", session.ID, session.Title)
	// Output: s1 ""
}
