package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestOriginsAreReadAgainOnlyWhenInDoubt(t *testing.T) {
	const count = 2 * leastSaving
	scope, yesterday := Scope{Cache: t.TempDir()}, time.Now().Add(-24*time.Hour)
	logs, truth := make([]Log, count), make([]Origin, count)
	position := map[string]int{}
	for i := range logs {
		logs[i] = Log{Agent: "agent", Path: fmt.Sprint("log", i), Size: 1, Modified: yesterday}
		truth[i], position[logs[i].Path] = Origin{fmt.Sprint("session", i), "", "/work/other"}, i
	}
	check := func(when string, wantReads int) {
		t.Helper()
		reads := 0
		got := scope.Origins(logs, func(log Log) Origin {
			reads++
			return truth[position[log.Path]]
		})
		if right := slices.Equal(got, truth); !right || reads != wantReads {
			t.Errorf("%s: %d logs were read, want %d; the origins are right: %t", when, reads, wantReads, right)
		}
	}
	check("at first", count)
	check("with no change", 0)

	logs[0].Size, truth[0].Dir = 2, "/work/shop"
	logs[1].Modified, truth[1].Thread = yesterday.Add(time.Nanosecond), "subagent"
	check("after two logs changed", 2)
	check("once they are remembered", 0)

	logs[0].Modified = time.Now()
	logs[1].Size, truth[1].Dir = 2, ""
	logs[2].Size, truth[2].Dir = 2, "/work/\x00"
	logs[3].Size = 2
	check("with logs that are in use, unreadable or odd", 4)
	check("with them again", 3)

	path := filepath.Join(scope.Cache, "origins-agent")
	data, err := os.ReadFile(path)
	if err != nil || os.WriteFile(path, data[:len(data)-1], 0o600) != nil {
		t.Fatal("cannot damage the cache", err)
	}
	check("after the cache was cut short", count)

	scope.Cache = ""
	check("with no cache", count)
}
