// Package pi reads the session logs of the Pi coding agent. A log is a tree of
// records, and a fork is a new log that starts with copies.
package pi

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const name = "pi"

// Reader is the [source.Reader] for Pi.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Pi", Settings: ".pi/settings.json",
		SessionVars: []string{"PI_SESSION_ID"}, MarkerVars: []string{"PI_CODING_AGENT"},
	}
}

func layout() projects.Flat {
	return projects.Flat{Agent: name, Origin: func(header lazyjson.Value) source.Origin {
		if !isHeader(header) {
			return source.Origin{}
		}
		return source.Origin{Session: header.Get("id").String(), Dir: source.AbsPath("", header.Get("cwd").String())}
	}}
}

func isHeader(record lazyjson.Value) bool {
	return record.Get("type").Is("session") && record.Get("id").IsString() && record.Get("cwd").IsString()
}

// Find implements [source.Reader].
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	root := env.Dir("PI_CODING_AGENT_DIR", ".pi", "agent")
	if env.Var("PI_CODING_AGENT_SESSION_DIR") != "" {
		root = env.Dir("PI_CODING_AGENT_SESSION_DIR")
	} else if root != "" {
		root = filepath.Join(root, "sessions")
	}
	// Other agents' sessions are not worth a search of every project.
	own, wanted := env.Var("PI_SESSION_FILE"), scope.Wants
	scope.Sessions = slices.DeleteFunc(slices.Clone(scope.Sessions), func(id string) bool { return !isTimedUUID(id) })
	logs, err := layout().Find(root, scope)
	// A flag or a setting can move the logs too. The agent's own shell is told where to.
	if own != "" && !slices.ContainsFunc(logs, func(log source.Log) bool { return filepath.Base(log.Path) == filepath.Base(own) }) {
		opened, _ := layout().Open(own) // it is only a hint
		logs = append(logs, slices.DeleteFunc(opened, func(log source.Log) bool { return !wanted(log.Session) })...)
	}
	return logs, err
}

func isTimedUUID(id string) bool { return len(id) == 36 && id[14] == '7' }

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) { return layout().Open(path) }

// Scan implements [source.Reader].
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	return source.ScanLines(log, from, func(s *state, record lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b, log.Path}.decode(record)
	}, yield)
}

// isKept reports whether the log that a fork was made from is still there. Once it
// has been deleted, the copies are the only evidence.
func isKept(original, fork string) bool {
	beside := filepath.Join(filepath.Dir(fork), path.Base(source.AbsPath("", original)))
	return slices.ContainsFunc([]string{beside, beside + source.Compressed, original}, func(path string) bool {
		_, found := source.Stat(source.Log{Path: path})
		return found && path != fork
	})
}
