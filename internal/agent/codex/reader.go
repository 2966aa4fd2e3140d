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
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	liveDir     = "sessions"
	archivedDir = "archived_sessions"
)

// Reader returns the reader for Codex CLI.
func Reader() source.Reader {
	return source.Reader{
		Name: "codex", DisplayName: "Codex CLI", Settings: "~/.codex/config.toml",
		SessionVars: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		MarkerVars:  []string{"CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},

		Locate:   func(s *source.Search) []source.Log { return logsIn(s, logDirs(s.Dir("CODEX_HOME", ".codex"))) },
		Identify: identify, Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

func identify(_ *source.Search, log source.Log) []source.Log {
	own := readOrigin(log.Path)
	if own.Thread == "" {
		return nil
	}
	if log = own.Name(log); log.Thread != "" {
		return []source.Log{log}
	}
	dirs := []string{filepath.Dir(log.Path)}
	if home := homeOf(log.Path); home != "" {
		dirs = logDirs(home)
	}
	// The log itself is of use even if its neighbours cannot be listed.
	return source.WithSubagents(log, logsIn(new(source.Search), dirs))
}

func logDirs(home string) []string {
	return []string{source.Under(home, liveDir), source.Under(home, archivedDir)}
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

// logsIn lists the logs in scope. A resumed session stays in the folder of its
// first day, so every log's time is looked at.
func logsIn(s *source.Search, dirs []string) (logs []source.Log) {
	const depth = 3 // year, month and day
	for _, dir := range dirs {
		logs = appendRollouts(logs, s, dir, depth)
	}
	s.FixedOrigins = true
	return s.Select(source.Recent(logs, s.Since), originOf)
}

// appendRollouts adds the logs in a folder, and in those down to depth levels below it.
func appendRollouts(logs []source.Log, s *source.Search, dir string, depth int) []source.Log {
	for _, file := range s.List(dir) {
		if path := dir + string(filepath.Separator) + file; strings.HasPrefix(file, "rollout-") && source.HasExtension(file, ".jsonl") {
			logs = append(logs, source.Log{Path: path})
		} else if depth > 0 {
			logs = appendRollouts(logs, s, path, depth-1)
		}
	}
	return logs
}

// originOf takes the id in "rollout-TIME-ID.jsonl" if the log's first record is damaged.
func originOf(log source.Log) source.Origin {
	origin := readOrigin(log.Path)
	if file := filepath.Base(log.Path); origin.Thread == "" {
		id := file[min(len(file), len("rollout-2006-01-02T15-04-05-")):]
		origin.Thread = id[:max(0, strings.IndexAny(id, "_."))]
		origin.Session = origin.Thread
	}
	return origin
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

// readOrigin reads as little of a log as it can. The first record ends with tens
// of kilobytes of instructions, and what is wanted comes before them.
func readOrigin(path string) (origin source.Origin) {
	match := func(record lazyjson.Value) bool {
		if record.Get("type").Is("session_meta") {
			origin = parseOrigin(record.Get("payload"))
		}
		return origin.Thread != ""
	}
	head := source.Head(path, 2<<10)
	for _, key := range []string{`,"base_instructions":`, `,"instructions":`} {
		if start, _, found := bytes.Cut(head, []byte(key)); found && match(lazyjson.Parse(append(start, "}}"...))) {
			return origin
		}
	}
	source.Sniff(path, match)
	return origin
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
