package slim

import (
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
)

func TestItemsTickedOffAfterTheCommitAreNotOpen(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(1e9+second, 0) }
	session := provenance.Session{Steps: []provenance.Step{
		{ID: "1", Kind: provenance.Prompt, Time: at(1), Text: "Add tax to the cart"},
		{ID: "2", Kind: provenance.Tasks, Time: at(2), List: &[]provenance.Item{{Text: "Add tax"}, {Text: "Round it"}}},
		{ID: "3", Kind: provenance.Tasks, Time: at(9), List: &[]provenance.Item{{Text: "Add tax", Done: true}, {Text: "Round it"}, {Text: "Other work"}}},
		{ID: "4", Kind: provenance.Message, Time: at(10), Text: "Tax is in."},
	}}
	if open := intent.Read(Session(session, Options{Until: at(5)}).Steps).Open(); len(open) != 1 || open[0] != "Round it" {
		t.Errorf("open: %q", open)
	}
}
