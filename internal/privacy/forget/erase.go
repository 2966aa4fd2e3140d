package forget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Result says how far the removal of text has come.
type Result struct {
	// Archived is the number of sessions that lost text in the archive.
	Archived int
	// CleanHere is whether this clone's refs and caches are free of the text.
	CleanHere bool
	// OtherRemotes is whether notes were ever exchanged with a remote that was left alone.
	OtherRemotes bool
	// RemoteRewritten is whether the remote's history held the text, and was replaced.
	RemoteRewritten bool
}

// Run removes the text, and any that earlier tombstones name, from this machine and, unless
// remote is nil, from there. One store's failure does not stop the others, and running it
// again finishes the job.
func (p Plan) Run(ctx context.Context, remote *notes.Remote) (result Result, _ error) {
	repo, copies := p.repo, archive.Open(p.repo.Env)
	archiveErr := copies.Forget(ctx, p.forArchive)
	if archiveErr == nil {
		result.Archived = p.Archived
	}
	var queueErr, remoteErr, remains error
	if slices.ContainsFunc(p.shared, func(t notes.Tombstone) bool { return t.Session == "" && len(t.SessionKeys()) > 0 }) {
		// No tombstone can name a closing message that is still to come.
		queueErr = capture.New(repo).Close(slices.Collect(maps.Keys(p.Notes)))
	}
	if remote != nil {
		if result.RemoteRewritten, remoteErr = notes.In(repo).ForgetRemote(ctx, *remote, p.shared...); remoteErr != nil {
			remoteErr = hint.Wrap(fmt.Errorf("the remote still has the text: %w", remoteErr), "run this again when the remote accepts a forced push to "+notes.Ref)
		}
	}
	blobs, all, err := forgetHere(ctx, repo, p.shared)
	if result.CleanHere = err == nil; result.CleanHere {
		var tracking []string
		tracking, err = notetree.TrackingRefs(ctx, repo)
		result.OtherRemotes = slices.ContainsFunc(tracking, func(ref string) bool { return remote == nil || ref != notetree.TrackingRef(remote.Name) })
		remains = errors.Join(purge(ctx, repo, blobs, all), copies.Forget(ctx, all))
	}
	return result, errors.Join(remoteErr, err, queueErr, cmp.Or(remains, archiveErr), index.Forget(ctx, repo.Env, p.shared))
}

// forgetHere cleans everything but the object database. It returns the blobs
// that held text, and all the tombstones in force.
func forgetHere(ctx context.Context, repo *git.Repo, tombstones []notes.Tombstone) (blobs []string, all []notes.Tombstone, err error) {
	store := notes.In(repo)
	blobs, forgetErr := store.Forget(ctx, tombstones...)
	if all, err = store.Tombstones(ctx); err == nil {
		err = forgetCopies(repo)
	}
	return blobs, all, errors.Join(forgetErr, err)
}

// forgetCopies cleans each place in the clone, outside git, where ctx keeps a session's text.
// Every cache and index is in one folder, and is rebuilt from the notes.
func forgetCopies(repo *git.Repo) error {
	err := os.RemoveAll(repo.StatePath("cache"))
	for _, tree := range repo.WorkTrees() { // a commit that was aborted leaves its note
		err = errors.Join(err, state.DropDraft(tree))
	}
	return err
}

// purge deletes the blobs that hold forgotten text: the known ones, and strays,
// such as those of a push that was refused. Its error says what remains.
func purge(ctx context.Context, repo *git.Repo, known []string, tombstones []notes.Tombstone) error {
	if len(tombstones) == 0 {
		return nil
	}
	doomed, err := unreachableCopies(ctx, repo, tombstones)
	if err == nil {
		err = repo.DeleteBlobs(ctx, doomed)
	}
	var left []string
	if err == nil {
		left, err = repo.PresentBlobs(ctx, slices.Concat(known, doomed))
	}
	if err != nil {
		return hint.Wrap(fmt.Errorf("unreachable objects may still hold the text: %w", err),
			"git gc --prune=now deletes them, and all other unreachable work")
	}
	return describeRemains(left, doomed)
}

func describeRemains(left, unreachable []string) error {
	if len(left) == 0 {
		return nil
	}
	slices.Sort(unreachable)
	for _, id := range left {
		if _, found := slices.BinarySearch(unreachable, id); !found {
			return hint.Wrap(errors.New("a ref that is not ctx's, such as a backup, still leads to the text"),
				"git log --all --reflog --source --oneline --find-object="+id+" finds it; delete it and run this again")
		}
	}
	return hint.Wrap(fmt.Errorf("object %s still holds the text, in a pack of a partial clone, a kept pack or an alternate", git.Short(left[0])),
		"git will not rewrite those: make a fresh clone, and delete this one")
}

func unreachableCopies(ctx context.Context, repo *git.Repo, tombstones []notes.Tombstone) ([]string, error) {
	blobs, err := repo.UnreachableBlobs(ctx)
	if err != nil || len(blobs) == 0 {
		return nil, err
	}
	objects, err := repo.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	spared := notes.SparedBy(tombstones)
	var copies []string
	for _, id := range blobs {
		object, err := objects.Get(id, notes.MaxSize)
		if err != nil && !errors.Is(err, git.ErrMissing) {
			return nil, err
		}
		if notes.HoldsForgotten(object.Data, spared) {
			copies = append(copies, id)
		}
	}
	return copies, nil
}
