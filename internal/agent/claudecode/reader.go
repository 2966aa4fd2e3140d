// Package claudecode reads the session logs of Claude Code.
package claudecode

import (
	"time"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Claude Code.
func Reader() source.Reader {
	return source.Reader{
		Name: "claude-code", DisplayName: "Claude Code", Retention: 30 * 24 * time.Hour,
		SessionVars:  []string{"CLAUDE_CODE_SESSION_ID"}, // other agents set CLAUDE_SESSION_ID
		MarkerVars:   []string{"CLAUDECODE"},
		Instructions: "CLAUDE.md", Settings: ".claude/settings.json", GitAINames: []string{"claude"},

		Locate: locate, Identify: layout.Identify, Companions: layout.Companions,
		Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b, isCopyOf: layout.Originals(b.Log)} }),
	}
}

var layout = projects.Layout{Name: folderName, Subagents: projects.BesideSession, Recognises: isMessage}

// folderName leaves off the hash that follows a name which was cut short.
func folderName(dir string) string {
	const maxLength = 200
	dashed := source.Dashed(dir)
	return dashed[:min(len(dashed), maxLength)]
}

func isMessage(record lazyjson.Value) bool {
	return record.Any("uuid", "sessionId").IsString() && record.Get("type").IsString() && record.Get("message", "content").Exists()
}

func locate(s *source.Search) []source.Log {
	l := layout
	l.Chosen = s.Var("CLAUDE_CODE_PROJECT_DIR_NAME")
	return l.Locate(s, s.Dir("CLAUDE_CONFIG_DIR", ".claude"))
}
