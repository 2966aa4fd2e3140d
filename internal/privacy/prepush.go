package privacy

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Push is one run of git push, as its pre-push hook sees it.
type Push struct {
	Remote, URL string
	Updates     []Update
	Process     git.Process // zero where the system does not tell
}

// An Update is one ref of a push. An id is empty where the ref does not exist.
type Update struct {
	Source, Ref string // here, and on the remote
	New, Old    string
}

// ReadPush takes the arguments and the input of the pre-push hook.
func ReadPush(remote, url string, stdin io.Reader) (Push, error) {
	p, lines := Push{Remote: remote, URL: url}, bufio.NewScanner(stdin)
	for lines.Scan() {
		// The first field may be what the user typed, with spaces.
		if f := strings.Fields(lines.Text()); len(f) >= 4 {
			last := f[len(f)-3:]
			p.Updates = append(p.Updates, Update{Source: f[0], Ref: last[1], New: existing(last[0]), Old: existing(last[2])})
		}
	}
	p.Process = git.Running("push")
	return p, lines.Err()
}

func existing(id string) string {
	if !git.IsID(id) || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Prepare arranges for the notes of a push to leave once the server has taken its
// commits. Its error is one line for the user, is kept for [LastFailure], and must
// not fail the push.
func (p Push) Prepare(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	if cfg = followRename(ctx, repo, cfg); cfg.Share == "" || !p.isConsented(ctx, repo, cfg) {
		return nil
	}
	switch {
	case parsePushOptions(p.Process.Args).dryRun:
		return nil
	case slices.ContainsFunc(p.Updates, func(u Update) bool { return u.Ref == notes.Ref }):
		return nil // someone who pushes the notes by hand expects to find them where git last saw them
	case len(p.sent()) > 0:
		if err := p.await(ctx, repo, cfg); err != nil {
			return attempt(ctx, repo, cfg, func(context.Context) error { return err })
		}
		return nil
	case p.Process.ID == 0:
		return nil // with no commits to wait for, nothing would tell a dry run from a real one
	}
	return p.publish(ctx, repo, cfg, nil)
}

// isConsented is also true when no remote was chosen, so that the user hears of it.
func (p Push) isConsented(ctx context.Context, repo *git.Repo, cfg config.Config) bool {
	switch {
	case cfg.ShareRemote == "" || p.Remote == cfg.ShareRemote:
		return true
	case !isRemote(cfg.Git, cfg.ShareRemote):
		return isSameAddress(p.URL, cfg.ShareURL) // it was removed
	}
	urls, err := pushURLs(ctx, repo, cfg.ShareRemote)
	return err == nil && isSameAddress(urls[0], p.URL)
}

// sent returns what the remote's refs are to be moved to.
func (p Push) sent() []string {
	var ids []string
	for _, u := range p.Updates {
		if u.New != "" {
			ids = append(ids, u.New)
		}
	}
	return ids
}

// publish sends the notes on the commits that the remote had, and on those that it
// is known to have taken. About any others it asks the remote.
func (p Push) publish(ctx context.Context, repo *git.Repo, cfg config.Config, taken []string) error {
	if cfg = followRename(ctx, repo, cfg); cfg.Share == "" || !p.isConsented(ctx, repo, cfg) {
		return nil
	}
	return attempt(ctx, repo, cfg, func(ctx context.Context) error {
		d, err := Consent(ctx, repo, cfg)
		if err != nil {
			return err
		}
		if err := cmp.Or(followRenamedNotes(ctx, repo, cfg), pin(ctx, repo, cfg, d)); err != nil {
			return err
		}
		d.Notes.Unattended = true
		options := notes.PublishOptions{Remote: d.Notes, Level: cfg.Share, Commits: taken}
		for _, u := range p.Updates {
			if u.Old != "" {
				options.Commits = append(options.Commits, u.Old)
			}
		}
		doubtful, askErr := hasDoubtfulNotes(ctx, repo, d, options, p.sent()...)
		if doubtful {
			var advertised map[string]string
			advertised, askErr = advertisedTips(ctx, repo, d, p.Updates...)
			options.Commits = slices.AppendSeq(options.Commits, maps.Values(advertised))
		}
		_, err = notes.In(repo).Publish(ctx, options)
		return cmp.Or(err, askErr)
	})
}
