package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

// LogOptions selects commits, as for git log.
type LogOptions struct {
	Revisions []string // revisions and ranges; HEAD if there are none
	Paths     []string // files or folders, to which the counts are limited too
	Limit     int      // the most commits; 0 is no limit
	Since     string
	Author    string
}

// A Log is commits with their tasks and shares, and the totals of them all.
type Log struct {
	Entries []LogEntry // newest first
	More    bool       // Limit left older commits out
	Total   Tally
	// The groups, largest first. Those of agents and models have only credited lines.
	Agents, Models, Directories []Group
	Caveats                     []error // as from [Query.Caveats]
}

// Recorded counts the commits that have a transcript.
func (l *Log) Recorded() (count int) {
	for _, entry := range l.Entries {
		count += min(len(entry.Sessions), 1)
	}
	return count
}

// A LogEntry is one commit. It holds no transcript, so a long history fits in memory.
type LogEntry struct {
	git.Commit
	Link     Link
	Task     string
	Sessions []provenance.SessionName
	Tally    Tally
	// Attached marks a transcript that says nothing about lines, so Tally is no share.
	Attached bool
}

// Agents returns the agents of the commit's sessions, each once.
func (e LogEntry) Agents() []string {
	var names []string
	for _, session := range e.Sessions {
		names = append(names, session.Agent)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Group is the lines of one agent, model or directory.
type Group struct {
	Name    string
	Commits int
	Tally   Tally
}

// Log lists commits, and counts the lines that each added.
func (q *Query) Log(ctx context.Context, opts LogOptions) (*Log, error) {
	const batch = 1000 // commits in memory at once
	headers, err := q.selected(ctx, opts)
	if err != nil {
		return nil, err
	}
	log := &Log{More: opts.Limit > 0 && len(headers) > opts.Limit}
	if log.More {
		headers = headers[:opts.Limit]
	}
	agents, models, directories := groups{}, groups{}, groups{}
	for part := range slices.Chunk(headers, batch) {
		commits, err := q.loadCounted(ctx, part) // all of their files, since one that was moved in from elsewhere is not new
		if err != nil {
			return nil, err
		}
		if log.Caveats == nil {
			log.Caveats = q.Caveats(ctx, commits)
		}
		for _, commit := range commits {
			commit.Files = slices.DeleteFunc(commit.Files, func(file File) bool { return !Within(file.Path, opts.Paths) })
			log.Entries, log.Total = append(log.Entries, newLogEntry(commit)), log.Total.Add(commit.Tally())
			agents.count(commit, func(_ File, line Line) (string, bool) { return line.Agent, line.Origin.Credited() })
			models.count(commit, func(_ File, line Line) (string, bool) { return line.Model, line.Origin.Credited() })
			directories.count(commit, func(file File, _ Line) (string, bool) { return FolderOf(file.Path, opts.Paths), true })
		}
	}
	log.Agents, log.Models, log.Directories = agents.sorted(), models.sorted(), directories.sorted()
	return log, nil
}

// selected lists the commits, and one more than the limit.
func (q *Query) selected(ctx context.Context, o LogOptions) ([]git.Commit, error) {
	var args []string
	if o.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(o.Limit+1))
	}
	if o.Since != "" {
		args = append(args, "--since="+o.Since)
	}
	if o.Author != "" {
		args = append(args, "--author="+o.Author)
	}
	if len(o.Revisions) == 0 {
		args = append(args, "--ignore-missing", "HEAD") // a new repository has an empty log
	}
	headers, err := q.repo.Commits(ctx, slices.Concat(args, []string{"--end-of-options"}, o.Revisions, []string{"--"}, literally(o.Paths))...)
	if err != nil {
		return nil, cmp.Or(q.checkRevisions(ctx, o.Revisions...), err)
	}
	return headers, nil
}

// Within reports whether a file is one of some paths or below one, or there are none.
func Within(file string, paths []string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool { return within(file, path) })
}

func within(file, path string) bool {
	return path == "." || file == path || strings.HasPrefix(file, path+"/")
}

func newLogEntry(commit *Commit) LogEntry {
	entry := LogEntry{Commit: commit.Commit, Link: commit.Link, Task: strings.Clone(commit.Task()), Tally: commit.Tally()}
	for _, session := range commit.Sessions() {
		entry.Sessions = append(entry.Sessions, provenance.SessionName{Agent: strings.Clone(session.Agent), ID: strings.Clone(session.ID)})
	}
	entry.Attached = len(entry.Sessions) > 0 && !commit.ClaimsLines()
	return entry
}

// FolderOf returns the folder, one level below the root or a path that was
// asked for, that holds a file.
func FolderOf(file string, paths []string) string {
	base := ""
	for _, path := range paths {
		if within(file, path) && path != "." {
			base = file[:strings.LastIndex(file[:min(len(path)+1, len(file))], "/")+1]
		}
	}
	return cmp.Or(file[:len(base)+strings.Index(file[len(base):], "/")+1], "./")
}

type groups map[string]*Group

func (g groups) count(commit *Commit, nameOf func(File, Line) (name string, counts bool)) {
	seen := map[*Group]bool{}
	for _, file := range commit.Files {
		for _, line := range file.Added {
			name, counts := nameOf(file, line)
			if !counts || file.Ignored || line.Respaced {
				continue
			}
			if g[name] == nil {
				g[name] = &Group{Name: name}
			}
			if g[name].Tally.Count(line.Origin); !seen[g[name]] {
				g[name].Commits++
				seen[g[name]] = true
			}
		}
	}
}

func (g groups) sorted() []Group {
	var all []Group
	for _, group := range g {
		all = append(all, *group)
	}
	slices.SortFunc(all, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Tally.Total(), a.Tally.Total()), cmp.Compare(a.Name, b.Name))
	})
	return all
}
