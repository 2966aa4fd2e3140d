// Package droid reads the session logs of Factory Droid. A subagent has a log of
// its own, which names the session that called it.
package droid

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const name = "droid"

// Reader is the [source.Reader] for Factory Droid.
type Reader struct{}

// Traits implements [source.Reader].
func (Reader) Traits() source.Traits {
	return source.Traits{
		Name: name, DisplayName: "Factory Droid", Settings: ".factory/settings.json",
		MarkerVars: []string{"FACTORY_DISABLE_SETTINGS_PERSISTENCE"},
	}
}

func layout() projects.Flat { return projects.Flat{Agent: name, Origin: originOf} }

func originOf(header lazyjson.Value) source.Origin {
	if !header.Get("type").Is("session_start") || !header.Any("owner", "title").IsString() {
		return source.Origin{}
	}
	origin := source.Origin{Session: header.Get("id").String(), Dir: source.AbsPath("", header.Get("cwd").String())}
	if caller := header.Get("callingSessionId").String(); caller != "" {
		origin.Session, origin.Thread = caller, origin.Session
	}
	return origin
}

// Find implements [source.Reader].
func (Reader) Find(env source.Env, scope source.Scope) ([]source.Log, error) {
	home := env.Dir("FACTORY_HOME_OVERRIDE")
	if home == "" {
		return nil, nil
	}
	scope.Sessions = nil // Droid names none to its shell, so they are other agents'
	return layout().Find(filepath.Join(home, ".factory", "sessions"), scope)
}

// Open implements [source.Reader].
func (Reader) Open(path string) ([]source.Log, error) { return layout().Open(path) }

// Scan implements [source.Reader].
func (Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	settings := sync.OnceValue(func() lazyjson.Value {
		text, _ := source.ReadFile(settingsOf(log), 1<<20) // without it, the tokens are unknown
		return lazyjson.Parse(text)
	})
	return source.ScanLines(log, from, func(s *state, record lazyjson.Value, b *source.Builder) bool {
		return decoder{s, b, log.Path, settings}.decode(record)
	}, yield)
}

// Companions implements [source.Accompanied].
func (Reader) Companions(log source.Log) []string {
	if settings, found := source.Stat(source.Log{Path: settingsOf(log)}); found {
		return []string{settings.Path}
	}
	return nil
}

// settingsOf names a session's own settings. The user's, which hold keys, are elsewhere.
func settingsOf(log source.Log) string {
	return strings.TrimSuffix(strings.TrimSuffix(log.Path, source.Compressed), ".jsonl") + ".settings.json"
}
