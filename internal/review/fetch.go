package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// maxForkNote is the size in bytes of the largest note that is taken from a fork.
const maxForkNote = 4 << 20

// fetch asks for refspecs or objects, and leaves out what the filter names.
func (c *clone) fetch(ctx context.Context, filter string, wanted []string, settings ...string) error {
	if len(wanted) == 0 {
		return nil
	}
	args := append(settings, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--filter="+filter, "--stdin", codeRemote)
	return c.retry(ctx, func() error {
		_, err := c.Command(ctx, args...).InputLines(wanted).Output()
		return err
	})
}

// fetchHistory fetches commits, by ref or by id, with their ancestors but no files.
func (c *clone) fetchHistory(ctx context.Context, names ...string) error {
	var refspecs []string
	for _, name := range names {
		if strings.ContainsAny(name, ":*\r\n") || !git.IsID(name) && !strings.HasPrefix(name, "refs/") {
			return fmt.Errorf("the server gave %q as a ref or a commit's id", name)
		}
		refspecs = append(refspecs, "+"+name+":"+localRef(name))
	}
	return c.fetch(ctx, "tree:0", slices.Compact(refspecs))
}

func localRef(name string) string { return "refs/fetched/" + name }

// fetchRequest fetches the history of a request and of a branch, and returns the branch's tip.
func (c *clone) fetchRequest(ctx context.Context, request Request, branch string) (string, error) {
	base := "refs/heads/" + branch
	err := c.fetchHistory(ctx, base, request.Ref)
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		if err = c.fetchHistory(ctx, base); err != nil { // the branch is deleted
			base = request.Base.Commit
			err = c.fetchHistory(ctx, base)
		}
	}
	if err == nil {
		// A forge moves the request's ref some time after its head, and may delete it.
		err = c.fetchMissing(ctx, request.Head.Commit)
	}
	if err != nil {
		return "", err
	}
	return c.ResolveCommit(ctx, localRef(base))
}

func (c *clone) fetchMissing(ctx context.Context, commit string) error {
	if present, _ := c.PresentCommits(ctx, []string{commit}); len(present) > 0 {
		return nil
	}
	return c.fetchHistory(ctx, commit)
}

// fetchContent downloads, in two requests, what diffs of the commits will read.
// Git would otherwise ask for it piece by piece.
func (c *clone) fetchContent(ctx context.Context, commits []git.Commit) error {
	var ids, withParents []string
	for _, commit := range commits {
		ids, withParents = append(ids, commit.ID), append(append(withParents, commit.ID), commit.Parents...)
	}
	all, err := c.CommitsByID(ctx, withParents)
	if err != nil || len(all) == 0 {
		return err
	}
	trees := map[string]bool{}
	for _, commit := range all {
		trees[commit.Tree] = true
	}
	if err := c.fetchObjects(ctx, trees); err != nil {
		return err
	}
	raw, err := c.Command(ctx, "diff-tree", "--stdin", "-r", "-m", "--root", "--raw", "--no-abbrev", "--no-renames").InputLines(ids).Output()
	if err != nil {
		return err
	}
	return c.fetchObjects(ctx, blobsIn(string(raw)))
}

func (c *clone) fetchObjects(ctx context.Context, ids map[string]bool) error {
	// With negotiation, the server would take having a commit for having its files.
	return c.fetch(ctx, "blob:none", slices.Collect(maps.Keys(ids)), "-c", "fetch.negotiationAlgorithm=noop")
}

// blobsIn returns the blobs that a raw diff names.
func blobsIn(diff string) map[string]bool {
	const absent, submodule = "000000", "160000"
	blobs := map[string]bool{}
	for line := range strings.Lines(diff) {
		if fields := strings.Fields(strings.TrimPrefix(line, ":")); len(fields) > 4 {
			for side, mode := range fields[:2] {
				if mode != absent && mode != submodule {
					blobs[fields[2+side]] = true
				}
			}
		}
	}
	return blobs
}

// importForkNotes adds to the clone a fork's notes on the request's commits.
// They are a stranger's claims, so they change no note that is here already, and
// their tombstones, which would erase other people's prose, stay behind.
func (j *Job) importForkNotes(ctx context.Context, into *clone, request Request, commits []git.Commit) error {
	if !request.FromFork || len(commits) == 0 {
		return nil
	}
	known, err := into.notes.Read(ctx, git.IDs(commits)...)
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(git.IDs(commits), func(id string) bool { return known[id] != nil })
	offered, err := j.readFork(ctx, request, wanted)
	if err != nil {
		j.Log.Warningf("ctx: %s goes without its fork's notes: %v", j.name(request), err)
		return ctx.Err()
	}
	for commit, note := range offered {
		offered[commit] = note.Filter(func(record notes.Record) bool { return record.Kind != notes.KindTombstone })
		if len(note.Bytes()) > maxForkNote {
			j.Log.Warningf("ctx: the fork's note on %s is larger than %d MB, and is left out", git.Short(commit), maxForkNote>>20)
			delete(offered, commit)
		}
	}
	return into.notes.Add(ctx, offered)
}

// readFork reads a fork's notes in a clone of their own, since a clone's look-up
// sees all that it has fetched.
func (j *Job) readFork(ctx context.Context, request Request, commits []string) (map[string]*notes.Note, error) {
	switch {
	case len(commits) == 0:
		return nil, nil
	case request.ForkURL == "":
		return nil, fmt.Errorf("the fork of the branch %q is deleted, or hidden from the token", request.Head.Name)
	case !strings.HasPrefix(request.ForkURL, j.Site.URL+"/"):
		return nil, fmt.Errorf("%s is not on this server", request.ForkURL)
	}
	fork, err := j.initClone(ctx, request.Head.Commit, remote{notesRemote, request.ForkURL, j.Site.Token, "blob:none"})
	if err != nil {
		return nil, err
	}
	return fork.notes.Read(ctx, commits...)
}
