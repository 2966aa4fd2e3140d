package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func commitID(n int) string { return fmt.Sprintf("%040x", n) }

func TestQueueKeepsOneEntryACommit(t *testing.T) {
	queue := Queue(filepath.Join(t.TempDir(), "queue"))
	var writers sync.WaitGroup
	for n := range 20 {
		writers.Go(func() {
			for _, urgent := range []bool{true, n == 7} {
				if err := queue.Put(Entry{Commit: commitID(n), WorkTree: "/w", Urgent: urgent}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if all, urgent := queue.Entries(), queue.Urgent(); len(all) != 20 || len(urgent) != 1 || urgent[0].Commit != commitID(7) {
		t.Fatalf("%d entries, urgent %v", len(all), urgent)
	}
	if err := queue.Remove(commitID(7)); err != nil || queue.Has(commitID(7)) || !queue.Has(commitID(8)) {
		t.Errorf("after removing: %v", err)
	}
}

func TestADamagedEntryStillNamesItsCommit(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{commitID(1), "stray"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(`{"stamp":5,`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if entries := Queue(dir).Entries(); len(entries) != 1 || entries[0].Commit != commitID(1) || entries[0].Stamp != 0 {
		t.Errorf("entries %v", entries)
	}
}

func TestHistoryIsBoundedAndKeepsTheLatest(t *testing.T) {
	history := History(filepath.Join(t.TempDir(), "history"))
	const events = 500
	for n := range events {
		event := Event{Commit: commitID(n), Sessions: []string{fmt.Sprint("session-", n%2)}, Detail: strings.Repeat("x", 1000)}
		if err := history.Add(event); err != nil {
			t.Fatal(err)
		}
	}
	latest := history.Latest()
	if _, kept := latest[commitID(events-100)]; !kept || len(latest) > events*2/3 {
		t.Errorf("%d events are kept", len(latest))
	}
	event, _ := history.Last(func(e Event) bool { return e.Commit != commitID(events-2) }, "session-0")
	if event.Commit != commitID(events-4) {
		t.Errorf("last is %s", event.Commit)
	}
}
