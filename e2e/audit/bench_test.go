//go:build unix

package audit_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

var (
	benchSessions = flag.Int("sessions", 400, "how many sessions BenchmarkAudit reads")
	benchSize     = flag.Int("megabytes", 200, "their total size")
	benchSamples  = flag.String("samples", "", "a folder of Claude Code logs to copy, in place of synthetic ones")
)

// BenchmarkAudit sets the real command against the plainest program that gets the
// token count right, and checks that they agree.
func BenchmarkAudit(b *testing.B) {
	home, _ := testrepo.NewHome(b)
	logs, size := copySamples(b, home, samples(b))
	var plain, plainCPU time.Duration
	var first, repeat, grown cost
	var peak int64
	audit := func(total *cost) (tokens tokens) {
		cmd := command(b, home, "ctx", "audit", "--all", "--json")
		start := time.Now()
		out := output(b, cmd)
		total.Duration += time.Since(start)
		total.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		peak = max(peak, peakMemory(cmd.ProcessState))
		must(b, json.Unmarshal(out, &struct{ Tokens any }{&tokens}))
		return tokens
	}
	for b.Loop() {
		must(b, os.RemoveAll(filepath.Join(home, ".cache")))
		must(b, os.RemoveAll(filepath.Join(home, "Library")))
		counted := audit(&first)
		audit(&repeat)
		start, startCPU := time.Now(), ownCPU(b)
		if want := countTokens(b, logs); counted != want {
			b.Fatalf("ctx counts %+v, and encoding/json %+v", counted, want)
		}
		plain, plainCPU = plain+time.Since(start), plainCPU+ownCPU(b)-startCPU
		appendTo(b, logs[0], audittest.New(fmt.Sprint(time.Now().UnixNano()), "/srv/shop").Work(1, 20).Content)
		audit(&grown)
	}
	for unit, value := range map[string]float64{
		"GB": float64(size) / 1e9, "plain-s": plain.Seconds() / float64(b.N), "first-s": first.Seconds() / float64(b.N),
		"times-as-fast": plain.Seconds() / first.Seconds(), "peak-MB": float64(peak) / 1e6, "ns/op": 0,
		"cpu-ratio": plainCPU.Seconds() / first.cpu.Seconds(),
		"repeat-%":  100 * repeat.Seconds() / first.Seconds(), "grown-%": 100 * grown.Seconds() / first.Seconds(),
	} {
		b.ReportMetric(value, unit)
	}
}

// A cost has the processor's time too, which a busy machine disturbs less.
type cost struct {
	time.Duration
	cpu time.Duration
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func peakMemory(process *os.ProcessState) int64 {
	size := process.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return size
	}
	return size << 10
}

func samples(b *testing.B) []string {
	dir := *benchSamples
	if dir == "" {
		dir = b.TempDir()
		for i := range uint64(20) {
			log := audittest.New(fmt.Sprint("sample", i), "/srv/shop").Work(i, 150)
			must(b, os.WriteFile(filepath.Join(dir, log.ID+".jsonl"), log.Content, 0o600))
		}
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	if err != nil || len(paths) == 0 {
		b.Fatalf("no *.jsonl in %s (%v)", dir, err)
	}
	return paths
}

// copySamples gives each copy fresh ids, and cuts it so that the total comes out right.
func copySamples(b *testing.B, home string, samples []string) (logs []string, size int) {
	sessionID := regexp.MustCompile(`"sessionId":"[^"]*"`)
	for i := 0; i < *benchSessions || size < *benchSize*1e6; i++ {
		content, err := os.ReadFile(samples[i%len(samples)])
		must(b, err)
		if share := (*benchSize*1e6 - size) / max(1, *benchSessions-i-len(samples)); share < len(content) {
			share = max(share, min(len(content), 64<<10))
			content = content[:share+bytes.IndexByte(content[share:], '\n')+1]
		}
		id := fmt.Sprintf("%08x-0000-4000-8000-000000000000", i)
		if old := sessionID.Find(content); old != nil {
			content = bytes.ReplaceAll(content, old, []byte(`"sessionId":"`+id+`"`))
		}
		for _, prefix := range []string{`"msg_`, `"toolu_`} {
			content = bytes.ReplaceAll(content, []byte(prefix), []byte(prefix+id[:8]))
		}
		path := filepath.Join(home, ".claude", "projects", fmt.Sprint("-srv-project", i%40), id+".jsonl")
		testrepo.WriteFile(b, path, string(content))
		logs, size = append(logs, path), size+len(content)
	}
	return logs, size
}

func appendTo(b *testing.B, path string, content []byte) {
	before, err := os.ReadFile(path)
	must(b, err)
	must(b, os.WriteFile(path, append(before, content...), 0o600))
}

type tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

type message struct {
	ID    string
	Usage struct {
		Input      int64 `json:"input_tokens"`
		Output     int64 `json:"output_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
	}
}

// countTokens takes the last usage of each message id, on one thread. It decodes
// only the fields that it needs.
func countTokens(b *testing.B, logs []string) (total tokens) {
	last := map[string]tokens{}
	buffer := make([]byte, 1<<20)
	for _, path := range logs {
		file, err := os.Open(path)
		must(b, err)
		lines := bufio.NewScanner(file)
		for lines.Buffer(buffer, 64<<20); lines.Scan(); {
			var record struct {
				Message message
				Data    struct{ Message struct{ Message message } } // a subagent's
			}
			_ = json.Unmarshal(lines.Bytes(), &record) // other records may have other types in these fields
			for _, m := range []message{record.Message, record.Data.Message.Message} {
				if m.ID != "" {
					last[m.ID] = tokens(m.Usage)
				}
			}
		}
		must(b, lines.Err())
		must(b, file.Close())
	}
	for _, t := range last {
		total = tokens{total.Input + t.Input, total.Output + t.Output, total.CacheRead + t.CacheRead, total.CacheWrite + t.CacheWrite}
	}
	return total
}
