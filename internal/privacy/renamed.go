package privacy

import (
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// followRenamedNotes gives the fetched notes of a renamed remote its new name, as git
// does only for branches. A new remote of the old name would fetch over them.
func followRenamedNotes(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	for _, name := range remotes(cfg.Git) {
		key, refspec := "remote."+name+".fetch", notetree.Refspec(name)
		for _, stale := range cfg.Git.All(key) {
			if !notetree.IsRefspec(stale) || stale == refspec {
				continue
			}
			_, pattern, _ := strings.Cut(stale, ":")
			if err := moveFetchedNotes(ctx, repo, strings.TrimSuffix(pattern, "*"), notetree.TrackingRef(name)); err != nil {
				return err
			}
			if !slices.Contains(cfg.Git.All(key), refspec) {
				if err := repo.LocalConfig().Add(ctx, key, refspec); err != nil {
					return err
				}
			}
			if err := repo.LocalConfig().Remove(ctx, key, stale); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveFetchedNotes leaves both refs alone if the new one exists already.
func moveFetchedNotes(ctx context.Context, repo *git.Repo, from, to string) error {
	out, err := repo.Run(ctx, "for-each-ref", "--format=%(objectname)%09%(refname)", from, to)
	if refs := parseRefs(out); err == nil && refs[from] != "" && refs[to] == "" && notetree.IsTrackingRef(from) {
		_, err = repo.Command(ctx, "update-ref", "--stdin").InputLines([]string{"create " + to + " " + refs[from], "delete " + from + " " + refs[from]}).Output()
	}
	return err
}
