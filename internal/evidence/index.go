// Package evidence finds the parts of agents' logs that bear on a commit, at a
// cost that does not grow with the logs.
//
// Each log is read once, and summed up as a list of segments: where each starts,
// its times, and hashes of the paths that it touched. A commit then reads again
// only the segments that it needs. The summaries hold no text, are never used up,
// and can be deleted at any time.
package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/source"
)

// layout changes whenever old summaries would mislead.
const layout = "7"

// An Index answers questions about a set of logs, and summarises each when it is
// first needed. It is not safe for concurrent use.
type Index struct {
	dir    string
	trees  *trees
	logs   []*logIndex // the latest first
	loaded segmentCache

	table    *source.Table
	search   func() []agent.Log // nil if the logs were given
	Unlisted []agent.Problem    // why the search could not list some
}

// Open returns an index of the logs given. It is kept in dir, for a repository with
// the work trees given.
func Open(dir string, workTrees []string, logs []agent.Log, aliases ...Alias) *Index {
	x := &Index{dir: filepath.Join(dir, layout), trees: newTrees(workTrees, aliases)}
	x.table = source.OpenTable(filepath.Join(x.dir, "table"), WithAliases(agent.Scope{Dirs: workTrees}, aliases).Dirs)
	x.add(logs)
	return x
}

// add takes in the logs that it does not have yet.
func (x *Index) add(logs []agent.Log) {
	seen := make(map[uint64]bool, len(logs))
	for _, l := range x.logs {
		seen[l.key] = true
	}
	for _, log := range logs {
		if key := x.trees.summaryKey(log.Agent, log.Path, log.Session, log.Thread); !seen[key] {
			seen[key] = true
			log.Reads = true
			x.logs = append(x.logs, &logIndex{Log: log, key: key, index: x})
		}
	}
	slices.SortFunc(x.logs, func(a, b *logIndex) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.key, b.key)) })
}

// Logs returns the logs that it has so far.
func (x *Index) Logs() []agent.Log {
	logs := make([]agent.Log, len(x.logs))
	for i, l := range x.logs {
		logs[i] = l.Log
	}
	return logs
}

// Empty reports whether there is no log at all.
func (x *Index) Empty() bool { return len(x.logs) == 0 }

// Stamp returns a number that changes whenever one of the logs does.
func (x *Index) Stamp() uint64 {
	sum := uint64(1)
	for _, l := range x.logs {
		sum += l.Stamp()
	}
	return sum
}

// Update summarises every log that has changed. Progress, which may be nil, gets
// counts of logs. What was read before ctx ended is kept for next time.
func (x *Index) Update(ctx context.Context, progress func(done, total int)) error {
	for i, l := range x.logs {
		if err := l.update(ctx); err != nil {
			return err
		}
		if progress != nil {
			progress(i+1, len(x.logs))
		}
	}
	x.sweep()
	return nil
}

// sweep deletes the old summaries of logs that are gone or out of scope.
func (x *Index) sweep() {
	const lifetime = 60 * 24 * time.Hour
	inUse := map[string]bool{}
	for _, l := range x.logs {
		inUse[l.path("")] = true
	}
	files, _ := os.ReadDir(x.dir) // then there is nothing to delete
	for _, file := range files {
		path := filepath.Join(x.dir, file.Name())
		if inUse[strings.TrimSuffix(path, filepath.Ext(path))+"."] {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(path) // the next sweep tries again
		}
	}
}

// Earliest returns the time of the first step in the logs read so far. It is
// zero if a log has no times.
func (x *Index) Earliest() time.Time {
	earliest := time.Now()
	for _, l := range x.logs {
		if l.head != nil && l.len() > 0 && l.head.First.Before(earliest) {
			earliest = l.head.First
		}
	}
	return earliest
}

// WorkTrees returns those that the logs read so far have touched, removed ones included.
func (x *Index) WorkTrees() []string {
	var trees []string
	for _, l := range x.logs {
		if l.head != nil {
			trees = append(trees, l.head.Trees...)
		}
	}
	slices.Sort(trees)
	trees = slices.Compact(trees)
	for i, tree := range trees {
		trees[i] = filepath.FromSlash(tree)
	}
	return trees
}

// A Problem is a log that could not be read, or not all of it.
type Problem struct {
	Log     agent.Log
	Err     error // nil if only records were damaged
	Damaged int
}

func (p Problem) String() string {
	name := agent.DisplayName(p.Log.Agent)
	switch {
	case errors.Is(p.Err, agent.ErrUnknownLayout):
		return fmt.Sprintf("the %s log %s has an unknown layout", name, p.Log.Path)
	case p.Err != nil:
		return fmt.Sprintf("a %s log is unreadable: %v", name, p.Err)
	case p.Damaged == 1:
		return fmt.Sprintf("the %s log %s has 1 damaged record", name, p.Log.Path)
	}
	return fmt.Sprintf("the %s log %s has %d damaged records", name, p.Log.Path, p.Damaged)
}

// Problems returns those of the logs read so far that were written since a time.
func (x *Index) Problems(since time.Time) []Problem {
	var problems []Problem
	for _, l := range x.writtenSince(since) {
		if l.head != nil && (l.err != nil || l.damaged() > 0) {
			problems = append(problems, Problem{l.Log, l.err, l.damaged()})
		}
	}
	return problems
}

// clockSlack allows for file times that are coarser than those in a log.
const clockSlack = 2 * time.Second

func (x *Index) writtenSince(since time.Time) []*logIndex {
	since = since.Add(-clockSlack)
	if i := slices.IndexFunc(x.logs, func(l *logIndex) bool { return l.Modified.Before(since) }); i >= 0 {
		return x.logs[:i]
	}
	return x.logs
}

func hash(parts ...string) uint64 {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = io.WriteString(sum, part+"\x00") // a hash never fails
	}
	return sum.Sum64()
}
