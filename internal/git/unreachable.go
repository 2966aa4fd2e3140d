package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// UnreachableBlobs returns the blobs that no ref, reflog or index leads to.
func (r *Repo) UnreachableBlobs(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "fsck", "--unreachable", "--connectivity-only", "--no-progress")
	if err != nil {
		return nil, err
	}
	var blobs []string
	for line := range strings.SplitSeq(string(out), "\n") {
		if id, found := strings.CutPrefix(line, "unreachable blob "); found && IsID(id) {
			blobs = append(blobs, id)
		}
	}
	return blobs, nil
}

// DeleteBlobs deletes unreachable blobs, and unlike git gc --prune=now nothing
// else: a dropped stash can still be recovered. Blobs stay if they are in an
// alternate, or in a pack that git keeps whole, as it does in a partial clone.
func (r *Repo) DeleteBlobs(ctx context.Context, ids []string) error {
	if err := r.deleteLoose(ids); err != nil {
		return err
	}
	packed, err := r.PresentBlobs(ctx, ids)
	if err != nil || len(packed) == 0 {
		return err
	}
	// -A moves every unreachable object out of the packs, into a file of its own.
	if _, err := r.Run(ctx, "repack", "-A", "-d", "-l", "-q"); err != nil {
		return err
	}
	return r.deleteLoose(packed)
}

func (r *Repo) deleteLoose(ids []string) error {
	for _, id := range ids {
		if err := disk.Remove(filepath.Join(r.CommonDir, "objects", id[:2], id[2:])); err != nil {
			return err
		}
	}
	return nil
}
