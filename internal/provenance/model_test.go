package provenance_test

import (
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestMergeCountsEachStepOnceInItsFullestForm(t *testing.T) {
	session := func() provenance.Session {
		call := &provenance.Call{Action: provenance.ActionCommand, Target: "make", Outcome: provenance.Succeeded}
		return provenance.Session{
			Agent: "demo", ID: "s", Usage: []provenance.Usage{{ID: "0"}, {ID: "1"}},
			Steps: []provenance.Step{{ID: "0", Kind: provenance.Prompt, Time: epoch}, {ID: "1", Kind: provenance.ToolCall, Time: epoch.Add(time.Minute), Call: call}},
		}
	}
	started, finished := session(), session()
	started.Steps[1].Call.Outcome = provenance.Pending
	finished.Usage[1].Output = 7
	for _, merged := range []provenance.Session{provenance.Merge(started, finished), provenance.Merge(finished, started)} {
		if len(merged.Steps) != 2 || merged.Steps[1].Call.Outcome != provenance.Succeeded || len(merged.Usage) != 2 || merged.Usage[1].Output != 7 {
			t.Errorf("got %+v", merged)
		}
	}
}

// Stored notes depend on these values.
func TestFingerprintOf(t *testing.T) {
	for line, want := range map[string]provenance.Fingerprint{"": 0x811c9dc5, " \t\r": 0x811c9dc5, "foobar": 0xbf9cf968, "\tfoo bar\r": 0xbf9cf968} {
		if got := provenance.FingerprintOf(line); got != want {
			t.Errorf("%q: got %#x, want %#x", line, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	tokens := provenance.Tokens{Input: 1, Output: 20, CacheRead: 300, CacheWrite: 4000}
	if got := tokens.Add(tokens).Total(); got != 8642 {
		t.Errorf("got %d", got)
	}
}
