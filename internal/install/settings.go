package install

import (
	"context"
	"errors"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

const (
	// ProgramKey names the program that hooks run.
	ProgramKey = "ctx.hookPath"
	rewriteKey = "notes.rewriteRef"
	// rewriteRefs is a glob, since git warns at each amend of a plain ref that does not exist yet.
	rewriteRefs = notes.Ref + "*"
)

// settings are ctx's keys in one of git's config files.
type settings struct{ git.ConfigFile }

// install names the program, and has git itself carry notes through rewrites.
func (s settings) install(ctx context.Context, program string) error {
	if err := s.Set(ctx, ProgramKey, program); err != nil {
		return err
	}
	return s.Add(ctx, rewriteKey, rewriteRefs)
}

func (s settings) uninstall(ctx context.Context, current git.Config) error {
	return errors.Join(s.Unset(ctx, ProgramKey), s.Remove(ctx, rewriteKey, rewriteRefs), s.removeHooks(ctx, current))
}

func (h hook) key(name string) string { return "hook.ctx-" + h.name + "." + name }

// addHooks uses git's config-based hooks, which no hook manager displaces.
func (s settings) addHooks(ctx context.Context, program string) error {
	for _, h := range hooks {
		// The command goes first: git refuses to run an event that lacks one.
		if err := s.Set(ctx, h.key("command"), h.command(program)); err != nil {
			return err
		}
		if err := errors.Join(s.Set(ctx, h.key("event"), h.name), s.Unset(ctx, h.key("enabled"))); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) removeHooks(ctx context.Context, current git.Config) error {
	var errs []error
	for _, h := range hooks {
		if current.Get(h.key("command")) != "" {
			errs = append(errs, s.removeHook(ctx, h))
		}
	}
	return errors.Join(errs...)
}

func (s settings) removeHook(ctx context.Context, h hook) error {
	return errors.Join(s.Unset(ctx, h.key("event")), s.Unset(ctx, h.key("command")))
}

// hasConfigHooks reports whether this git runs hooks that its config names. The
// command that lists them came with them.
func hasConfigHooks(ctx context.Context, repo *git.Repo) bool {
	const noneFound = 1
	_, err := repo.Run(ctx, "hook", "list", "post-commit")
	return err == nil || git.ExitCode(err) == noneFound
}
