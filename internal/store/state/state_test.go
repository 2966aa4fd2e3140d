package state

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func commitID(n int) string { return fmt.Sprintf("%040x", n) }

func TestQueueKeepsOneEntryACommit(t *testing.T) {
	queue := Queue(filepath.Join(t.TempDir(), "queue"))
	var writers sync.WaitGroup
	for n := range 20 {
		writers.Go(func() {
			for _, urgent := range []bool{true, n == 7} {
				if err := queue.Put(outcome.Outcome{Commit: commitID(n), Pending: outcome.Pending{Urgent: urgent}}); err != nil {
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

func TestAnEntryOfTheFirstReleaseReadsWhole(t *testing.T) {
	dir := t.TempDir()
	testrepo.WriteFile(t, filepath.Join(dir, commitID(1)+".urgent"), `{"work_tree":"/w","made":"2026-01-02T03:04:05Z",`+
		`"hints":[{"Agent":"a","Session":"s"}],"heirs":["`+commitID(2)+`"],"lines":3,"stamp":4}`)
	want := outcome.Outcome{Commit: commitID(1), Made: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Lines: 3, Pending: outcome.Pending{
		WorkTree: "/w", Hints: []agent.Hint{{Agent: "a", Session: "s"}}, Heirs: []string{commitID(2)}, Stamp: 4, Urgent: true,
	}}
	if got := Queue(dir).Entries(); !reflect.DeepEqual(got, []outcome.Outcome{want}) {
		t.Errorf("got %+v", got)
	}
}
