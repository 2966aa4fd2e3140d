package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A Search is one reader's look for a user's logs. It gathers the problems that it
// meets, since one folder's must not hide the logs in the others.
type Search struct {
	Env
	Scope
	// FixedOrigins says that a log names the same origin however it grows. Later searches
	// then look at one of another project only for the sake of a session's id.
	FixedOrigins bool

	problems []error
	trees    []string
	near     map[string]bool
	resolved map[string]string
}

// Report notes a problem, unless it is nil.
func (s *Search) Report(err error) {
	if err != nil {
		s.problems = append(s.problems, err)
	}
}

// List returns the sorted names in a folder of sessions or projects, less those
// that a narrow search passes over. A folder that is missing, or "", has none.
func (s *Search) List(dir string) []string {
	if s.Table == nil {
		return s.ListAll(dir)
	}
	names, err := s.Table.list(dir)
	s.Report(err)
	return names
}

// ListAll is [Search.List] for a folder of which nothing may be passed over.
func (s *Search) ListAll(dir string) []string {
	names, err := NamesIn(dir)
	s.Report(err)
	return names
}

// Names is [Search.ListAll] for a folder that the search can do without.
func Names(dir string) []string { return new(Search).ListAll(dir) }

// NamesIn is [Search.ListAll] outside a search.
func NamesIn(dir string) (names []string, err error) {
	if dir == "" {
		return nil, nil
	}
	// The final dot makes the open fail at once on a pipe.
	file, err := os.Open(dir + string(filepath.Separator) + ".")
	if err == nil {
		names, err = file.Readdirnames(0)
		err = errors.Join(err, file.Close())
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	slices.Sort(names)
	return names, err
}

// InScope reports whether a log that started in dir is in scope, by that or by its id.
func (s *Search) InScope(log Log, dir string) bool {
	return s.Wants(log.Session) || log.Thread != "" && s.Wants(log.Thread) || s.Near(dir)
}

// Select returns the logs that are in scope by what read says of them. Where that
// includes a session, it names the log.
func (s *Search) Select(logs []Log, read func(Log) Origin) (selected []Log) {
	for i, origin := range s.origins(logs, read) {
		if log := origin.Name(logs[i]); s.InScope(log, origin.Dir) {
			selected = append(selected, log)
		} else if s.FixedOrigins && s.Table != nil {
			s.Table.foreign[log.Path] = true
		}
	}
	return selected
}

// origins returns what read says of each of one agent's logs. Among very many, it asks
// only about a log that has changed or whose Dir was unknown. No answer depends on the scope.
func (s Scope) origins(logs []Log, read func(Log) Origin) []Origin {
	origins := make([]Origin, len(logs))
	for i, log := range logs {
		if s.Table == nil || len(logs) < crowd {
			origins[i] = read(log)
			continue
		}
		row := s.Table.Row(log)
		if row.Dir == "" {
			if row.Origin = read(log); row.Dir != "" {
				s.Table.Put(log, row)
			}
		}
		origins[i] = row.Origin
	}
	return origins
}

// An Origin is whose a log is, and where its session started.
type Origin struct{ Session, Thread, Dir string }

// Name gives a log the origin's session, if that is known, and its thread if that is a subagent's.
func (o Origin) Name(log Log) Log {
	log.Session = cmp.Or(o.Session, log.Session)
	if o.Thread != o.Session {
		log.Thread = o.Thread
	}
	return log
}

// WithSubagents returns a log, and those among others that are its subagents'.
func WithSubagents(log Log, others []Log) []Log {
	others = slices.DeleteFunc(others, func(other Log) bool { return other.Session != log.Session || other.Thread == "" })
	return slices.Insert(others, 0, log)
}

// Stat returns log with its Size and Modified, and whether its Path is a
// regular file.
func Stat(log Log) (Log, bool) {
	info, err := os.Stat(log.Path)
	if err != nil || !info.Mode().IsRegular() {
		return log, false
	}
	log.Size, log.Modified = info.Size(), info.ModTime()
	return log, true
}

// Recent returns, with their sizes and times, the logs that are regular files
// and were written since a time. It reuses the slice. An agent that keeps all
// projects' logs together can have thousands, so they are looked at in parallel.
func Recent(logs []Log, since time.Time) []Log {
	const minBatch = 256
	var group sync.WaitGroup
	for batch := range slices.Chunk(logs, max(minBatch, len(logs)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() {
			for i := range batch {
				var regular bool
				if batch[i], regular = Stat(batch[i]); !regular {
					batch[i].Path = ""
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(logs, func(log Log) bool { return log.Path == "" || log.Modified.Before(since) })
}

// CachePath returns the file in which a reader may remember what a search learnt, or "" if there is none.
func (s *Search) CachePath(name string) string {
	if s.Table == nil {
		return ""
	}
	return s.Table.path + "-" + name
}

// Trees returns the scope's work trees, both as given and with symbolic links resolved.
// Most agents are not installed, and never ask.
func (s *Search) Trees() []string {
	if s.near == nil {
		s.near, s.resolved = map[string]bool{}, map[string]string{}
		for _, dir := range s.Dirs {
			s.trees = append(s.trees, pathname.Forms(filepath.Clean(dir))...)
			if resolved, err := filepath.EvalSymlinks(dir); err == nil && !slices.Contains(s.trees, resolved) {
				s.trees = append(s.trees, resolved)
			}
		}
	}
	return s.trees
}

// Near reports whether a session that started in dir is in scope. An empty dir
// is unknown, and so in scope.
func (s *Search) Near(dir string) bool {
	if len(s.Trees()) == 0 || dir == "" {
		return true
	}
	near, known := s.near[dir]
	if !known {
		if near = s.related(dir) || WasNamesake(dir, s.Namesake); !near {
			resolved := s.resolve(filepath.Clean(dir))
			near = resolved != "" && resolved != dir && s.related(resolved)
		}
		s.near[dir] = near
	}
	return near
}

// resolve follows a folder's symbolic links, or returns "". Hundreds of projects share
// a parent, which is looked at once.
func (s *Search) resolve(dir string) string {
	resolved, known := s.resolved[dir]
	if known {
		return resolved
	}
	info, err := os.Lstat(dir)
	if parent := filepath.Dir(dir); err == nil && info.IsDir() && parent != dir && runtime.GOOS != "windows" { // which has short names too
		resolved = filepath.Join(s.resolve(parent), filepath.Base(dir))
	} else if err == nil {
		resolved, _ = filepath.EvalSymlinks(dir)
	}
	s.resolved[dir] = resolved
	return resolved
}

func (s *Search) related(dir string) bool {
	return slices.ContainsFunc(s.Trees(), func(tree string) bool { return Within(dir, tree) || Within(tree, dir) })
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	_, inside := pathname.Within(filepath.ToSlash(filepath.Clean(dir)), filepath.ToSlash(filepath.Clean(path)))
	return inside
}

// WasNamesake reports whether a folder is gone, and has a name in its path as work
// trees have their repository's: whole, or before a suffix.
func WasNamesake(dir, name string) bool {
	return name != "" && slices.ContainsFunc([]string{"/", "-", "_", "."}, func(end string) bool {
		return strings.Contains(filepath.ToSlash(dir)+"/", "/"+name+end)
	}) && !disk.Exists(dir)
}
