package capture

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/store/state"
)

// dormancy is how long after its last record a session drops off the shortlist.
const dormancy = 24 * time.Hour

// findLogs lists the logs that may bear on the commit. Among very many it takes
// only those on the shortlist, if the session that is committing is one of them.
func (a *attempt) findLogs() {
	stored := a.loadShortlist()
	a.search(stored, stored)
	lacks := func(hint agent.Hint) bool {
		return !slices.ContainsFunc(a.logs, func(log agent.Log) bool {
			return log.Agent == hint.Agent && (hint.Session == "" || hint.Session == log.Session || hint.Session == log.Thread)
		})
	}
	if a.partial && (len(a.logs) == 0 || slices.ContainsFunc(a.hints, lacks)) {
		a.findBeyondShortlist()
	}
}

// findBeyondShortlist looks at every log, and so finds a dormant session that was resumed.
func (a *attempt) findBeyondShortlist() { a.search(&agent.Shortlist{}, a.loadShortlist()) }

func (a *attempt) search(using, stored *agent.Shortlist) {
	scope := a.scope(a.until.Add(-horizon), a.hints)
	if scope.Shortlist, scope.Cache = using, a.repo.StatePath("cache"); len(scope.Dirs) == 0 {
		return
	}
	a.logs, _ = agent.Find(a.user, scope) // Diagnose reports the problems
	a.partial = using.Partial()
	var awake []agent.Log
	for _, log := range a.logs {
		if a.until.Sub(log.Modified) < dormancy {
			awake = append(awake, log)
		}
	}
	if next := using.Next(awake); !next.Equal(stored) {
		_ = state.Save(a.shortlistPath(), storedShortlist{scope.Dirs, next}) // it is only a cache
	}
}

// A storedShortlist holds only for the work trees that it was made for.
type storedShortlist struct {
	WorkTrees []string `json:"work_trees"`
	*agent.Shortlist
}

func (r *Recorder) shortlistPath() string {
	return r.repo.StatePath("cache", "shortlist-"+filepath.Base(r.repo.GitDir))
}

func (r *Recorder) loadShortlist() *agent.Shortlist {
	stored := storedShortlist{Shortlist: &agent.Shortlist{}}
	if !state.Load(r.shortlistPath(), &stored) || !slices.Equal(stored.WorkTrees, r.workTrees()) {
		return &agent.Shortlist{}
	}
	return stored.Shortlist
}
