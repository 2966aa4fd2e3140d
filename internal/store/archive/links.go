package archive

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// unlinked stands for the session of records that name none.
const unlinked = "unlinked"

// A sharedFile holds traces or audit records, of any number of sessions.
type sharedFile struct {
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	IDs      []string  `json:"ids"` // digests of those of sessions and traces
}

// links leads from an agent's name and an id's digest to the shared files that have it.
type links map[[2]string][]string

func (all links) of(agentName string, ids []string) (paths []string) {
	for _, id := range ids {
		paths = append(paths, all[[2]string{agentName, digest(id)}]...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// findLinks reads the shared files that have changed since it last did.
func (a *Archive) findLinks() (links, error) {
	var before map[string]sharedFile
	disk.LoadJSON(a.path(linksFile), &before) // it is only a cache
	all, now := links{}, map[string]sharedFile{}
	var problems error
	for name, paths := range agent.SharedFiles(a.user) {
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				continue // the agent has just deleted it
			}
			file := before[digest(path)]
			if file.Size != info.Size() || !file.Modified.Equal(info.ModTime()) {
				file = sharedFile{Size: info.Size(), Modified: info.ModTime()}
				if file.IDs, err = idsIn(path); err != nil {
					problems = errors.Join(problems, err)
					continue
				}
			}
			now[digest(path)] = file
			for _, id := range file.IDs {
				all[[2]string{name, id}] = append(all[[2]string{name, id}], path)
			}
		}
	}
	if len(now)+len(before) > 0 {
		problems = errors.Join(problems, a.writeJSON(linksFile, now))
	}
	return all, problems
}

func idsIn(path string) ([]string, error) {
	file, err := agent.OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	ids := map[string]bool{}
	visit := func(record []byte, _ bool) error {
		for _, id := range ownersOf(path, record) {
			ids[digest(id)] = true
		}
		return nil
	}
	if isLines(path) {
		err = eachLine(file, visit)
	} else {
		var text []byte
		text, err = io.ReadAll(io.LimitReader(file, maxRecord))
		_ = visit(text, false)
	}
	return slices.Sorted(maps.Keys(ids)), err
}

// ownersOf returns the ids that tie a shared file's record to a session. A file
// named after a trace is that trace's throughout.
func ownersOf(path string, record []byte) []string {
	ids := linksOf(record)
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if id, isTrace := strings.CutPrefix(name, "trace_"); isTrace {
		ids = append(ids, name, id)
	}
	if len(ids) == 0 {
		return []string{unlinked}
	}
	return ids
}

func isLines(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(path, suffix))
	return extension == ".jsonl" || extension == ".ndjson"
}
