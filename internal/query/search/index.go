package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/store/transcripts"
	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	segmentNotes = 256 // the most notes in a segment, and so the most that one changed note costs
	maxPartial   = 12  // beyond this many, segments with few notes are built again as one
	maxBuilders  = 4
	extension    = ".segment"
)

// update returns segments that hold each note once, as it is now. It indexes only
// what the saved ones lack, and deletes those that are damaged or out of date.
//
// There is no lock. Files appear whole and are checked against the notes on every
// read, so the worst that another process can cause is repeated work.
func (x *Index) update(ctx context.Context) ([]*segment, error) {
	missing, err := x.versions(ctx)
	if err != nil {
		return nil, err
	}
	segments, err := x.indexTranscripts(ctx, missing)
	if err != nil {
		return nil, err
	}
	saved := x.load(missing)
	x.dropPartial(saved, missing)
	built, err := x.build(ctx, missing)
	return slices.Concat(segments, slices.Collect(maps.Values(saved)), built), err
}

// indexTranscripts indexes the Markdown transcripts of commits that have no note. They
// are never saved, since their files and the commits they fit change unannounced.
func (x *Index) indexTranscripts(ctx context.Context, noted map[string]uint64) ([]*segment, error) {
	found, err := transcripts.All(ctx, x.repo)
	for commit := range noted {
		delete(found, commit)
	}
	if len(found) == 0 {
		return nil, err
	}
	return []*segment{buildSegment(slices.Sorted(maps.Keys(found)), nil, found)}, err
}

// versions returns a number for each commit's note, which changes with the note
// and with the tombstones in force.
func (x *Index) versions(ctx context.Context) (map[string]uint64, error) {
	blobs, err := x.store.List(ctx)
	versions := make(map[string]uint64, len(blobs))
	for commit, ids := range blobs {
		version := fnv.New64a()
		_, _ = version.Write([]byte(strings.Join(ids, " "))) // a hash cannot fail
		versions[commit] = version.Sum64()
	}
	return versions, err
}

// load returns the usable segments by their paths, and takes their notes out of missing.
func (x *Index) load(missing map[string]uint64) map[string]*segment {
	saved := map[string]*segment{}
	entries, _ := os.ReadDir(x.dir) // what cannot be read is built again
	for _, entry := range entries {
		path := filepath.Join(x.dir, entry.Name())
		if info, err := entry.Info(); err != nil || filepath.Ext(path) != extension && time.Since(info.ModTime()) < time.Minute {
			continue // another process is writing it
		}
		file, _ := os.ReadFile(path)
		s := decodeSegment(file)
		if s == nil || slices.ContainsFunc(s.Notes, func(n indexedNote) bool { return missing[n.Commit] != n.Version }) {
			_ = os.RemoveAll(path) // if it stays, it is passed over again
			continue
		}
		for _, note := range s.Notes {
			delete(missing, note.Commit)
		}
		saved[path] = s
	}
	return saved
}

// dropPartial keeps the number of files down, since each search after a commit adds one.
func (x *Index) dropPartial(saved map[string]*segment, missing map[string]uint64) {
	partial := maps.Clone(saved)
	maps.DeleteFunc(partial, func(_ string, s *segment) bool { return len(s.Notes) >= segmentNotes/2 })
	if len(partial) <= maxPartial {
		return
	}
	for path, s := range partial {
		if os.Remove(path) != nil {
			continue
		}
		delete(saved, path)
		for _, note := range s.Notes {
			missing[note.Commit] = note.Version
		}
	}
}

func (x *Index) build(ctx context.Context, versions map[string]uint64) ([]*segment, error) {
	batches := slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(versions)), segmentNotes))
	built := make([]*segment, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxBuilders))
	for i, commits := range batches {
		group.Go(func() error {
			stored, err := x.store.Read(ctx, commits...)
			if err != nil {
				return err
			}
			built[i] = buildSegment(commits, versions, stored)
			x.save(built[i])
			return nil
		})
	}
	return built, group.Wait()
}

// save ignores failure: a read-only repository is searched from memory.
func (x *Index) save(s *segment) {
	if file, err := s.encode(); err == nil {
		_ = disk.Replace(filepath.Join(x.dir, fmt.Sprintf("%.12x%s", sha256.Sum256(file), extension)), file, disk.Private)
	}
}
