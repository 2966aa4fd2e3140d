package privacy

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
)

// WatchHook is the name under which the hooks' program calls [Watch].
const WatchHook = "after-push"

// startWatcher leaves a process behind for a push of whose end git will give no sign.
func (p Push) startWatcher(repo *git.Repo, program string) error {
	watcher := exec.Command(program, WatchHook)
	watcher.Dir, watcher.Env = cmp.Or(repo.WorkTree, repo.GitDir), repo.Env
	// A program that reads git's output to its end, as CI does, then waits for the notes too.
	if pipe := p.Process.ErrorPipe(); pipe != nil {
		defer pipe.Close()
		watcher.Stderr = pipe
	}
	input, err := watcher.StdinPipe()
	if err != nil {
		return err
	}
	defer input.Close()
	if err := git.StartApart(watcher); err != nil {
		return err
	}
	return cmp.Or(json.NewEncoder(input).Encode(p), watcher.Process.Release())
}

// Watch waits for the end of the push that its input describes, and publishes the
// notes on the commits that the remote then has.
func Watch(ctx context.Context, repo *git.Repo, stdin io.Reader) error {
	var p Push
	if err := json.NewDecoder(stdin).Decode(&p); err != nil {
		return err
	}
	if p.Process.ID == 0 && !p.arrives(ctx, repo) {
		return nil
	}
	for pause := 5 * time.Millisecond; p.Process.Runs("push"); pause = min(2*pause, 200*time.Millisecond) {
		time.Sleep(pause)
	}
	return p.finish(ctx, repo, nil)
}

// arrives asks the remote a few times whether a push that cannot be seen has moved a ref.
func (p Push) arrives(ctx context.Context, repo *git.Repo) bool {
	cfg, _ := config.Load(ctx, repo) // finish reports a bad setting
	d, err := Consent(ctx, repo, followRename(ctx, repo, cfg))
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	d.Notes.Unattended = true
	for pause := time.Second; pause < time.Minute; pause *= 2 {
		time.Sleep(pause)
		advertised, err := advertisedTips(ctx, repo, d, p.Updates...)
		if err != nil {
			return false
		}
		if slices.ContainsFunc(p.Updates, func(u Update) bool { return u.New != "" && advertised[u.Ref] == u.New }) {
			return true
		}
	}
	return false
}
