package source

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	// dormancy is how long after its last record a log counts as dormant.
	dormancy = 24 * time.Hour
	// crowd is the number of logs below which a search looks at them all afresh.
	crowd = 256
	// settleTime allows for a folder's time being too coarse to show a second change.
	settleTime = 2 * time.Second
	// dormantBatch new rows are worth writing all the dormant ones again.
	dormantBatch = 32
)

// A Table is what earlier searches have learnt of the logs: where each one's session
// started, and which paths it touched. A row goes by its log's [Log.Stamp], so one
// that is out of date is never found. The table holds no text, and may be deleted.
//
// Among very many logs a search is narrow at first: it passes over those that were
// dormant or out of scope the last time. A new log changes its folder's time, and is
// always found. A dormant one that has been resumed is found after [Table.Widen].
type Table struct {
	path    string
	stored  sheet
	dormant map[uint64]Row // in a file of their own, which few commits need; nil until one does

	reach   Reach
	foreign map[string]bool   // paths
	listed  map[string]folder // by this search
	used    map[uint64]Row
	learnt  bool
}

// A Row is what is known of one log.
type Row struct {
	Origin
	Summary uint64   // names the summary that Paths come from; 0 if the log is unread
	Paths   []uint32 // hashes
	Dormant bool
}

type sheet struct {
	Dirs    []string // the work trees for which Folders hold
	Folders map[string]folder
	Rows    map[uint64]Row
}

// A folder is the entries of one that a narrow search looks at.
type folder struct {
	Modified int64
	Names    []string
	Foreign  int // the number of logs that will never be in scope
	Skipped  int // the number of other entries
}

// A Reach is which logs a search looks at.
type Reach int

// The reaches, each of which includes the one before.
const (
	InUse   Reach = iota // those that were in use the last time, and new ones
	Dormant              // all that may be in scope by their folder
	Foreign              // all, as when a session is wanted by its id
)

// Stamp returns a number that changes whenever the log does.
func (l Log) Stamp() uint64 {
	sum := fnv.New64a()
	version := binary.LittleEndian.AppendUint64(append(make([]byte, 0, 256), l.Path...), uint64(l.Size))
	_, _ = sum.Write(binary.LittleEndian.AppendUint64(version, uint64(l.Modified.UnixNano()))) // a hash never fails
	return sum.Sum64()
}

// OpenTable returns the table in a file, for a repository with the work trees given.
func OpenTable(path string, workTrees []string) *Table {
	t := &Table{path: path, stored: disk.LoadCache[sheet](path), listed: map[string]folder{}, used: map[uint64]Row{}, foreign: map[string]bool{}}
	if dirs := slices.Sorted(slices.Values(workTrees)); !slices.Equal(dirs, t.stored.Dirs) {
		t.stored.Dirs, t.stored.Folders = dirs, nil
	}
	return t
}

// Row returns what is known of a log as it is now.
func (t *Table) Row(log Log) Row {
	stamp := log.Stamp()
	row, known := t.used[stamp]
	if known {
		return row
	}
	if row, known = t.stored.Rows[stamp]; !known && isDormant(log) {
		row, known = t.dormantRows()[stamp]
	}
	if known {
		row.Dormant = row.Dormant || isDormant(log)
		t.used[stamp] = row
	}
	return row
}

// Put replaces a log's row.
func (t *Table) Put(log Log, row Row) {
	row.Dormant = isDormant(log)
	t.used[log.Stamp()], t.learnt = row, true
	delete(t.dormant, log.Stamp())
}

func isDormant(log Log) bool { return time.Since(log.Modified) > dormancy }

func (t *Table) dormantPath() string { return t.path + "-dormant" }

func (t *Table) dormantRows() map[uint64]Row {
	if t.dormant == nil {
		if t.dormant = disk.LoadCache[map[uint64]Row](t.dormantPath()); t.dormant == nil {
			t.dormant = map[uint64]Row{}
		}
	}
	return t.dormant
}

