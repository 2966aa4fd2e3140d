// Package audittest writes Claude Code logs with chosen failures, times and
// tokens. Unlike agentsim, it changes no files.
package audittest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

// The tokens of every response.
const (
	Input      = 10
	Output     = 200
	CacheRead  = 3000
	CacheWrite = 400
)

// Start is when a log begins, unless its Now is set.
var Start = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

type object = map[string]any

// A Log is a session's records. The fields apply to what is added next.
type Log struct {
	ID, Dir          string
	Now              time.Time
	Took             time.Duration // by each call
	Model, Requested string
	Headless         bool
	Content          []byte

	count int
}

// New returns the empty log of a session that starts in dir.
func New(id, dir string) *Log {
	return &Log{ID: id, Dir: dir, Now: Start, Took: time.Second, Model: agentsim.Model}
}

// Fork returns another session that starts with a copy of this one.
func (l *Log) Fork(id string) *Log {
	fork := *l
	fork.ID, fork.Content = id, bytes.ReplaceAll(l.Content, []byte(`"sessionId":"`+l.ID+`"`), []byte(`"sessionId":"`+id+`"`))
	return &fork
}

// Path returns where the log is for the user whose home is given.
func (l *Log) Path(home string) string { return agentsim.New(home, l.Dir, l.ID).Log }

// Save writes the log as it stands.
func (l *Log) Save(t testing.TB, home string) {
	t.Helper()
	path := l.Path(home)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, l.Content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// Prompt logs what a person typed.
func (l *Log) Prompt(text string) *Log {
	l.record(object{"type": "user", "message": object{"role": "user", "content": text}})
	return l
}

// Say logs a response that is a message.
func (l *Log) Say(text string) *Log {
	l.respond(object{"type": "text", "text": text})
	return l
}

// Succeed logs a response that calls a tool on a path or with a command, and its result.
func (l *Log) Succeed(tool, target, output string) *Log { return l.call(tool, target, output, false) }

// Fail is like Succeed for a call that fails.
func (l *Log) Fail(tool, target, output string) *Log { return l.call(tool, target, output, true) }

func (l *Log) call(tool, target, output string, failed bool) *Log {
	input := map[string]object{
		"Bash": {"command": target}, "Task": {"prompt": target}, "Read": {"file_path": target},
		"Edit": {"file_path": target, "old_string": "old", "new_string": "new"},
	}[tool]
	id := l.newID("toolu_")
	l.respond(object{"type": "tool_use", "id": id, "name": tool, "input": input})
	l.Now = l.Now.Add(l.Took)
	result := object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
	l.record(object{"type": "user", "message": object{"role": "user", "content": []object{result}}})
	return l
}

// respond writes two records, of which only the last has the whole output count.
func (l *Log) respond(block object) {
	l.Now = l.Now.Add(time.Second)
	id := l.newID("msg_")
	for i, block := range []object{{"type": "thinking", "thinking": "Hm."}, block} {
		usage := object{"input_tokens": Input, "output_tokens": max(1, i*Output), "cache_read_input_tokens": CacheRead, "cache_creation_input_tokens": CacheWrite}
		l.record(object{
			"type": "assistant", "requestedModel": l.Requested,
			"message": object{"id": id, "role": "assistant", "model": l.Model, "content": []object{block}, "usage": usage},
		})
	}
}

func (l *Log) newID(prefix string) string {
	l.count++
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, l.ID, " ", l.count)
	return fmt.Sprintf("%s%016x", prefix, hash.Sum64())
}

func (l *Log) record(fields object) {
	fields["uuid"], fields["sessionId"], fields["cwd"], fields["timestamp"], fields["entrypoint"] = l.newID(""), l.ID, l.Dir, l.Now, "cli"
	if l.Headless {
		fields["entrypoint"] = "sdk-cli"
	}
	line, _ := json.Marshal(fields) // plain values cannot fail
	l.Content = append(append(l.Content, line...), '\n')
}
