package privacy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/notes"
)

// PrePush publishes the notes that go with a push, given the hook's arguments and
// input. It asks nothing, and gives up after ctx.pushDeadline. Its error is one
// line for the user, is kept for [LastFailure], and must not fail the push.
func PrePush(ctx context.Context, repo *git.Repo, cfg config.Config, remote, url string, stdin io.Reader) error {
	updates, err := readUpdates(stdin)
	if cfg = followRename(ctx, repo, cfg); err != nil || cfg.Share == "" || !isConsentedRemote(ctx, repo, cfg, remote, url) {
		return err
	}
	push := runningPush()
	// Someone who pushes the notes ref by hand expects to find it where git last saw it.
	if push.dryRun || slices.ContainsFunc(updates, func(u update) bool { return u.ref == notes.Ref }) {
		return nil
	}
	if cfg.PushDeadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cfg.PushDeadline)
		defer cancel()
	}
	if err = publishPushed(ctx, repo, cfg, updates, push); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			cause = fmt.Sprintf("no answer within %s (ctx.pushDeadline)", cfg.PushDeadline)
		}
		err = hint.Wrap(errors.New("notes not published: "+cause), cmp.Or(hint.Of(err), "ctx sync"))
	}
	return cmp.Or(err, recordAttempt(repo, err))
}

// isConsentedRemote is also true when no remote was chosen, so that the user hears of it.
func isConsentedRemote(ctx context.Context, repo *git.Repo, cfg config.Config, remote, url string) bool {
	switch {
	case cfg.ShareRemote == "" || remote == cfg.ShareRemote:
		return true
	case !isRemote(cfg.Git, cfg.ShareRemote):
		return isSameAddress(url, cfg.ShareURL) // it was removed
	}
	urls, err := pushURLs(ctx, repo, cfg.ShareRemote)
	return err == nil && isSameAddress(urls[0], url)
}

func publishPushed(ctx context.Context, repo *git.Repo, cfg config.Config, updates []update, push pushCommand) error {
	d, err := Consent(ctx, repo, cfg)
	if err != nil {
		return err
	}
	if err := pin(ctx, repo, cfg, d); err != nil {
		return err
	}
	pushed, err := pushedTips(ctx, repo, updates, push)
	if err != nil {
		return err
	}
	d.Notes.Unattended = true
	options := notes.PublishOptions{Remote: d.Notes, Level: cfg.Share, Commits: pushed}
	doubtful, askErr := hasDoubtfulNotes(ctx, repo, d, options)
	if doubtful {
		var advertised map[string]string
		advertised, askErr = advertisedTips(ctx, repo, d)
		options.Commits = slices.AppendSeq(pushed, maps.Values(advertised))
	}
	_, err = storeOf(repo).Publish(ctx, options)
	return cmp.Or(err, askErr)
}

// An update is one ref of a push. An id is empty where the ref does not exist.
type update struct{ ref, local, remote string }

func readUpdates(stdin io.Reader) ([]update, error) {
	var updates []update
	lines := bufio.NewScanner(stdin)
	for lines.Scan() {
		// The first field is what the user typed, which may have spaces.
		if f := strings.Fields(lines.Text()); len(f) >= 4 {
			f = f[len(f)-3:]
			updates = append(updates, update{ref: f[1], local: existing(f[0]), remote: existing(f[2])})
		}
	}
	return updates, lines.Err()
}

func existing(id string) string {
	if !git.IsID(id) || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// pushedTips returns what the remote's refs are at and will be at. Git runs the
// hook even for an update that it is about to refuse, because the ref holds
// other work: those commits do not leave, so their notes must not.
func pushedTips(ctx context.Context, repo *git.Repo, updates []update, push pushCommand) ([]string, error) {
	var tips, replaced []string
	for _, u := range updates {
		if u.remote != "" {
			replaced = append(replaced, u.remote)
		}
	}
	present, err := repo.PresentCommits(ctx, replaced)
	slices.Sort(present)
	for _, u := range updates {
		_, known := slices.BinarySearch(present, u.remote)
		isRefused := u.remote != "" && (!known || strings.HasPrefix(u.ref, "refs/tags/"))
		if u.local != "" && (!isRefused || push.mayForce) {
			tips = append(tips, u.local)
		}
	}
	return append(tips, present...), err
}