// Narrow reports whether the search has passed over any log within a reach.
func (t *Table) Narrow(reach Reach) bool { return passedOver(t.listed, reach) > 0 }

// Widen has the next search look at every log within a reach.
func (t *Table) Widen(reach Reach) { t.reach, t.listed = reach, map[string]folder{} }

func (f folder) passedOver(reach Reach) int {
	return [...]int{InUse: 0, Dormant: f.Skipped, Foreign: f.Skipped + f.Foreign}[reach]
}

func passedOver(folders map[string]folder, reach Reach) (count int) {
	for _, f := range folders {
		count += f.passedOver(reach)
	}
	return count
}

// Save keeps the rows that were used, given the logs that the search found. A failure
// only makes the next search slower.
func (t *Table) Save(found []Log) {
	folders := t.nextFolders(found)
	if !t.learnt && maps.EqualFunc(folders, t.stored.Folders, func(a, b folder) bool {
		return a.Modified == b.Modified && a.Skipped == b.Skipped && slices.Equal(a.Names, b.Names)
	}) {
		return
	}
	for _, log := range found {
		t.Row(log)
	}
	rows, newlyDormant := map[uint64]Row{}, 0
	for stamp, row := range t.used {
		if _, apart := t.dormant[stamp]; !apart {
			if rows[stamp] = row; row.Dormant {
				newlyDormant++
			}
		}
	}
	if newlyDormant >= dormantBatch && !t.Narrow(Dormant) {
		t.dormant = maps.Clone(t.used)
		maps.DeleteFunc(t.dormant, func(_ uint64, row Row) bool { return !row.Dormant })
		maps.DeleteFunc(rows, func(_ uint64, row Row) bool { return row.Dormant })
		_ = disk.SaveCache(t.dormantPath(), t.dormant)
	}
	t.stored.Folders, t.stored.Rows, t.learnt = folders, rows, false
	_ = disk.SaveCache(t.path, t.stored)
}

// nextFolders returns what the next narrow search looks at, or nothing if that would save little.
func (t *Table) nextFolders(found []Log) map[string]folder {
	// An entry stays if it leads to a log that is in use or to another folder, or is a
	// session's log beside the folder of its subagents.
	leads := map[string]map[string]bool{}
	paths := slices.Collect(maps.Keys(t.listed))
	for _, log := range found {
		if !isDormant(log) {
			paths = append(paths, log.Path)
		}
	}
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
			if leads[dir] == nil {
				leads[dir] = map[string]bool{}
			}
			leads[dir][filepath.Base(path)] = true
		}
	}
	next := map[string]folder{}
	for dir, f := range t.listed {
		kept, wanted := folder{Modified: f.Modified, Foreign: f.Foreign, Skipped: f.Skipped}, leads[dir]
		for _, name := range f.Names {
			if stem, _, _ := strings.Cut(name, "."); wanted[name] || wanted[stem] {
				kept.Names = append(kept.Names, name)
			} else if len(t.foreign) > 0 && t.foreign[dir+string(filepath.Separator)+name] {
				kept.Foreign++
			} else {
				kept.Skipped++
			}
		}
		if f.Modified != 0 {
			next[dir] = kept
		}
	}
	if passedOver(next, Foreign) < crowd {
		return nil
	}
	return next
}

func (t *Table) list(dir string) ([]string, error) {
	info, err := os.Stat(dir)
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return NamesIn(dir)
	}
	f, known := t.stored.Folders[dir]
	if modified := info.ModTime(); f.passedOver(t.reach) > 0 || !known || f.Modified != modified.UnixNano() {
		f = folder{}
		if f.Names, err = NamesIn(dir); err == nil && time.Since(modified) > settleTime {
			f.Modified = modified.UnixNano()
		}
	}
	t.listed[dir] = f
	return slices.Clone(f.Names), err
}
