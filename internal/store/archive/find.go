package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
)

// problemSource stands in an [agent.Problem] for the agent's name.
const problemSource = "archive"

// Find is [agent.Find], with the archived copy of each log that is gone or has
// lost records. A copy of a log that is still whole is left out.
func Find(env []string, scope agent.Scope) ([]agent.Log, []agent.Problem) {
	a := Open(env)
	logs, problems := agent.Find(a.user, scope)
	if exists, err := a.exists(); err != nil {
		return logs, append(problems, agent.Problem{Agent: problemSource, Err: err})
	} else if !exists {
		return logs, problems
	}
	all, unread := a.list()
	for _, err := range unread {
		problems = append(problems, agent.Problem{Agent: problemSource, Err: err})
	}
	live, near := bySession(logs), agent.Near(scope)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		for _, c := range all[key] {
			if c.Kind != kindLog || c.Modified.Before(scope.Since) {
				continue
			}
			inScope := len(c.Dirs) == 0 || scope.Wants(c.Session) || slices.ContainsFunc(a.dirsOf(c.outline), near)
			if inScope && !a.outlived(c, live[key]) {
				logs = append(logs, a.asLog(c))
			}
		}
	}
	return logs, problems
}

func bySession(logs []agent.Log) map[string][]agent.Log {
	sessions := map[string][]agent.Log{}
	for _, log := range logs {
		key := label{Agent: log.Agent, Session: sessionOf(log)}.key()
		sessions[key] = append(sessions[key], log)
	}
	return sessions
}

// sessionOf names even a log that is too damaged to say whose it is.
func sessionOf(log agent.Log) string {
	if log.Session == "" {
		return "unnamed-" + digest(log.Path)
	}
	return log.Session
}

func (a *Archive) asLog(c stored) agent.Log {
	log := agent.Log{
		Agent: c.Agent, Path: c.path, Session: c.Session, Thread: c.Thread,
		Size: c.size, Modified: c.Modified, Restore: a.standIns(c.outline).restorer(),
	}
	if dirs := a.dirsOf(c.outline); len(dirs) > 0 {
		log.Dir = dirs[0]
	}
	return log
}

// outlived reports whether one of a session's logs has all that a copy has.
func (a *Archive) outlived(c stored, logs []agent.Log) bool {
	return slices.ContainsFunc(logs, func(log agent.Log) bool { return a.covers(log, c) })
}

func (a *Archive) covers(log agent.Log, c stored) bool {
	switch {
	case c.Kind != kindLog || c.Thread != log.Thread:
		return false
	case c.isOf(log.Size, log.Modified):
		return true
	case agent.NeedsExport(log) || c.Whole:
		// These are written anew at each change, so their bytes say nothing.
		return hasSteps(log, a.asLog(c))
	}
	file, err := agent.OpenFile(log.Path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.CopyN(sum, file, c.Length)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == c.Digest
}

func (l label) isOf(size int64, modified time.Time) bool {
	return l.Size == size && l.Modified.Equal(modified)
}

func hasSteps(log, earlier agent.Log) bool {
	now, _, _ := agent.Read(log) // what cannot be read is missing
	before, _, err := agent.Read(earlier)
	missing := map[string]bool{}
	for _, step := range before.Steps {
		missing[step.ID] = true
	}
	for _, step := range now.Steps {
		delete(missing, step.ID)
	}
	return err == nil && len(missing) == 0
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
