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

// Reader returns the reader for Pi.
func Reader() source.Reader {
	return source.Reader{
		Name: "pi", DisplayName: "Pi", Settings: ".pi/settings.json",
		SessionVars: []string{"PI_SESSION_ID"}, MarkerVars: []string{"PI_CODING_AGENT"},

		Locate: locate, Identify: projects.Flat(originOf).Identify,
		Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

func originOf(header lazyjson.Value) source.Origin {
	if !isHeader(header) {
		return source.Origin{}
	}
	return source.Origin{Session: header.Get("id").String(), Dir: source.AbsPath("", header.Get("cwd").String())}
}

func isHeader(record lazyjson.Value) bool {
	return record.Get("type").Is("session") && record.Get("id").IsString() && record.Get("cwd").IsString()
}

func locate(s *source.Search) []source.Log {
	root := source.Under(s.Dir("PI_CODING_AGENT_DIR", ".pi", "agent"), "sessions")
	if s.Var("PI_CODING_AGENT_SESSION_DIR") != "" {
		root = s.Dir("PI_CODING_AGENT_SESSION_DIR")
	}
	// Other agents' sessions are not worth a search of every project.
	own, wanted := s.Var("PI_SESSION_FILE"), s.Sessions
	s.Sessions = slices.DeleteFunc(slices.Clone(wanted), func(id string) bool { return !isTimedUUID(id) })
	logs := projects.Flat(originOf).Locate(s, root)
	// A flag or a setting can move the logs too. The agent's own shell is told where to.
	if own != "" && !slices.ContainsFunc(logs, func(log source.Log) bool { return filepath.Base(log.Path) == filepath.Base(own) }) {
		opened, _ := Reader().Open(own) // it is only a hint
		logs = append(logs, slices.DeleteFunc(opened, func(log source.Log) bool { return !slices.Contains(wanted, log.Session) })...)
	}
	return logs
}

func isTimedUUID(id string) bool { return len(id) == 36 && id[14] == '7' }

// isKept reports whether the log that a fork was made from is still there. Once it
// has been deleted, the copies are the only evidence.
func isKept(original, fork string) bool {
	beside := filepath.Join(filepath.Dir(fork), path.Base(source.AbsPath("", original)))
	return slices.ContainsFunc([]string{beside, beside + source.Compressed, original}, func(path string) bool {
		return path != fork && source.Existing(path) != nil
	})
}
