package agent_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

var (
	benchHome = flag.String("home", readertest.Path("claudecode/interactive"), "the home directory whose logs BenchmarkScan reads")
	benchSize = flag.Int("megabytes", 128, "the size of BenchmarkUnansweredCalls' log")
)

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkScan compares building sessions with only decoding the same records.
func BenchmarkScan(b *testing.B) {
	logs, _ := agent.Find(readertest.Env(*benchHome), agent.Scope{})
	run := func(name string, read func(*testing.B, agent.Log)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var size int64
				for _, log := range logs {
					read(b, log)
					size += log.Size
				}
				b.SetBytes(size)
			}
		})
	}
	run("ctx", func(b *testing.B, log agent.Log) {
		_, err := agent.Scan(log, agent.Cursor{}, func(agent.Segment) bool { return true })
		must(b, err)
	})
	run("encoding-json", func(b *testing.B, log agent.Log) {
		data, err := os.ReadFile(log.Path)
		must(b, err)
		for line := range bytes.Lines(data) {
			must(b, json.Unmarshal(line, new(any)))
		}
	})
}

// BenchmarkUnansweredCalls measures memory in the worst case for segments.
func BenchmarkUnansweredCalls(b *testing.B) {
	file, err := os.Create(filepath.Join(b.TempDir(), "log.jsonl"))
	must(b, err)
	content, size := bytes.Repeat([]byte(`a line of code\n`), 100), 0
	for i := 0; size < *benchSize<<20; i++ {
		n, err := fmt.Fprintf(file, `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"%d","name":"Write",`+
			`"input":{"file_path":"/a","content":"%s"}}]}}`+"\n", i, content)
		must(b, err)
		size += n
	}
	must(b, file.Close())
	b.SetBytes(int64(size))
	for b.Loop() {
		_, err := agent.Scan(agent.Log{Agent: "claude-code", Path: file.Name()}, agent.Cursor{}, func(agent.Segment) bool { return true })
		must(b, err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}

// BenchmarkFind looks for one session among 5,000 in 500 other projects.
func BenchmarkFind(b *testing.B) {
	home := b.TempDir()
	for i := range 5001 {
		dir := filepath.Join(home, ".claude", "projects", fmt.Sprintf("-srv-code-project%d", i/10))
		must(b, os.MkdirAll(dir, 0o700))
		must(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), nil, 0o600))
	}
	for name, dirs := range map[string][]string{"one-project": {"/srv/code/project500"}, "everything": nil} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if logs, _ := agent.Find(readertest.Env(home), agent.Scope{Dirs: dirs}); len(logs) == 0 {
					b.Fatal("no logs")
				}
			}
		})
	}
}
