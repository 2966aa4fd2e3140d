package archive

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Notice is how long before an agent deletes a log it counts as expiring.
const Notice = 7 * 24 * time.Hour

// Expiring counts, by agent, the sessions in some work trees that the agent is
// about to delete and the archive lacks. Those that are forgotten, or will be
// older than retention by then, are not missed.
func (a *Archive) Expiring(workTrees []string, retention time.Duration, forgotten []notes.Tombstone) map[string]int {
	logs, _ := agent.Find(a.user, agent.Scope{Dirs: workTrees}) // recording reports the problems
	logs = slices.DeleteFunc(logs, func(log agent.Log) bool {
		kept := agent.Retention(log.Agent)
		return kept == 0 || retention > 0 && retention <= kept || time.Since(log.Modified) < kept-Notice
	})
	if len(logs) == 0 || len(workTrees) == 0 {
		return nil
	}
	all, counts := a.readable(), map[string]int{}
	erased, _ := a.readLedger() // Save reports it
	erased.bury(forgotten)
	for key, logs := range bySession(logs) {
		if slices.ContainsFunc(logs, func(log agent.Log) bool {
			return !erased.dooms(label{Kind: kindLog, Agent: log.Agent, Session: sessionOf(log), Modified: log.Modified}) &&
				!slices.ContainsFunc(all[key], func(c stored) bool { return c.isOf(log.Size, log.Modified) })
		}) {
			counts[logs[0].Agent]++
		}
	}
	return counts
}
