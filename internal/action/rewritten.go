package action

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/git-ctx/ctx/internal/action/hub"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/notes"
	"github.com/git-ctx/ctx/provenance"
)

// An inheritance is what a new commit gets from the commits that it replaces.
type inheritance struct {
	note   *notes.Note
	claims []provenance.Claim
}

// noteRewritten stores and returns the notes for the commits that a squash or a
// rebase made of originals, and says which of the two it was.
func (c *clone) noteRewritten(ctx context.Context, pull hub.PullRequest, originals []git.Commit) (map[string]*notes.Note, string, error) {
	pairs, err := c.findPairs(ctx, pull.MergedAs, originals)
	if err != nil {
		return nil, "", err
	}
	span, err := query.New(c.Repo, config.Config{}).Range(ctx, pull.MergedAs, pull.Head.Commit)
	if err != nil {
		return nil, "", err
	}
	old := map[string]*notes.Note{}
	for _, commit := range span.Commits {
		if commit.Note != nil {
			old[commit.ID] = commit.Note
		}
	}
	heirs, method := map[string]inheritance{}, "a rebase"
	for _, pair := range pairs {
		if note := old[pair.original]; note != nil {
			heirs[pair.rebased] = inheritance{note, note.Files()}
		}
	}
	if len(pairs) == 0 {
		method = "a squash"
	}
	if len(pairs) == 0 && len(old) > 0 {
		claims, err := c.netClaims(ctx, span)
		if err != nil {
			return nil, "", err
		}
		heirs[pull.MergedAs] = inheritance{notes.Merge(slices.Collect(maps.Values(old))...), claims}
	}
	written, err := c.inherit(ctx, heirs)
	if err != nil {
		return nil, "", err
	}
	return written, method, c.notes.Add(ctx, written)
}

func (c *clone) findPairs(ctx context.Context, merged string, originals []git.Commit) ([]pair, error) {
	landed, err := c.Commits(ctx, "--first-parent", "--max-count="+strconv.Itoa(len(originals)), merged, "--")
	if err != nil {
		return nil, err
	}
	// Only a commit by one of the same authors at the same time can pair, so the others' files are not needed.
	if end := slices.IndexFunc(landed, func(l git.Commit) bool {
		return !slices.ContainsFunc(originals, func(o git.Commit) bool { return sameAuthorship(o, l) })
	}); end >= 0 {
		landed = landed[:max(end, 1)]
	}
	commits := slices.Concat(originals, landed)
	if err := c.fetchContent(ctx, commits); err != nil {
		return nil, err
	}
	patchIDs, err := c.PatchIDs(ctx, git.IDs(commits))
	return pairRebased(originals, landed, patchIDs), err
}

// netClaims says who wrote the lines of a pull request's net diff. Following each
// line through the commits is surer than aligning old claims with the squash: it
// knows when a person deleted an agent's line and later typed the same.
func (c *clone) netClaims(ctx context.Context, span *query.Range) ([]provenance.Claim, error) {
	changes, err := c.Diff(ctx, span.Base, span.Head)
	if err != nil {
		return nil, err
	}
	files := map[string]query.File{}
	for _, file := range span.Files {
		files[file.Path] = file
	}
	var claims []provenance.Claim
	for _, change := range changes {
		// Reclaim adds the neighbours by which the lines are found again if the base has moved.
		claims = append(claims, provenance.Reclaim(provenance.Change(change), []provenance.Claim{claimOf(files[change.Path])}))
	}
	return claims, nil
}

func claimOf(file query.File) provenance.Claim {
	claim := provenance.Claim{Path: file.Path, Blob: file.Blob, Deleted: file.Deleted}
	for _, line := range file.Added {
		if line.Origin.Credited() {
			prints := []provenance.Fingerprint{provenance.FingerprintOf(line.Text)}
			claim.Runs = append(claim.Runs, provenance.Run{Line: line.Number, Prints: prints, Source: line.Source})
		}
	}
	return claim
}

// inherit returns each heir's note: the union of its own and the inherited one,
// whose claims are made afresh with the new commit's line numbers.
func (c *clone) inherit(ctx context.Context, heirs map[string]inheritance) (map[string]*notes.Note, error) {
	commits := slices.Sorted(maps.Keys(heirs))
	written, err := c.notes.Read(ctx, commits...)
	if err != nil {
		return nil, err
	}
	err = c.Changes(ctx, commits, nil, func(commit string, changes []git.Change) error {
		heir := heirs[commit]
		note := notes.Merge(written[commit], heir.note.Filter(func(r notes.Record) bool { return r.Kind != notes.KindFile }))
		converted := make([]provenance.Change, len(changes))
		for i, change := range changes {
			converted[i] = provenance.Change(change)
		}
		claims := provenance.Distribute(converted, heir.claims)
		for _, change := range converted {
			if claim := provenance.Reclaim(change, claims[change.Path]); len(claim.Runs) > 0 || len(claim.Deleted) > 0 {
				note.ReplaceFile(claim)
			}
		}
		written[commit] = note
		return nil
	})
	return written, err
}
