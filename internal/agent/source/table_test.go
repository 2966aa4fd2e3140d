package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestOriginsAreReadOnceForEachVersionOfALog(t *testing.T) {
	const count = crowd + 10
	path, longAgo := filepath.Join(t.TempDir(), "table"), time.Now().Add(-2*dormancy)
	logs, truth, position := make([]Log, count), make([]Origin, count), map[string]int{}
	for i := range logs {
		logs[i] = Log{Path: fmt.Sprint("/logs/", i), Size: 1, Modified: longAgo}
		truth[i], position[logs[i].Path] = Origin{Session: fmt.Sprint(i), Dir: "/work"}, i
	}
	check := func(when string, wantReads int) {
		t.Helper()
		reads, table := 0, OpenTable(path, nil)
		got := Scope{Table: table}.origins(logs, func(log Log) Origin {
			reads++
			return truth[position[log.Path]]
		})
		if table.Save(nil); !slices.Equal(got, truth) || reads != wantReads {
			t.Errorf("%s: %d logs were read, want %d; the origins are right: %t", when, reads, wantReads, slices.Equal(got, truth))
		}
	}
	check("at first", count)
	check("with no change", 0)

	logs[0].Size, truth[0].Dir = 2, "/work/shop"
	logs[1].Modified, truth[1].Thread = time.Now(), "subagent"
	logs[2].Size, truth[2].Dir = 2, ""
	check("after three logs changed", 3)
	check("with one whose folder is unknown", 1)

	if err := os.Truncate(path+"-dormant", 100); err != nil {
		t.Fatal(err)
	}
	check("after the dormant rows were cut short", count-2)
}
