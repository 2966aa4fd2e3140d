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
	logSuffix = ".messages.json"

	// longestSubagent is how long one may work while its parent's log stays as it is.
	longestSubagent = 24 * time.Hour
)

// Reader returns the reader for Cline.
func Reader() source.Reader {
	return source.Reader{
		Name: "cline", DisplayName: "Cline", MarkerVars: []string{"CLINE_CONNECTOR_CLI_LAUNCH"},

		Locate: locate, Identify: identify, Export: export,
		Scan: source.Converted(openLines, func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

// locate reads only the folder of sessions. Credentials lie beside it.
func locate(s *source.Search) (logs []source.Log) {
	data := cmp.Or(s.Var("CLINE_DATA_DIR"), source.Under(s.Dir("CLINE_DIR", ".cline"), "data"))
	root := cmp.Or(s.Var("CLINE_SESSION_DATA_DIR"), source.Under(data, "sessions"))
	var leads []source.Log
	for _, id := range s.List(root) {
		leads = append(leads, source.Log{Path: filepath.Join(root, id, id+logSuffix), Session: id})
	}
	for _, lead := range s.Select(source.Recent(leads, s.Since.Add(-longestSubagent)), originOf) {
		if !lead.Modified.Before(s.Since) {
			logs = append(logs, lead)
		}
		logs = append(logs, subagentsOf(s, lead)...)
	}
	return logs
}

func originOf(log source.Log) source.Origin {
	return source.Origin{Dir: source.AbsPath("", manifestOf(log).Get("cwd").String())}
}

// manifestOf returns what the file beside a log says of its session, if anything.
func manifestOf(log source.Log) lazyjson.Value {
	return source.ReadJSON(filepath.Join(filepath.Dir(log.Path), filepath.Base(log.Session)+".json"), source.MaxRecord)
}

func subagentsOf(s *source.Search, lead source.Log) (logs []source.Log) {
	dir := filepath.Dir(lead.Path)
	for _, file := range s.ListAll(dir) {
		if thread, isLog := strings.CutSuffix(file, logSuffix); isLog && thread != lead.Session {
			logs = append(logs, source.Log{Path: filepath.Join(dir, file), Session: lead.Session, Thread: thread})
		}
	}
	return source.Recent(logs, s.Since)
}

// identify adds the subagents of a log that is in its own folder.
func identify(s *source.Search, log source.Log) []source.Log {
	// Unlike lazyjson, gjson reads a document that was cut short.
	head := gjson.Result{Raw: string(source.Head(log.Path, 1<<10)), Type: gjson.JSON}
	if exported := head.Get(headerKey); exported.Exists() {
		log.Session, log.Thread = exported.Get("id").Str, exported.Get("threadId").Str
	} else if role := head.Get("agent").Str; role == "lead" {
		log.Session = head.Get("sessionId").Str
	} else if role == "subagent" || role == "teammate" {
		log.Session, log.Thread, _ = strings.Cut(head.Get("sessionId").Str, "__")
		log.Thread = strings.TrimPrefix(log.Thread, "teamtask__")
	}
	if log.Session == "" {
		return nil
	}
	if log.Thread != "" || !strings.HasSuffix(log.Path, filepath.Join(log.Session, log.Session+logSuffix)) {
		return []source.Log{log}
	}
	return source.WithSubagents(log, subagentsOf(s, log))
}

// export writes JSON Lines, so that each message can be kept or left out alone.
func export(log source.Log, w io.Writer) error {
	lines, err := openLines(log)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, lines)
	return errors.Join(err, lines.Close())
}
