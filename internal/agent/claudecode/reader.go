// Package claudecode reads the session logs of Claude Code.
package claudecode

import (
	"time"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const name = "claude-code"

// Reader is the [source.Reader] for Claude Code.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name:        name,
		DisplayName: "Claude Code",
		Retention:   30 * 24 * time.Hour,
		SessionVars: []string{"CLAUDE_CODE_SESSION_ID"}, // other agents set CLAUDE_SESSION_ID
		MarkerVars:  []string{"CLAUDECODE"},

		Instructions: "CLAUDE.md", Settings: ".claude/settings.json", GitAINames: []string{"claude"},
	}
}

func layout() projects.Layout {
	return projects.Layout{Agent: name, Name: folderName, Subagents: projects.BesideSession}
}

// folderName leaves off the hash that follows a name which was cut short.
func folderName(dir string) string {
	const maxLength = 200
	dashed := source.Dashed(dir)
	return dashed[:min(len(dashed), maxLength)]
}

// Find implements [source.Reader].
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	l := layout()
	l.Chosen = env.Var("CLAUDE_CODE_PROJECT_DIR_NAME")
	return l.Find(env.Dir("CLAUDE_CONFIG_DIR", ".claude"), scope)
}

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) {
	return layout().Open(path, func(record lazyjson.Value) bool {
		return record.Any("uuid", "sessionId").IsString() && record.Get("type").IsString() && record.Get("message", "content").Exists()
	})
}

// Scan implements [source.Reader].
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	d := decoder{path: log.Path, isCopyOf: layout().Originals(log)}
	return source.ScanLines(log, from, d.decode, yield)
}

// Companions implements [source.Accompanied].
func (Reader) Companions(log source.Log) []string { return layout().Companions(log) }
