package install

import (
	"context"
	"errors"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/notes"
)

const (
	// ProgramKey names the program that hooks run.
	ProgramKey = "ctx.hookPath"
	rewriteKey = "notes.rewriteRef"
)

// settings edits one of git's config files.
type settings struct {
	repo  *git.Repo
	scope string // --local or --global
}

func (s settings) run(ctx context.Context, args ...string) error {
	_, err := s.repo.Run(ctx, append([]string{"config", s.scope}, args...)...)
	return err
}

func (s settings) set(ctx context.Context, key, value string) error {
	return s.run(ctx, "--replace-all", key, value)
}

// unset removes a key, or only its given value. One that is not set is no error.
func (s settings) unset(ctx context.Context, key string, value ...string) error {
	args := []string{"--unset-all", key}
	if value != nil {
		args = slices.Concat([]string{"--fixed-value"}, args, value)
	}
	const notSet = 5
	if err := s.run(ctx, args...); git.ExitCode(err) != notSet {
		return err
	}
	return nil
}

// install names the program, and has git itself carry notes through rewrites.
func (s settings) install(ctx context.Context, program string) error {
	if err := s.set(ctx, ProgramKey, program); err != nil {
		return err
	}
	return s.run(ctx, "--fixed-value", "--replace-all", rewriteKey, notes.Ref, notes.Ref)
}

func (s settings) uninstall(ctx context.Context, current git.Config) error {
	return errors.Join(s.unset(ctx, ProgramKey), s.unset(ctx, rewriteKey, notes.Ref), s.removeHooks(ctx, current))
}

func (h hook) key(name string) string { return "hook.ctx-" + h.name + "." + name }

// addHooks uses git's config-based hooks, which no hook manager displaces.
func (s settings) addHooks(ctx context.Context, program string) error {
	for _, h := range hooks {
		// The command goes first: git refuses to run an event that lacks one.
		if err := s.set(ctx, h.key("command"), h.command(program)); err != nil {
			return err
		}
		if err := errors.Join(s.set(ctx, h.key("event"), h.name), s.unset(ctx, h.key("enabled"))); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) removeHooks(ctx context.Context, current git.Config) error {
	var errs []error
	for _, h := range hooks {
		if current.Get(h.key("command")) != "" {
			errs = append(errs, s.unset(ctx, h.key("event")), s.unset(ctx, h.key("command")))
		}
	}
	return errors.Join(errs...)
}

// hasConfigHooks reports whether this git runs hooks that its config names. The
// command that lists them came with them.
func hasConfigHooks(ctx context.Context, repo *git.Repo) bool {
	const noneFound = 1
	_, err := repo.Run(ctx, "hook", "list", "post-commit")
	return err == nil || git.ExitCode(err) == noneFound
}
