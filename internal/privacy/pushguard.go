package privacy

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// ErrPushStopped is the one error for which a hook stops git.
var ErrPushStopped = errors.New("push stopped")

const (
	// StopStatus is how the hooks' program exits on [ErrPushStopped]. A crash gives another status.
	StopStatus = 3
	// StopVariable is set by a hook that hands StopStatus on to git.
	StopVariable = "CTX_HOOK_STOPS"
)

// Check fails with [ErrPushStopped] if a pattern, such as that of --mirror, takes
// a ref of notes along. Such a ref holds the notes of unpushed commits, at every
// level, and its history. Someone who names the ref has agreed to that, unless
// they or their team have chosen to share less.
func (p Push) Check(ctx context.Context, repo *git.Repo) error {
	// A bare copy, made to move a repository, has only what was published.
	if repo.WorkTree == "" && !disk.Exists(filepath.Join(repo.CommonDir, "worktrees")) {
		return nil
	}
	i := slices.IndexFunc(p.Updates, func(u Update) bool {
		if u.Source == notes.Ref {
			return !p.names(u.Source) || sharesLess(ctx, repo)
		}
		return notetree.IsTrackingRef(u.Source) && !p.names(u.Source)
	})
	if i < 0 {
		return nil
	}
	ref := p.Updates[i].Source
	// A hook that an earlier ctx installed ignores the exit status.
	if repo.Getenv(StopVariable) == "" && p.Process.Stop() != nil {
		return hint.Wrap(fmt.Errorf("this push sends %s, and the hook is too old to stop it", ref), "ctx init")
	}
	stopped := fmt.Errorf("%w: it would send %s, with every transcript in it, shared or not", ErrPushStopped, ref)
	if p.names(ref) {
		return hint.Wrap(stopped, "ctx sync sends what may be shared")
	}
	command := "git push"
	if settings, _ := repo.Config(ctx); isMirror(settings, p.Remote) {
		command = "git -c " + wording.ShellWord("remote."+p.Remote+".mirror=false") + " push"
	}
	return hint.Wrap(stopped, fmt.Sprintf("%s %s 'refs/heads/*' 'refs/tags/*' sends the code; to send the transcripts too, put CTX_DISABLE=1 before your command",
		command, wording.ShellWord(withoutCredentials(p.Remote))))
}

func sharesLess(ctx context.Context, repo *git.Repo) bool {
	cfg, _ := config.Load(ctx, repo) // the hook reports a bad setting
	level, err := cfg.ExportLevel()
	return err != nil || level != notes.Full
}

// names reports whether the user spelt out a ref. Where the command line cannot be
// seen, a push of one ref is taken to name it.
func (p Push) names(ref string) bool {
	if p.Process.ID == 0 {
		return len(p.Updates) == 1
	}
	return slices.ContainsFunc(parsePushOptions(p.Process.Args).operands, func(refspec string) bool {
		source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		return source == ref || "refs/"+source == ref
	})
}
