// Package codex reads the "rollout" logs of OpenAI's Codex CLI.
//
// There are three layouts. The newest logs an item for each patch and command,
// the one before it only for patches, and the oldest nothing but the model's
// calls and their output. One decoder reads them all: a call starts as what the
// model asked for, and takes the best account of its effect that follows.
package codex

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	name        = "codex"
	liveDir     = "sessions"
	archivedDir = "archived_sessions"
)

// Reader reads Codex CLI's logs.
type Reader struct{}

// Traits describes the agent.
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Codex CLI",
		SessionVars: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		MarkerVars:  []string{"CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
		Settings:    "~/.codex/config.toml",
	}
}

// Find lists the logs in scope. A resumed session stays in the folder of its
// first day, so every log's time is looked at.
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	home := env.Dir("CODEX_HOME", ".codex")
	if home == "" {
		return nil, nil
	}
	places := source.NewPlaces(scope)
	return logsIn(logDirs(home), scope, func(origin source.Origin) bool {
		return scope.Wants(origin.Session) || scope.Wants(origin.Thread) || places.Near(origin.Dir)
	})
}

// Open returns the log at path and those of its subagents.
func (Reader) Open(path string) ([]source.Log, error) {
	own, err := readOrigin(path)
	log, regular := source.Stat(source.Log{Agent: name, Path: path})
	if own.Thread == "" || !regular {
		return nil, err
	}
	logs := []source.Log{labelled(log, own)}
	if own.Thread != own.Session {
		return logs, nil
	}
	dirs := []string{filepath.Dir(path)}
	if home := homeOf(path); home != "" {
		dirs = logDirs(home)
	}
	// The log itself is of use even if its neighbours cannot be listed.
	subagents, _ := logsIn(dirs, source.Scope{}, func(origin source.Origin) bool {
		return origin.Session == own.Session && origin.Thread != own.Thread
	})
	return append(logs, subagents...), nil
}

// Scan reads a log from a cursor.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	title := func(thread string) string { return threadName(homeOf(log.Path), thread) }
	return source.ScanLines(log, from, func(s *state, record lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b, title}.decode(record)
	}, yield)
}

func logDirs(home string) []string {
	return []string{filepath.Join(home, liveDir), filepath.Join(home, archivedDir)}
}

// homeOf returns the Codex folder that a log is in, or "".
func homeOf(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == archivedDir {
		return filepath.Dir(dir)
	}
	if dir = filepath.Join(dir, "..", "..", ".."); filepath.Base(dir) == liveDir {
		return filepath.Dir(dir)
	}
	return ""
}

// rolloutsIn lists the logs in a folder, and in those down to depth levels below it.
func rolloutsIn(dir string, scope source.Scope, depth int) (logs []source.Log, problems error) {
	files, problems := scope.List(dir)
	for _, file := range files {
		if path := dir + string(filepath.Separator) + file; isRollout(file) {
			logs = append(logs, source.Log{Agent: name, Path: path})
		} else if depth > 0 {
			below, err := rolloutsIn(path, scope, depth-1)
			logs, problems = append(logs, below...), errors.Join(problems, err)
		}
	}
	return logs, problems
}

func logsIn(dirs []string, scope source.Scope, wanted func(source.Origin) bool) (logs []source.Log, problems error) {
	const depth = 3 // year, month and day
	var all []source.Log
	for _, dir := range dirs {
		found, err := rolloutsIn(dir, scope, depth)
		all, problems = append(all, found...), errors.Join(problems, err)
	}
	all = source.Recent(all, scope.Since)
	for i, origin := range scope.Origins(all, originOf) {
		if wanted(origin) {
			logs = append(logs, labelled(all[i], origin))
		} else {
			scope.NeverInScope(all[i]) // the origin is in its first record
		}
	}
	return logs, problems
}

func originOf(log source.Log) source.Origin {
	origin, _ := readOrigin(log.Path) // Scan reports a log that cannot be read
	if origin.Thread == "" {
		origin.Thread = threadInName(log.Path)
		origin.Session = origin.Thread
	}
	return origin
}

func isRollout(file string) bool {
	return strings.HasPrefix(file, "rollout-") && strings.HasSuffix(strings.TrimSuffix(file, source.Compressed), ".jsonl")
}

// threadInName returns the id in "rollout-TIME-ID.jsonl", for a log whose first
// record is damaged.
func threadInName(path string) string {
	file := filepath.Base(path)
	id := file[min(len(file), len("rollout-2006-01-02T15-04-05-")):]
	return id[:max(0, strings.IndexAny(id, "_."))]
}

// parseOrigin reads a log's first record. A subagent's session is its parent's.
func parseOrigin(payload lazyjson.Value) source.Origin {
	thread := payload.Get("id").String()
	parent := cmp.Or(
		payload.Get("parent_thread_id").String(),
		payload.Get("source", "subagent", "thread_spawn", "parent_thread_id").String(),
	)
	origin := source.Origin{Session: thread, Thread: thread, Dir: source.AbsPath("", payload.Get("cwd").String())}
	if parent != "" {
		origin.Session = cmp.Or(payload.Get("session_id").String(), parent)
	}
	return origin
}

func labelled(log source.Log, origin source.Origin) source.Log {
	if log.Session = origin.Session; origin.Thread != origin.Session {
		log.Thread = origin.Thread
	}
	return log
}

// readOrigin reads as little of a log as it can. The first record ends with tens
// of kilobytes of instructions, and what is wanted comes before them.
func readOrigin(path string) (origin source.Origin, err error) {
	match := func(record lazyjson.Value) bool {
		if record.Get("type").Is("session_meta") {
			origin = parseOrigin(record.Get("payload"))
		}
		return origin.Thread != ""
	}
	file, err := source.OpenFile(path)
	if err != nil {
		return origin, err
	}
	head := make([]byte, 2<<10)
	length, _ := io.ReadFull(file, head)
	if err := file.Close(); err != nil {
		return origin, err
	}
	for _, key := range []string{`,"base_instructions":`, `,"instructions":`} {
		if start, _, found := bytes.Cut(head[:length], []byte(key)); found && match(lazyjson.Parse(append(start, "}}"...))) {
			return origin, nil
		}
	}
	_, err = source.Sniff(path, match)
	return origin, err
}

// threadName returns the latest name that Codex's index has for a thread.
func threadName(home, thread string) (title string) {
	if home == "" || thread == "" {
		return ""
	}
	index, _ := source.ReadFile(filepath.Join(home, "session_index.jsonl"), source.MaxRecord) // only interactive use makes one
	for line := range bytes.Lines(index) {
		if bytes.Contains(line, []byte(thread)) {
			title = lazyjson.Parse(line).Get("thread_name").String()
		}
	}
	return title
}
