// Package qwencode reads the session logs of Qwen Code.
package qwencode

import (
	"path/filepath"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Qwen Code.
func Reader() source.Reader {
	return source.Reader{
		Name: "qwen-code", DisplayName: "Qwen Code", Instructions: "QWEN.md", Settings: ".qwen/settings.json",
		SessionVars: []string{"QWEN_CODE_SESSION_ID"}, MarkerVars: []string{"QWEN_CODE"},

		Locate: locate, Identify: layout.Identify, Companions: layout.Companions, Scan: source.Lines(newDecoder),
	}
}

var layout = projects.Layout{
	Name:      source.Dashed,
	Sessions:  "chats",
	Subagents: func(chats, id string) string { return filepath.Join(chats, "..", "subagents", id) },
	Recognises: func(record lazyjson.Value) bool {
		return record.Get("uuid").IsString() && record.Get("message", "parts").IsArray()
	},
}

func locate(s *source.Search) []source.Log {
	root := s.Dir("QWEN_HOME", ".qwen")
	if s.Var("QWEN_RUNTIME_DIR") != "" {
		root = s.Dir("QWEN_RUNTIME_DIR")
	}
	// A setting can move the logs too. The agent's own shell is told where to.
	if project := s.Var("QWEN_CODE_PROJECT_DIR"); filepath.Base(filepath.Dir(project)) == "projects" {
		root = filepath.Join(project, "..", "..")
	}
	return layout.Locate(s, root)
}
