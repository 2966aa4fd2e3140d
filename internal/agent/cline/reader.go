// Package cline reads the sessions of Cline's CLI, and of the editor extension that
// shares its core. A session is a folder, with a JSON document for each agent in it.
package cline

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	name      = "cline"
	logSuffix = ".messages.json"

	// longestSubagent is how long one may work while its parent's log stays as it is.
	longestSubagent = 24 * time.Hour
)

// Reader reads Cline's logs.
type Reader struct{}

// Traits describes the agent.
func (Reader) Traits() source.Traits {
	return source.Traits{Name: name, DisplayName: "Cline", MarkerVars: []string{"CLINE_CONNECTOR_CLI_LAUNCH"}}
}

// sessionsDir is the only folder that is read. Credentials lie beside it.
func sessionsDir(env source.Env) string {
	below := func(dir, child string) string {
		if dir == "" {
			return ""
		}
		return filepath.Join(dir, child)
	}
	data := cmp.Or(env.Var("CLINE_DATA_DIR"), below(env.Dir("CLINE_DIR", ".cline"), "data"))
	return cmp.Or(env.Var("CLINE_SESSION_DATA_DIR"), below(data, "sessions"))
}

// Find lists the logs in scope.
func (Reader) Find(env source.Env, scope source.Scope) (logs []source.Log, problems error) {
	root := sessionsDir(env)
	if root == "" {
		return nil, nil
	}
	ids, problems := scope.List(root)
	if len(ids) == 0 {
		return nil, problems
	}
	var leads []source.Log
	for _, id := range ids {
		leads = append(leads, source.Log{Agent: name, Path: filepath.Join(root, id, id+logSuffix), Session: id})
	}
	leads = source.Recent(leads, scope.Since.Add(-longestSubagent))
	places := source.NewPlaces(scope)
	for i, origin := range scope.Origins(leads, originOf) {
		lead := leads[i]
		if !scope.Wants(lead.Session) && !places.Near(origin.Dir) {
			continue
		}
		if !lead.Modified.Before(scope.Since) {
			logs = append(logs, lead)
		}
		subagents, err := subagentsOf(lead, scope.Since)
		logs, problems = append(logs, subagents...), errors.Join(problems, err)
	}
	return logs, problems
}

func originOf(log source.Log) source.Origin {
	return source.Origin{Dir: source.AbsPath("", manifestOf(log).Get("cwd").String())}
}

// manifestOf returns what the file beside a log says of its session, if anything.
func manifestOf(log source.Log) lazyjson.Value {
	data, _ := source.ReadFile(filepath.Join(filepath.Dir(log.Path), filepath.Base(log.Session)+".json"), source.MaxRecord)
	return lazyjson.Parse(data)
}

func subagentsOf(lead source.Log, since time.Time) ([]source.Log, error) {
	dir := filepath.Dir(lead.Path)
	entries, err := source.ListDir(dir)
	var logs []source.Log
	for _, entry := range entries {
		if thread, isLog := strings.CutSuffix(entry.Name(), logSuffix); isLog && thread != lead.Session {
			logs = append(logs, source.Log{Agent: name, Path: filepath.Join(dir, entry.Name()), Session: lead.Session, Thread: thread})
		}
	}
	return source.Recent(logs, since), err
}

// Open returns the log at path, with its subagents' if it is in its own folder.
func (Reader) Open(path string) ([]source.Log, error) {
	log, _ := source.Stat(source.Log{Agent: name, Path: path})
	head := readHead(path)
	if exported := head.Get(headerKey); exported.Exists() {
		log.Session, log.Thread = exported.Get("id").Str, exported.Get("threadId").Str
	} else if role := head.Get("agent").Str; role == "lead" {
		log.Session = head.Get("sessionId").Str
	} else if role == "subagent" || role == "teammate" {
		log.Session, log.Thread, _ = strings.Cut(head.Get("sessionId").Str, "__")
		log.Thread = strings.TrimPrefix(log.Thread, "teamtask__")
	}
	if log.Session == "" {
		return nil, nil
	}
	if log.Thread != "" || !strings.HasSuffix(path, filepath.Join(log.Session, log.Session+logSuffix)) {
		return []source.Log{log}, nil
	}
	subagents, err := subagentsOf(log, time.Time{})
	return append([]source.Log{log}, subagents...), err
}

// readHead returns the start of a file, or nothing if it cannot be read.
func readHead(path string) gjson.Result {
	file, err := source.OpenFile(path)
	if err != nil {
		return gjson.Result{}
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<10))
	// Unlike lazyjson, gjson reads a document that was cut short.
	return gjson.Result{Raw: string(head), Type: gjson.JSON}
}

// Scan reads a log from a cursor.
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	open := func(string) (io.ReadCloser, error) { return openLines(log) }
	return source.ScanConverted(log, open, from, func(s *state, record lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b}.decode(record)
	}, yield)
}

// Export writes a log as JSON Lines that [Reader.Open] accepts, so that each message
// can be kept or left out alone.
func (Reader) Export(log source.Log, w io.Writer) error {
	lines, err := openLines(log)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, lines)
	return errors.Join(err, lines.Close())
}
