package recovery

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	// samples is how many of a claim's fingerprints its sketch keeps.
	samples = 8
	// indexChunk notes are in memory at a time.
	indexChunk = 500
)

// A key is a hash of a line, a blob's id or a commit's identity.
type key = provenance.Fingerprint

// An entry is enough of a note to tell which commits it might explain.
type entry struct {
	Commit   string
	Version  key // of the note
	Identity key // of its commit, if that was here when the entry was made
	Since    key // in Unix time, when the work began at the latest; 0 if unknown
	Sketches []sketch
}

// A sketch is a claim's blob, then its least fingerprints, then zeros.
type sketch [1 + samples]key

// identityOf hashes what a rebase, a pick and most filters leave as it was.
func identityOf(commit git.Commit) key {
	return provenance.FingerprintOf(strconv.FormatInt(commit.Author.When.Unix(), 10) + commit.Subject())
}

// readIndex returns an entry for every note, or at least for those that are
// chosen. Unless notes have changed since the last whole index, it costs one process.
func readIndex(ctx context.Context, repo *git.Repo, store *notes.Store, choose choice) ([]entry, error) {
	tips, err := repo.Line(ctx, "for-each-ref", "--format=%(objectname)", "refs/notes/")
	if err != nil || tips == "" {
		return nil, err
	}
	type index struct {
		Stamp   key
		Entries []entry
	}
	path, stamp := repo.StatePath("cache", "sketches-2"), provenance.FingerprintOf(tips)
	cached := disk.LoadCache[index](path)
	if cached.Stamp == stamp {
		return cached.Entries, nil
	}
	entries, whole, err := updateIndex(ctx, repo, store, cached.Entries, choose)
	if !whole {
		stamp = 0 // the next run goes on from here
	}
	_ = disk.SaveCache(path, index{stamp, entries}) // the repository may be read-only
	return entries, err
}

func updateIndex(ctx context.Context, repo *git.Repo, store *notes.Store, entries []entry, choose choice) (_ []entry, whole bool, _ error) {
	listed, err := store.List(ctx)
	if err != nil {
		return entries, false, err
	}
	versionOf := func(commit string) key { return provenance.FingerprintOf(strings.Join(listed[commit], "")) }
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Version != versionOf(e.Commit) })
	for _, e := range entries {
		delete(listed, e.Commit)
	}
	chosen, err := choose(slices.Collect(maps.Keys(listed)))
	if err != nil {
		return entries, false, err
	}
	slices.Sort(chosen)
	for ids := range slices.Chunk(chosen, indexChunk) {
		found, readErr := store.Read(ctx, ids...)
		headers, err := presentHeaders(ctx, repo, ids)
		if err := errors.Join(readErr, err); err != nil {
			return entries, false, err
		}
		for _, id := range ids {
			entries = append(entries, newEntry(id, versionOf(id), headers[id], found[id]))
		}
	}
	return entries, len(chosen) == len(listed), nil
}

// presentHeaders does not make a partial clone ask for the commits that it lacks.
func presentHeaders(ctx context.Context, repo *git.Repo, ids []string) (map[string]git.Commit, error) {
	present, err := repo.PresentCommits(ctx, ids)
	if err != nil {
		return nil, err
	}
	commits, err := repo.CommitsByID(ctx, present)
	headers := make(map[string]git.Commit, len(commits))
	for _, commit := range commits {
		headers[commit.ID] = commit
	}
	return headers, err
}

func newEntry(id string, version key, header git.Commit, note *notes.Note) entry {
	e := entry{Commit: id, Version: version}
	if header.ID != "" {
		e.Identity, e.Since = identityOf(header), key(max(0, header.Author.When.Unix()))
	} else if first, _ := span(note); !first.IsZero() {
		e.Since = key(max(0, first.Unix()))
	}
	blank := provenance.FingerprintOf("")
	for _, claim := range note.Files() {
		prints := creditedPrints(claim)
		slices.Sort(prints)
		s := sketch{provenance.FingerprintOf(claim.Blob)}
		copy(s[1:], slices.DeleteFunc(slices.Compact(prints), func(print key) bool { return print == blank }))
		e.Sketches = append(e.Sketches, s)
	}
	return e
}

func creditedPrints(claim provenance.Claim) (prints []key) {
	for _, run := range claim.Runs {
		if run.Origin.Credited() {
			prints = append(prints, run.Prints...)
		}
	}
	return prints
}
