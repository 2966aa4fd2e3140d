package notes

import (
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

func TestCallsLoseTheTextOfAFileThatWasAmendedOut(t *testing.T) {
	session := provenance.Session{Agent: "a", ID: "s"}
	for id, call := range map[string]provenance.Call{
		"echo":  {Action: provenance.ActionCommand, Target: "echo walrus >> pay.txt", Dir: "hr"},
		"cut":   {Action: provenance.ActionCommand, Target: "printf 'walrus and many more…"},
		"cat":   {Action: provenance.ActionCommand, Target: "cat hr/pay.txt x", Output: "walrus"},
		"edit":  {Action: provenance.ActionEdit, Target: "hr/pay.txt", Output: "not found: walrus"},
		"build": {Action: provenance.ActionCommand, Target: "make", Output: "hr/pay.txt:1: walrus\nError 2"},
	} {
		call.Outcome = provenance.Failed
		session.Steps = append(session.Steps, provenance.Step{ID: id, Kind: provenance.ToolCall, Call: &call})
	}
	note := &Note{}
	note.AddSession(session)
	note.AddFile(provenance.Claim{Path: "hr/pay.txt", Blob: strings.Repeat("1", 40), Runs: []provenance.Run{{
		Line: 1, Source: provenance.Source{Origin: provenance.Agent, Agent: "a", Session: "s", Call: "cut"},
		Prints: []provenance.Fingerprint{provenance.FingerprintOf("walrus")},
	}}})
	got := withoutAmendedOut(note, []git.Change{{Path: "a.py"}})
	if text := string(got.Bytes()); strings.Contains(text, "walrus") || !strings.Contains(text, "Error 2") || len(got.Sessions()[0].Steps) != len(session.Steps) {
		t.Errorf("got\n%s", text)
	}
}
