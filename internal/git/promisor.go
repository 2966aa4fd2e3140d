package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PresentBlobs returns those of the blobs that are on disk. It downloads nothing.
func (r *Repo) PresentBlobs(ctx context.Context, ids []string) ([]string, error) {
	return r.present(ctx, ids, "--objects", "--no-object-names")
}

// PresentCommits returns those of the objects that are commits on disk, with a
// tag standing for its commit. It downloads nothing.
func (r *Repo) PresentCommits(ctx context.Context, ids []string) ([]string, error) {
	return r.present(ctx, ids)
}

func (r *Repo) present(ctx context.Context, ids []string, options ...string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	args := slices.Concat([]string{"rev-list", "--no-walk=unsorted", "--ignore-missing", "--missing=allow-any"}, options, []string{"--stdin"})
	out, err := r.Command(ctx, args...).InputLines(ids).Output()
	return strings.Fields(string(out)), err
}

// PrefetchBlobs downloads in one request the blobs that a partial clone lacks,
// which git would otherwise fetch one by one. Elsewhere it starts no process.
func (r *Repo) PrefetchBlobs(ctx context.Context, ids []string) error {
	if len(ids) == 0 || !r.IsPartial() {
		return nil
	}
	missing, err := r.missingBlobs(ctx, ids)
	if err != nil || len(missing) == 0 {
		return err
	}
	config, err := r.Config(ctx)
	if err != nil {
		return err
	}
	var failures error
	for _, remote := range config.promisors() {
		_, err := r.Command(ctx, "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-prune", "--no-auto-gc",
			"--no-write-fetch-head", "--no-recurse-submodules", "--filter=blob:none", "--stdin", "--", remote).InputLines(missing).Output()
		if err == nil {
			return nil
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func (r *Repo) missingBlobs(ctx context.Context, ids []string) ([]string, error) {
	present, err := r.PresentBlobs(ctx, ids)
	missing := make(map[string]bool, len(ids))
	for _, id := range ids {
		missing[id] = true
	}
	for _, id := range present {
		delete(missing, id)
	}
	return slices.Sorted(maps.Keys(missing)), err
}

// IsPartial reports whether this is a partial clone, which downloads objects as they are read.
func (r *Repo) IsPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack")) // no folder, no packs
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return strings.HasSuffix(pack.Name(), ".promisor") })
}

// promisors returns the remotes that supply a partial clone's missing objects.
func (c Config) promisors() []string {
	remotes := slices.Clone(c.All("extensions.partialClone"))
	for _, key := range slices.Sorted(maps.Keys(c)) {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		name, isPromisor := strings.CutSuffix(rest, ".promisor")
		if on, _ := ParseBool(c.Get(key)); isRemote && isPromisor && on && !slices.Contains(remotes, name) {
			remotes = append(remotes, name)
		}
	}
	return remotes
}
