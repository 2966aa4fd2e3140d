package capture

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	// maxAncestors bounds the search for an earlier commit of a call's lines.
	maxAncestors = 100
	// clockTick allows for a file's time being a little after its writer says that it ended.
	clockTick = 5 * time.Millisecond
)

// inputFor describes a commit for attribution, which reads other files only if it must.
func (b *batch) inputFor(ctx context.Context, s subject, workTree string) provenance.Input {
	changed := sync.OnceValue(func() []string { return slices.Sorted(slices.Values(pathsOf(s.changes))) })
	in := provenance.Input{Changes: s.changes, Commit: s.id, Since: s.parent, Until: s.until, Doubtful: s.workTree != "" && s.workTree != workTree}
	in.IgnoreCase, _ = git.ParseBool(b.settings.Git.Get("core.ignoreCase")) // git refuses a bad value itself
	in.Unchanged = func(path string) []string {
		if _, found := slices.BinarySearch(changed(), path); found || !fs.ValidPath(path) || path == "." {
			return nil
		}
		return b.readLines(ctx, cmp.Or(s.id, ":0")+":"+path)
	}
	if s.live {
		in.Uncommitted = func(path string) []string { return git.ReadWorkTree(workTree, path) }
	}
	in.Current = func(path string) []string { return git.ReadWorkTree(workTree, path) }
	in.Earlier = func(path string, began, ended time.Time) [][]string {
		if modified := disk.Modified(filepath.Join(workTree, filepath.FromSlash(path))); !modified.IsZero() && modified.Before(ended.Add(clockTick)) {
			return nil
		}
		return b.versionsSince(ctx, cmp.Or(s.parentID, s.id+"^"), path, began)
	}
	return in
}

// versionsSince returns a file as each ancestor of a commit has it, back to a time.
func (b *batch) versionsSince(ctx context.Context, commit, path string, since time.Time) (versions [][]string) {
	seen := map[string]bool{}
	for range maxAncestors {
		ancestor := b.read(ctx, commit+"^")
		if commit = ancestor.ID; commit == "" || b.madeBefore(ancestor, since) {
			break
		}
		if file := b.read(ctx, commit+":"+path); file.Type == "blob" && !seen[file.ID] {
			versions, seen[file.ID] = append(versions, splitLines(file.Data)), true
		}
	}
	return versions
}

// madeBefore asks the history about a commit of the same second.
func (b *batch) madeBefore(commit git.Object, t time.Time) bool {
	_, committer, _ := strings.Cut(string(commit.Data), "\ncommitter ")
	_, date, _ := strings.Cut(committer, "> ")
	text, _, _ := strings.Cut(date, " ")
	if seconds, _ := strconv.ParseInt(text, 10, 64); seconds != t.Unix() { // a broken date is a very old one
		return seconds < t.Unix()
	}
	event := b.history.Read().Last(commit.ID, func(event outcome.Outcome) bool { return event.Commit == commit.ID })
	return event.Commit != "" && event.Made.Before(t)
}

// parentText returns a reader of files as a commit's parent has them. What it cannot
// read is left out, and the note then holds less.
func (b *batch) parentText(ctx context.Context, s subject) func(paths []string) map[string]string {
	return func(paths []string) map[string]string {
		if s.parentID == "" {
			return nil
		}
		texts := map[string]string{}
		for _, path := range paths {
			if file := b.read(ctx, s.parentID+":"+path); file.ID != "" {
				texts[path] = string(file.Data)
			}
		}
		return texts
	}
}

func (b *batch) readLines(ctx context.Context, name string) []string {
	if file := b.read(ctx, name); file.Type == "blob" && len(file.Data) > 0 {
		return splitLines(file.Data)
	}
	return nil
}

// read returns an object, or nothing if it cannot be had.
func (b *batch) read(ctx context.Context, name string) git.Object {
	var err error
	if b.objects == nil {
		if b.objects, err = b.repo.Objects(ctx); err != nil {
			return git.Object{}
		}
	}
	object, err := b.objects.Get(name, git.MaxTextSize)
	if err != nil {
		return git.Object{}
	}
	return object
}
