// Package droid reads the session logs of Factory Droid. A subagent has a log of
// its own, which names the session that called it.
package droid

import (
	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Factory Droid.
func Reader() source.Reader {
	return source.Reader{
		Name: "droid", DisplayName: "Factory Droid", Settings: ".factory/settings.json",
		MarkerVars: []string{"FACTORY_DISABLE_SETTINGS_PERSISTENCE"},

		Locate: locate, Identify: projects.Flat(originOf).Identify, Scan: source.Lines(newDecoder),
		Companions: func(log source.Log) []string { return source.Existing(settingsOf(log)) },
	}
}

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

func locate(s *source.Search) []source.Log {
	s.Sessions = nil // Droid names none to its shell, so they are other agents'
	return projects.Flat(originOf).Locate(s, source.Under(s.Dir("FACTORY_HOME_OVERRIDE"), ".factory", "sessions"))
}

// settingsOf names a session's own settings. The user's, which hold keys, are elsewhere.
func settingsOf(log source.Log) string {
	stem, _ := source.Stem(log.Path, ".jsonl")
	return stem + ".settings.json"
}
