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

const (
	name        = "cursor"
	transcripts = "agent-transcripts"
)

// Reader is the [source.Reader] for Cursor.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name:        name,
		DisplayName: "Cursor",
		SessionVars: []string{"CURSOR_CONVERSATION_ID"},
		MarkerVars:  []string{"CURSOR_AGENT"},
	}
}

func layout() projects.Layout {
	return projects.Layout{Agent: name, Name: folderName, Sessions: transcripts, Nested: true, Subagents: projects.BesideSession}
}

// folderName merges runs of dashes, so that it matches whether or not Cursor does.
func folderName(dir string) string {
	return strings.Join(strings.FieldsFunc(source.Dashed(dir), func(r rune) bool { return r == '-' }), "-")
}

// Find implements [source.Reader].
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	logs, err := layout().Find(env.Dir("CURSOR_CONFIG_DIR", ".cursor"), scope)
	for i := range logs {
		logs[i].Dir = workspace(logs[i].Path, scope.Dirs)
	}
	return logs, err
}

// workspace returns the one of dirs that a log's project is named after. The
// log itself does not say where commands ran.
func workspace(path string, dirs []string) string {
	project, _, _ := strings.Cut(filepath.ToSlash(path), "/"+transcripts+"/")
	for _, dir := range dirs {
		if strings.EqualFold(folderName(dir), folderName(filepath.Base(project))) {
			return dir
		}
	}
	return ""
}

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) { return layout().Open(path, isMessage) }

func isMessage(record lazyjson.Value) bool {
	return record.Get("role").IsString() && record.Get("message", "content").Exists()
}

// Scan implements [source.Reader].
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	return source.ScanLines(log, from, decoder{source.AbsPath("", log.Dir)}.decode, yield)
}
