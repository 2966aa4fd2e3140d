package outcome

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func commitID(n int) string { return fmt.Sprintf("%040x", n) }

func TestHistoryIsBoundedAndKeepsTheLatest(t *testing.T) {
	history := History(filepath.Join(t.TempDir(), "history"))
	const events = 500
	for n := range events {
		event := Outcome{Commit: commitID(n), Sessions: []string{fmt.Sprint("session-", n%2)}, Detail: strings.Repeat("x", 1000)}
		if err := history.Add(event); err != nil {
			t.Fatal(err)
		}
	}
	latest := history.Read().Latest()
	if _, kept := latest[commitID(events-100)]; !kept || len(latest) > events*2/3 {
		t.Errorf("%d events are kept", len(latest))
	}
	event := history.Read().Last("session-0", func(e Outcome) bool { return e.Commit != commitID(events-2) })
	if event.Commit != commitID(events-4) {
		t.Errorf("last is %s", event.Commit)
	}
}
