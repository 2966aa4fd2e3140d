package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install/users"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// InstallGlobal sets ctx up for all of the user's repositories. Without
// config-based hooks it uses the global core.hooksPath if there is one, and else
// git's template. It never sets core.hooksPath, which would turn off every
// repository's own hooks.
func InstallGlobal(ctx context.Context, user *git.Repo, options Options) (Result, error) {
	global := settings{user.GlobalConfig()}
	if !options.Files && hasConfigHooks(ctx, user) {
		return Result{}, errors.Join(global.addHooks(ctx, options.Program), global.install(ctx, options.Program))
	}
	dir, template := globalHooksDir(ctx, user)
	if !filepath.IsAbs(dir) {
		return Result{}, hint.Wrap(fmt.Errorf("the folder for global hooks, %q, is not an absolute path", dir), "run ctx init in each repository")
	}
	for _, h := range hooks {
		if err := (hookFile{hook: h, path: filepath.Join(dir, h.name)}).install(); err != nil {
			return Result{}, fmt.Errorf("cannot install the hooks: %w", err)
		}
	}
	var err error
	switch template {
	case "":
		err = users.Join(dir, users.Everyone)
	case ownTemplate(user):
		// People and scripts expect the file that git's own template has.
		err = errors.Join(writeText(filepath.Join(template, "info", "exclude"), "", 0o644), global.Set(ctx, "init.templateDir", template))
	}
	return Result{Dir: dir, NewOnly: template != ""}, errors.Join(err, global.install(ctx, options.Program))
}

// UninstallGlobal undoes [InstallGlobal]. Hooks that were copied from the
// template stay in their repositories, and do nothing.
func UninstallGlobal(ctx context.Context, user *git.Repo, current git.Config) error {
	global := settings{user.GlobalConfig()}
	var err error
	switch dir, template := globalHooksDir(ctx, user); {
	case !filepath.IsAbs(dir):
	case template == "":
		err = users.Leave(dir, users.Everyone, func() error { return uninstallFiles(dir) })
	case template == ownTemplate(user):
		err = errors.Join(global.Remove(ctx, "init.templateDir", template), os.RemoveAll(template))
	default:
		err = uninstallFiles(dir)
	}
	return errors.Join(err, global.uninstall(ctx, current))
}

// globalHooksDir returns the folder of global hooks, and the template that it is
// in, if it is in one.
func globalHooksDir(ctx context.Context, user *git.Repo) (dir, template string) {
	path := func(key string) string {
		value, _ := user.Line(ctx, "config", "--global", "--includes", "--type=path", "--get", key) // fails if unset
		return value
	}
	if dir := path("core.hooksPath"); dir != "" {
		return dir, ""
	}
	template = cmp.Or(path("init.templateDir"), ownTemplate(user))
	return filepath.Join(template, "hooks"), template
}

func ownTemplate(user *git.Repo) string {
	return filepath.Join(cmp.Or(user.Getenv("XDG_CONFIG_HOME"), filepath.Join(environ.Home(user.Env), ".config")), "git", "ctx-template")
}
