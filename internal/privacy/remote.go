// Package privacy decides what leaves the machine: consent to share, the
// pre-push hook and sync. Package forget takes text back.
package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const usualRemote = "origin"

var errNoRemote = errors.New("no such remote")

// A Destination is where the notes on one remote's commits go.
type Destination struct {
	Code  string       // the remote that has the commits
	Notes notes.Remote // the same, or ctx.remote
	URL   string       // where Notes is, without credentials
}

// Name returns the notes' remote as it may be shown.
func (d Destination) Name() string { return withoutCredentials(d.Notes.Name) }

// defaultRemote returns the remote that a command means when it names none. It
// may not exist yet.
func defaultRemote(cfg config.Config) string {
	if chosen := cmp.Or(cfg.ShareRemote, cfg.Git.Get("remote.pushDefault")); chosen != "" {
		return chosen
	}
	if all := remotes(cfg.Git); len(all) == 1 {
		return all[0]
	}
	return usualRemote
}

// Resolve returns the destination for a remote, or for the default one.
func Resolve(ctx context.Context, repo *git.Repo, cfg config.Config, remote string) (Destination, error) {
	d := Destination{Code: cmp.Or(remote, defaultRemote(followRename(ctx, repo, cfg)))}
	d.Notes.Name = cmp.Or(cfg.Remote, d.Code)
	if !isRemote(cfg.Git, d.Code) && (remote != "" || cfg.Remote == "") {
		return d, hint.Wrap(fmt.Errorf("%w: %s", errNoRemote, withoutCredentials(d.Code)), "git remote -v lists the remotes")
	}
	if !isRemote(cfg.Git, d.Notes.Name) {
		d.URL = withoutCredentials(rewrittenForPush(cfg.Git, d.Notes.Name))
		return d, nil
	}
	urls, err := pushURLs(ctx, repo, d.Notes.Name)
	if err != nil {
		return d, err
	}
	d.URL = withoutCredentials(urls[0])
	// By name, git would fetch from one place and push to others, or mirror every ref.
	if len(urls) > 1 || cfg.Git.Get("remote."+d.Notes.Name+".pushurl") != "" || isMirror(cfg.Git, d.Notes.Name) {
		d.Notes.URL = urls[0]
	}
	return d, nil
}

// ResolveExactly returns the remote or URL itself as a destination, whatever
// ctx.remote says: notes may have gone there before that was set.
func ResolveExactly(ctx context.Context, repo *git.Repo, cfg config.Config, remote string) (Destination, error) {
	if cfg.Remote = ""; strings.ContainsAny(remote, `:/\`) {
		cfg.Remote, remote = remote, ""
	}
	return Resolve(ctx, repo, cfg, remote)
}

// pushURLs returns at least one URL.
func pushURLs(ctx context.Context, repo *git.Repo, remote string) ([]string, error) {
	out, err := repo.Line(ctx, "remote", "get-url", "--push", "--all", "--", remote)
	return strings.Split(out, "\n"), err
}

// rewrittenForPush applies url.BASE.pushInsteadOf or url.BASE.insteadOf to an
// address. Git tells the result only for a configured remote.
func rewrittenForPush(settings git.Config, address string) string {
	for _, rule := range []string{".pushinsteadof", ".insteadof"} {
		result, longest := "", -1
		for _, base := range subsections(settings, "url.", rule) {
			for _, prefix := range settings.All("url." + base + rule) {
				if rest, matches := strings.CutPrefix(address, prefix); matches && len(prefix) > longest {
					result, longest = base+rest, len(prefix)
				}
			}
		}
		if longest >= 0 {
			return result
		}
	}
	return address
}

// withoutCredentials also makes consent outlast a change of token. It does not
// parse the address, since git takes passwords that are not valid in a URL.
func withoutCredentials(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if sign := strings.LastIndexByte(authority, '@'); sign >= 0 {
		return scheme + "://" + rest[sign+1:]
	}
	return address
}

// isSameAddress passes over credentials and a final slash, and over ".git" where
// it is a hosting service's alias. On a disk, shop and shop.git are two places.
func isSameAddress(a, b string) bool {
	plain := func(address string) string {
		address = strings.TrimRight(withoutCredentials(address), "/")
		if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "git@") {
			return strings.TrimSuffix(address, ".git")
		}
		return address
	}
	return plain(a) == plain(b)
}

func isRemote(settings git.Config, name string) bool {
	return settings.Get("remote."+name+".url") != ""
}

func isMirror(settings git.Config, name string) bool {
	mirror, _ := git.ParseBool(settings.Get("remote." + name + ".mirror")) // git reports a bad value
	return mirror
}

func remotes(settings git.Config) []string { return subsections(settings, "remote.", ".url") }

// subsections returns, in order, each NAME for which the key section+NAME+variable is set.
func subsections(settings git.Config, section, variable string) []string {
	var names []string
	for key := range settings {
		rest, inSection := strings.CutPrefix(key, section)
		if name, isSet := strings.CutSuffix(rest, variable); inSection && isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
