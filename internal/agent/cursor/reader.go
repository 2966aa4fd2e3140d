// Package cursor reads Cursor's agent transcripts. It follows public
// descriptions of them, and has not been tried against the program.
package cursor

import (
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const transcripts = "agent-transcripts"

// Reader returns the reader for Cursor.
func Reader() source.Reader {
	return source.Reader{
		Name: "cursor", DisplayName: "Cursor", SessionVars: []string{"CURSOR_CONVERSATION_ID"}, MarkerVars: []string{"CURSOR_AGENT"},

		Locate: locate, Identify: layout.Identify, Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

// Loose names match whether or not Cursor merges runs of dashes.
var layout = projects.Layout{Name: projects.LooseName, Sessions: transcripts, Nested: true, Subagents: projects.BesideSession, Recognises: isMessage}

func isMessage(record lazyjson.Value) bool {
	return record.Get("role").IsString() && record.Get("message", "content").Exists()
}

func locate(s *source.Search) []source.Log {
	logs := layout.Locate(s, s.Dir("CURSOR_CONFIG_DIR", ".cursor"))
	for i := range logs {
		logs[i].Dir = workspace(logs[i].Path, s.Dirs)
	}
	return logs
}

// workspace returns the one of dirs that a log's project is named after. The
// log itself does not say where commands ran.
func workspace(path string, dirs []string) string {
	project, _, _ := strings.Cut(filepath.ToSlash(path), "/"+transcripts+"/")
	for _, dir := range dirs {
		if strings.EqualFold(projects.LooseName(dir), projects.LooseName(filepath.Base(project))) {
			return dir
		}
	}
	return ""
}
