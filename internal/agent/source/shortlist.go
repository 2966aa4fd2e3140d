package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// leastSaving is the number of entries that a shortlist must leave out. With
	// fewer sessions than that, every search looks at them all.
	leastSaving = 256
	// settleTime allows for a folder's time being too coarse to show a second change.
	settleTime = 2 * time.Second
)

// A Shortlist spares a search from looking at thousands of sessions that were
// dormant or out of scope the last time. A new session changes its folder's time,
// and is always found. One that was dormant and has been resumed is not, so a
// caller that finds too little must search again, with an empty shortlist.
//
// It holds only the names of files, and may be stored as JSON.
type Shortlist struct {
	Folders map[string]Folder `json:"folders"`

	listed map[string]Folder // by this search
}

// A Folder is what a [Shortlist] keeps of one.
type Folder struct {
	Modified int64    `json:"modified"`
	Names    []string `json:"names,omitempty"`
	Skipped  int      `json:"skipped,omitempty"` // the number of other entries
}

// List returns the sorted names in a folder of sessions or projects, less those
// that the scope's shortlist leaves out. A missing folder has none.
func (s Scope) List(dir string) ([]string, error) {
	if s.Shortlist == nil {
		return namesIn(dir)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return namesIn(dir)
	}
	folder, known := s.Shortlist.Folders[dir]
	if modified := info.ModTime(); !known || folder.Modified != modified.UnixNano() {
		folder = Folder{}
		if folder.Names, err = namesIn(dir); err == nil && time.Since(modified) > settleTime {
			folder.Modified = modified.UnixNano()
		}
	}
	if s.Shortlist.listed == nil {
		s.Shortlist.listed = map[string]Folder{}
	}
	s.Shortlist.listed[dir] = folder
	return slices.Clone(folder.Names), err
}

func namesIn(dir string) (names []string, err error) {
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

// Partial reports whether the search that used the shortlist left anything out.
func (s *Shortlist) Partial() bool { return skipped(s.listed) > 0 }

func skipped(folders map[string]Folder) (count int) {
	for _, folder := range folders {
		count += folder.Skipped
	}
	return count
}

// Next returns the shortlist for the next search, given the logs that this one
// found and that are still in use. It is empty if it would save little.
func (s *Shortlist) Next(awake []Log) *Shortlist {
	// An entry stays if it leads to such a log or to another folder, or is a
	// session's log beside the folder of its subagents.
	leads := map[string]bool{}
	paths := slices.Collect(maps.Keys(s.listed))
	for _, log := range awake {
		paths = append(paths, log.Path)
	}
	for _, path := range paths {
		for ; !leads[path]; path = filepath.Dir(path) {
			leads[path] = true
		}
	}
	next := map[string]Folder{}
	for dir, folder := range s.listed {
		kept, prefix := Folder{Modified: folder.Modified, Skipped: folder.Skipped}, dir+string(filepath.Separator)
		for _, name := range folder.Names {
			if stem, _, _ := strings.Cut(name, "."); leads[prefix+name] || leads[prefix+stem] {
				kept.Names = append(kept.Names, name)
			} else {
				kept.Skipped++
			}
		}
		if folder.Modified != 0 {
			next[dir] = kept
		}
	}
	if skipped(next) < leastSaving {
		return &Shortlist{}
	}
	return &Shortlist{Folders: next}
}

// Equal reports whether two shortlists leave out the same entries.
func (s *Shortlist) Equal(other *Shortlist) bool {
	return maps.EqualFunc(s.Folders, other.Folders, func(a, b Folder) bool {
		return a.Modified == b.Modified && slices.Equal(a.Names, b.Names)
	})
}
