// Package install puts ctx's git hooks in place beside whatever is there, takes
// them out again, and checks that they still run.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Options says how to install.
type Options struct {
	Program string // what the hooks run
	// Files asks for hook files even where git has config-based hooks, for the
	// sake of a client that brings an older git.
	Files bool
	// ConfirmShared is asked before a folder that other repositories use is changed.
	ConfirmShared func(dir string) bool
}

// A Result says where the hooks went.
type Result struct {
	Dir      string   // empty if they are in git's config
	Managers []string // the hook managers that will run them
	// Portable means that the files are in the work tree or serve other
	// repositories. They do nothing where ctx init was not run.
	Portable bool
	// AwaitsHusky means that nothing runs the files in this work tree yet.
	AwaitsHusky bool
	// NewOnly means that a global install reaches only repositories made from now on.
	NewOnly bool
}

// Install sets ctx up in one repository. Repeating it changes nothing.
func Install(ctx context.Context, repo *git.Repo, current git.Config, options Options) (Result, error) {
	if repo.WorkTree == "" {
		return Result{}, hint.Wrap(errors.New("there is no work tree here, so no commits to record"), "run ctx init in a clone")
	}
	local := settings{repo.LocalConfig()}
	f, err := findFolder(ctx, repo)
	if err != nil {
		return Result{}, err
	}
	if !options.Files && hasConfigHooks(ctx, repo) {
		if err := local.addHooks(ctx, options.Program); err != nil {
			return Result{}, err
		}
		if f.isPrivate() { // files from an older git would run ctx a second time
			err = f.uninstall()
		}
		if f.hasMessageHooks() { // git runs the hooks of its config first, and these must come last
			for _, h := range hooks {
				if h.editsMessage {
					err = cmp.Or(err, f.fileFor(h, options.Program).install())
					err = cmp.Or(err, local.removeHook(ctx, h))
				}
			}
		}
		return Result{}, errors.Join(err, local.install(ctx, options.Program))
	}
	if info, err := os.Stat(f.dir); err == nil && !info.IsDir() {
		return Result{}, hint.Wrap(fmt.Errorf("hooks are turned off: core.hooksPath is %s", f.dir), "git config core.hooksPath .git/hooks")
	}
	if f.isShared() && !f.runs(hooks[0]) && options.ConfirmShared != nil && !options.ConfirmShared(f.dir) {
		return Result{}, hint.Wrap(errors.New("nothing was installed"), "git config core.hooksPath .git/hooks gives this repository hooks of its own")
	}
	managers, err := f.install(options.Program)
	if err != nil {
		return Result{}, fmt.Errorf("cannot install the hooks: %w", err)
	}
	err = errors.Join(local.removeHooks(ctx, current), local.install(ctx, options.Program))
	return Result{Dir: f.dir, Managers: managers, Portable: !f.isPrivate(), AwaitsHusky: f.awaitsHusky()}, err
}

// Uninstall restores what [Install] found. The notes stay.
func Uninstall(ctx context.Context, repo *git.Repo, current git.Config) error {
	f, err := findFolder(ctx, repo)
	if err != nil {
		return err
	}
	// A hook manager may have moved the folder since.
	original := uninstallFiles(filepath.Join(repo.CommonDir, "hooks"))
	return errors.Join(original, f.uninstall(), settings{repo.LocalConfig()}.uninstall(ctx, current))
}

// Program returns what hooks should run, given the running ctx and the user's
// PATH: ctx-hook, which starts faster, or else ctx itself.
func Program(self, path string) string {
	// A package manager's link outlives the versioned file behind it.
	running, _ := os.Stat(self)
	for _, dir := range filepath.SplitList(path) {
		link := filepath.Join(dir, filepath.Base(self))
		if info, err := os.Stat(link); err == nil && filepath.IsAbs(link) && os.SameFile(info, running) {
			if hook := hookBeside(link); hook != "" {
				return hook
			}
		}
	}
	if hook := hookBeside(self); hook != "" {
		return hook
	}
	return self
}

func hookBeside(program string) string {
	hook := filepath.Join(filepath.Dir(program), "ctx-hook")
	if runtime.GOOS == "windows" {
		hook += ".exe"
	}
	if !isExecutable(hook) {
		return ""
	}
	return hook
}
