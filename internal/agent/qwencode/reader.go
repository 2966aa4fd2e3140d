// Package qwencode reads the session logs of Qwen Code.
package qwencode

import (
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const name = "qwen-code"

// Reader is the [source.Reader] for Qwen Code.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name:        name,
		DisplayName: "Qwen Code",
		SessionVars: []string{"QWEN_CODE_SESSION_ID"},
		MarkerVars:  []string{"QWEN_CODE"},

		Instructions: "QWEN.md", Settings: ".qwen/settings.json",
	}
}

func layout() projects.Layout {
	return projects.Layout{
		Agent:     name,
		Name:      source.Dashed,
		Sessions:  "chats",
		Subagents: func(chats, id string) string { return filepath.Join(chats, "..", "subagents", id) },
	}
}

// Find implements [source.Reader].
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	root := env.Dir("QWEN_HOME", ".qwen")
	if env.Var("QWEN_RUNTIME_DIR") != "" {
		root = env.Dir("QWEN_RUNTIME_DIR")
	}
	// A setting can move the logs too. The agent's own shell is told where to.
	if project := env.Var("QWEN_CODE_PROJECT_DIR"); filepath.Base(filepath.Dir(project)) == "projects" {
		root = filepath.Join(project, "..", "..")
	}
	return layout().Find(root, scope)
}

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) {
	return layout().Open(path, func(record lazyjson.Value) bool {
		return record.Get("uuid").IsString() && record.Get("message", "parts").IsArray()
	})
}

// Scan implements [source.Reader].
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	d := decoder{model: subagentModel(log), isCopyOf: layout().Originals(log)}
	return source.ScanLines(log, from, d.decode, yield)
}

// Companions implements [source.Accompanied].
func (Reader) Companions(log source.Log) []string { return layout().Companions(log) }

// subagentModel returns the model of a subagent, whose records do not name it.
func subagentModel(log source.Log) string {
	const maxSize = 1 << 20
	if log.Thread == "" {
		return ""
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(log.Path, source.Compressed), ".jsonl")
	meta, _ := source.ReadFile(stem+".meta.json", maxSize) // without it, the model is unknown
	return lazyjson.Parse(meta).Get("persistedCliFlags", "model").String()
}
