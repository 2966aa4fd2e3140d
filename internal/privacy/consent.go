package privacy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// The settings that record consent.
const (
	levelKey  = "ctx.share"
	remoteKey = "ctx.shareRemote"
	urlKey    = "ctx.shareUrl"
)

const shareCommand = "ctx init --share"

// ErrNotShared means that nobody has chosen to publish notes.
var ErrNotShared = errors.New("sharing is off, so your notes stay in this clone")

// Share records consent to publish, at a level, the notes on the commits of one
// remote: the default one if remote is empty. If that does not exist yet, the
// destination has no URL, and consent is for the one that it is first pushed to.
func Share(ctx context.Context, repo *git.Repo, remote string, level notes.Level) (Destination, error) {
	if _, err := notes.ParseLevel(string(level)); err != nil {
		return Destination{}, err
	}
	cfg, _ := config.Load(ctx, repo) // a bad ctx.share is about to be replaced
	if cfg = followRename(ctx, repo, cfg); remote == "" && !isRemote(cfg.Git, cfg.ShareRemote) {
		cfg.ShareRemote = "" // it is gone
	}
	d, err := Resolve(ctx, repo, cfg, remote)
	if err != nil && (remote != "" || !errors.Is(err, errNoRemote)) {
		return d, err
	}
	// The level goes first and comes back last, so that half a change is no consent.
	if err := Unshare(ctx, repo); err != nil {
		return d, err
	}
	for _, setting := range [][2]string{{remoteKey, d.Code}, {urlKey, d.URL}, {levelKey, string(level)}} {
		if err := set(ctx, repo, setting[0], setting[1]); err != nil {
			return d, err
		}
	}
	return d, nil
}

// Unshare withdraws consent. What was published stays on the remote.
func Unshare(ctx context.Context, repo *git.Repo) error {
	for _, key := range []string{levelKey, remoteKey, urlKey} {
		if err := repo.LocalConfig().Unset(ctx, key); err != nil {
			return err
		}
	}
	// A level in the user's global settings would now show through.
	settings, _ := repo.Config(ctx)
	if level, _ := config.ParseShare(settings.Get(levelKey)); level != "" {
		if err := set(ctx, repo, levelKey, "none"); err != nil {
			return err
		}
	}
	return errors.Join(stopAwaiting(ctx, repo), recordAttempt(repo, nil))
}

// Consent returns where notes are published. It fails with [ErrNotShared], or
// says why the consent that was given does not hold.
func Consent(ctx context.Context, repo *git.Repo, cfg config.Config) (Destination, error) {
	if cfg.Share == "" {
		return Destination{}, hint.Wrap(ErrNotShared, shareCommand)
	}
	if cfg.Policy.Broken != nil {
		return Destination{}, cfg.Policy.Broken
	}
	if cfg.ShareRemote == "" {
		return Destination{}, hint.Wrap(errors.New("ctx.share is set, but no remote was chosen to share with"), shareCommand)
	}
	d, err := Resolve(ctx, repo, cfg, "")
	if err == nil && !isRemote(cfg.Git, d.Code) { // with ctx.remote, notes still follow the pushes of code
		err = fmt.Errorf("%w: %s", errNoRemote, d.Code)
	}
	if errors.Is(err, errNoRemote) && cfg.ShareURL != "" {
		return d, hint.Wrap(err, shareCommand)
	}
	if err == nil && cfg.ShareURL != "" && !isSameAddress(cfg.ShareURL, d.URL) {
		err = hint.Wrap(fmt.Errorf("you agreed to share notes with %s, but they would now go to %s", cfg.ShareURL, d.URL), shareCommand)
	}
	return d, err
}

// followRename returns the settings with the present name of the remote that was agreed to.
func followRename(ctx context.Context, repo *git.Repo, cfg config.Config) config.Config {
	// With ctx.remote, the agreed URL is not that of the code.
	if cfg.ShareURL == "" || cfg.ShareRemote == "" || cfg.Remote != "" || isRemote(cfg.Git, cfg.ShareRemote) {
		return cfg
	}
	for _, name := range remotes(cfg.Git) {
		if urls, err := pushURLs(ctx, repo, name); err == nil && isSameAddress(urls[0], cfg.ShareURL) {
			cfg.ShareRemote = name
			break
		}
	}
	return cfg
}

// pin completes a consent that was given before its remote existed.
func pin(ctx context.Context, repo *git.Repo, cfg config.Config, d Destination) error {
	if cfg.ShareURL != "" {
		return nil
	}
	return errors.Join(set(ctx, repo, urlKey, d.URL), ConfigureFetch(ctx, repo, cfg))
}

// ConfigureFetch makes git fetch bring the notes of origin, of the default
// remote and of ctx.remote, as far as these are configured remotes.
func ConfigureFetch(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	if err := followRenamedNotes(ctx, repo, cfg); err != nil {
		return err
	}
	for _, name := range remotes(cfg.Git) {
		key, refspec := "remote."+name+".fetch", notetree.Refspec(name)
		existing := cfg.Git.All(key)
		wanted := name == usualRemote || name == defaultRemote(cfg) || name == cfg.Remote
		// A first refspec would change what a plain fetch does, and a mirror has every ref already.
		if !wanted || len(existing) == 0 || isMirror(cfg.Git, name) || slices.ContainsFunc(existing, notetree.IsRefspec) {
			continue
		}
		if err := repo.LocalConfig().Add(ctx, key, refspec); err != nil {
			return err
		}
	}
	return nil
}

// UnconfigureFetch undoes [ConfigureFetch]. The notes that were fetched stay.
func UnconfigureFetch(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	for _, name := range remotes(cfg.Git) {
		key := "remote." + name + ".fetch"
		for _, refspec := range cfg.Git.All(key) {
			if !notetree.IsRefspec(refspec) {
				continue
			}
			if err := repo.LocalConfig().Remove(ctx, key, refspec); err != nil {
				return err
			}
		}
	}
	return nil
}

func set(ctx context.Context, repo *git.Repo, key, value string) error {
	if value == "" {
		return nil
	}
	return repo.LocalConfig().Set(ctx, key, value)
}
