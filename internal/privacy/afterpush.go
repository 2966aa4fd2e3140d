package privacy

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// Git has no hook after a push, but it runs reference-transaction when it moves the
// tracking branch of a ref that the server took. It also runs that hook several
// times for every commit, so the hook's file exists only while a push is awaited.

const (
	// TransactionHook is the hook that calls [AfterTransaction].
	TransactionHook = "reference-transaction"
	transactionHead = "#!/bin/sh\n# ctx waits here for the end of a push, and then removes this file.\n"
	awaitedFolder   = "pushes"
	// longestPush ends the wait for a push whose process cannot be seen.
	longestPush = time.Hour
)

// An awaited push is one that has not moved a tracking branch yet.
type awaited struct {
	Push
	Tracking map[string]string // what each tracking branch will be moved to
	Started  time.Time
}

// await has [AfterTransaction] finish the push where git will call it, and [Watch] elsewhere.
func (p Push) await(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	p.URL, p.Process.Args = withoutCredentials(p.URL), nil // either may hold a password
	tracking, hook := p.trackingBranches(cfg.Git), transactionHookPath(ctx, repo)
	if len(tracking) == 0 || hook == "" {
		return p.startWatcher(repo, program)
	}
	if err := disk.SaveJSON(repo.StatePath(awaitedFolder, rand.Text()+".json"), awaited{p, tracking, time.Now()}); err != nil {
		return err
	}
	if writeTransactionHook(hook, program) != nil {
		return p.startWatcher(repo, program)
	}
	return nil
}

// trackingBranches returns nothing for a remote with several URLs, since any of them moves the branches.
func (p Push) trackingBranches(settings git.Config) map[string]string {
	key := "remote." + p.Remote
	if len(settings.All(key+".url")) > 1 || len(settings.All(key+".pushurl")) > 1 {
		return nil
	}
	tracking := map[string]string{}
	for _, u := range p.Updates {
		if branch := git.FetchedTo(settings.All(key+".fetch"), u.Ref); branch != "" && u.New != "" {
			tracking[branch] = u.New
		}
	}
	return tracking
}

// transactionHookPath returns "" if the user has such a hook, or if a file there
// could be committed or would run for other repositories.
func transactionHookPath(ctx context.Context, repo *git.Repo) string {
	path, err := repo.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	path = filepath.Join(path, TransactionHook)
	if text, _ := os.ReadFile(path); err != nil || disk.Exists(path) && !strings.HasPrefix(string(text), transactionHead) {
		return ""
	}
	if _, private := disk.Below(repo.CommonDir, path); !private {
		if _, err := repo.Run(ctx, "check-ignore", "--quiet", "--", path); err != nil {
			return ""
		}
	}
	return path
}

func writeTransactionHook(path, program string) error {
	script := transactionHead + `[ "$1" = committed ] || exit 0` + "\n" +
		wording.ShellWord(filepath.ToSlash(program)) + " " + TransactionHook + ` "$0" || rm -f "$0"` + "\n"
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), disk.Replace(path, []byte(script), 0o755))
}

// AfterTransaction publishes the notes of the awaited pushes whose tracking branch
// git has just moved, given the hook's file and input. Its error is as for [Push.Prepare].
func AfterTransaction(ctx context.Context, repo *git.Repo, hook string, stdin io.Reader) error {
	input, err := io.ReadAll(stdin)
	if err != nil {
		return err
	}
	var ended []awaited
	for _, file := range awaitedFiles(repo) {
		var a awaited
		if !disk.LoadJSON(file, &a) || a.isOver() {
			_ = os.Remove(file) // it failed, or was a dry run
		} else if len(a.takenIn(string(input))) > 0 && os.Remove(file) == nil {
			ended = append(ended, a)
		}
	}
	errs := []error{retireTransactionHook(repo, hook)}
	for _, push := range ended {
		errs = append(errs, push.finish(ctx, repo, push.takenIn(string(input))))
	}
	return cmp.Or(errs...)
}

func awaitedFiles(repo *git.Repo) []string {
	entries, _ := os.ReadDir(repo.StatePath(awaitedFolder))
	var files []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, repo.StatePath(awaitedFolder, entry.Name()))
		}
	}
	return files
}

func (a awaited) isOver() bool {
	if a.Process.ID == 0 {
		return time.Since(a.Started) > longestPush
	}
	return !a.Process.Runs("push")
}

// takenIn reads the hook's lines, each of an old id, a new id and a ref.
func (a awaited) takenIn(transaction string) []string {
	var taken []string
	for line := range strings.Lines(transaction) {
		if f := strings.Fields(line); len(f) == 3 && a.Tracking[f[2]] == f[1] {
			taken = append(taken, f[1])
		}
	}
	return taken
}

// retireTransactionHook removes the hook's file, unless another push needs it.
func retireTransactionHook(repo *git.Repo, path string) error {
	script, _ := os.ReadFile(path)
	if !strings.HasPrefix(string(script), transactionHead) || len(awaitedFiles(repo)) > 0 {
		return nil
	}
	if err := disk.Remove(path); err != nil || len(awaitedFiles(repo)) == 0 {
		return err
	}
	return disk.Replace(path, script, 0o755) // one began meanwhile
}

// stopAwaiting clears away what a failed push has left.
func stopAwaiting(ctx context.Context, repo *git.Repo) error {
	if len(awaitedFiles(repo)) == 0 {
		return nil
	}
	return cmp.Or(os.RemoveAll(repo.StatePath(awaitedFolder)), retireTransactionHook(repo, transactionHookPath(ctx, repo)))
}

// finish publishes under the settings as they are now that the push has ended.
func (p Push) finish(ctx context.Context, repo *git.Repo, taken []string) error {
	cfg, err := config.Load(ctx, repo)
	if err != nil {
		return err
	}
	return p.publish(ctx, repo, cfg, taken)
}
