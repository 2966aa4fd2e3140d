package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

const (
	// visitLength is how long commits go on looking for a session from another project.
	visitLength = 3 * 24 * time.Hour
	// visitTail is how much of the end of its log may show that it came here.
	visitTail = 1 << 20
	// maxVisited bounds the commits that are examined again for its sake.
	maxVisited = 50
)

// queueVisited queues the commits for which no session was found, if one that started
// in another project has come here. A commit has no time to look at every project.
func (r *Recorder) queueVisited() (err error) {
	last, _ := r.history.Watch()
	var commits []string // the latest first
	r.history.Read().Last(`"no_`, func(o outcome.Outcome) bool {
		if foundNoSession(o) && o.Commit != last.Checked {
			commits = append(commits, o.Commit)
		}
		return o.Commit == last.Checked || len(commits) == maxVisited
	})
	if len(commits) == 0 {
		return nil
	}
	now := time.Now()
	since := now.Add(-visitLength)
	if last.Looked.After(since) {
		since = last.Looked
	}
	visitors, arrived := map[string]time.Time{}, false
	maps.Copy(visitors, last.Visitors)
	for _, log := range r.strangers(agent.Scope{Since: since.Add(-time.Second)}) {
		if log.Session != "" && log.Modified.After(visitors[log.Session]) && mentions(log, r.workTrees()) {
			visitors[log.Session], arrived = log.Modified, true
		}
	}
	r.whereabouts().visitors = visitors
	if arrived {
		latest := r.outcomes()
		for _, commit := range commits {
			if o := latest[commit]; foundNoSession(o) && !r.queue.Has(o.Commit) {
				err = errors.Join(err, r.queue.Put(outcome.Outcome{Commit: o.Commit, Made: o.Made, Pending: outcome.Pending{Urgent: true}}))
			}
		}
	}
	if err == nil { // if this is not stored, the next run looks again
		_ = r.history.EditWatch(func(w *outcome.Watch) { w.Visitors, w.Looked, w.Checked = visitors, now, commits[0] })
	}
	return err
}

func foundNoSession(o outcome.Outcome) bool {
	return o.Cause == outcome.NoLogs || o.Cause == outcome.NoSession
}

// strangers returns the logs in a wider scope that are not in the repository's own.
func (r *Recorder) strangers(wider agent.Scope) []agent.Log {
	logs, _ := agent.Find(r.user, wider) // other projects' problems are not this one's
	if len(logs) == 0 {
		return nil
	}
	near, _ := agent.Find(r.user, evidence.WithAliases(agent.Scope{Dirs: r.workTrees(), Since: wider.Since}, r.whereabouts().aliases))
	own := logSet(near)
	return slices.DeleteFunc(logs, func(log agent.Log) bool { return own[keyOf(log)] })
}

// A logKey tells apart even the logs that share a database.
type logKey struct{ path, session, thread string }

func keyOf(log agent.Log) logKey { return logKey{log.Path, log.Session, log.Thread} }

func logSet(logs []agent.Log) map[logKey]bool {
	set := make(map[logKey]bool, len(logs))
	for _, log := range logs {
		set[keyOf(log)] = true
	}
	return set
}

// mentions reports whether a string near the end of a log of JSON lines is a path in a work tree.
func mentions(log agent.Log, trees []string) bool {
	if filepath.Ext(log.Path) != ".jsonl" {
		return false
	}
	file, err := os.Open(log.Path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, log.Size-visitTail), visitTail)) // a part may do
	return slices.ContainsFunc(trees, func(tree string) bool {
		whole, wholeErr := json.Marshal(tree)
		folder, folderErr := json.Marshal(tree + string(filepath.Separator))
		return wholeErr == nil && folderErr == nil && (bytes.Contains(tail, whole) || bytes.Contains(tail, folder[:len(folder)-1]))
	})
}
