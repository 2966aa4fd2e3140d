package privacy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// This file finds out which commits a remote has. Its tracking branches only say
// when to ask: they outlive a change of its URL, and know nothing of a push URL.

// trackedTips returns the commit that each of a remote's branches was last seen at.
func trackedTips(ctx context.Context, repo *git.Repo, remote string) (map[string]string, error) {
	prefix := "refs/remotes/" + remote + "/"
	out, err := repo.Run(ctx, "for-each-ref", "--format=%(objectname)%09%(refname)", prefix)
	tips := map[string]string{}
	for ref, id := range parseRefs(out) {
		tips["refs/heads/"+strings.TrimPrefix(ref, prefix)] = id
	}
	return tips, err
}

// advertisedTips returns what the branches and tags of the code's remote are at now.
// After a push to another kind of ref, such as a review's, it returns all the refs.
func advertisedTips(ctx context.Context, repo *git.Repo, d Destination, pushed ...Update) (map[string]string, error) {
	args := []string{"ls-remote"}
	if !slices.ContainsFunc(pushed, func(u Update) bool {
		return !strings.HasPrefix(u.Ref, "refs/heads/") && !strings.HasPrefix(u.Ref, "refs/tags/")
	}) {
		args = append(args, "--heads", "--tags")
	}
	command := repo.Command(ctx, append(args, "--", d.codeAddress())...)
	if d.Notes.Unattended {
		command.Unattended()
	}
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot ask %s which commits it has: %w", d.Code, err)
	}
	return parseRefs(out), nil
}

func (d Destination) codeAddress() string {
	if d.Notes.Name == d.Code {
		return cmp.Or(d.Notes.URL, d.Code)
	}
	return d.Code
}

func parseRefs(listing []byte) map[string]string {
	refs := map[string]string{}
	for line := range strings.SplitSeq(string(listing), "\n") {
		if id, ref, _ := strings.Cut(line, "\t"); git.IsID(id) {
			refs[ref] = id
		}
	}
	return refs
}

// hasDoubtfulNotes reports whether options would hold back a note on a commit
// that the remote seems to have, going by its tracking branches and by what it was sent.
func hasDoubtfulNotes(ctx context.Context, repo *git.Repo, d Destination, options notes.PublishOptions, sent ...string) (bool, error) {
	waiting, err := notes.In(repo).Waiting(ctx, options)
	if err != nil || len(waiting) == 0 {
		return false, err
	}
	tracked, err := trackedTips(ctx, repo, d.Code)
	if err != nil {
		return false, err
	}
	doubtful, err := repo.ReachableAgain(ctx, "tracked", waiting, slices.AppendSeq(sent, maps.Values(tracked)))
	return len(doubtful) > 0, err
}

// downloadBranches gets the new commits of the tracked branches, whose history
// cannot be told without them. It moves no ref.
func downloadBranches(ctx context.Context, repo *git.Repo, d Destination, advertised map[string]string) error {
	tracked, err := trackedTips(ctx, repo, d.Code)
	var moved []string
	for branch, was := range tracked {
		if now := advertised[branch]; now != "" && now != was {
			moved = append(moved, branch)
		}
	}
	if err != nil || len(moved) == 0 {
		return err
	}
	_, err = repo.Command(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--refmap=", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-gc", "--stdin", "--", d.codeAddress()).InputLines(moved).Output()
	return err
}
