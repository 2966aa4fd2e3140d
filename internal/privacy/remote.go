// Package privacy decides what leaves the machine, and takes text back: consent
// to share, the pre-push hook, sync, forget and prune.
package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/notes"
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
	d := Destination{Code: cmp.Or(remote, defaultRemote(cfg))}
	d.Notes.Name = cmp.Or(cfg.Remote, d.Code)
	if !isRemote(cfg.Git, d.Code) && (remote != "" || cfg.Remote == "") {
		return d, hint.Wrap(fmt.Errorf("%w: %s", errNoRemote, withoutCredentials(d.Code)), "git remote -v lists the remotes")
	}
	if !isRemote(cfg.Git, d.Notes.Name) {
		d.URL = withoutCredentials(d.Notes.Name)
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

// pushURLs returns at least one URL.
func pushURLs(ctx context.Context, repo *git.Repo, remote string) ([]string, error) {
	out, err := repo.Line(ctx, "remote", "get-url", "--push", "--all", "--", remote)
	return strings.Split(out, "\n"), err
}

// withoutCredentials also makes consent outlast a change of token.
func withoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}

func isRemote(settings git.Config, name string) bool {
	return settings.Get("remote."+name+".url") != ""
}

func isMirror(settings git.Config, name string) bool {
	mirror, _ := git.ParseBool(settings.Get("remote." + name + ".mirror")) // git reports a bad value
	return mirror
}

func remotes(settings git.Config) []string {
	var names []string
	for key := range settings {
		rest, inSection := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); inSection && isURL {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// knownTips returns the commits that a remote's branches were last seen at.
func knownTips(ctx context.Context, repo *git.Repo, cfg config.Config, remote string) ([]string, error) {
	const branches = "refs/remotes/"
	out, err := repo.Run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", branches+remote+"/")
	// The branches of a remote named origin/private are not origin's.
	nested := slices.DeleteFunc(remotes(cfg.Git), func(name string) bool { return !strings.HasPrefix(name, remote+"/") })
	var tips []string
	for line := range strings.Lines(string(out)) {
		id, ref, _ := strings.Cut(line, " ")
		if !slices.ContainsFunc(nested, func(name string) bool { return strings.HasPrefix(ref, branches+name+"/") }) {
			tips = append(tips, id)
		}
	}
	return tips, err
}
