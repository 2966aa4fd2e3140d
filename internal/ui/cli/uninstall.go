package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/install/agenthooks"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/render"
)

func (a *App) uninstallCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Stop recording, and keep the notes",
		Long:  "Takes out what ctx init added, restores the hooks that were there, and turns sharing off.\nThe notes stay, and so does every command that reads them.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.runUninstall(cmd.Context(), global) },
	}
	cmd.Flags().BoolVar(&global, "global", false, "undo ctx init --global")
	return cmd
}

func (a *App) runUninstall(ctx context.Context, global bool) error {
	open := a.open
	if global {
		open = a.openIfAny
	}
	repo, cfg, err := open(ctx)
	if _, badSetting := errors.AsType[*config.KeyError](err); err != nil && !badSetting {
		return err
	}
	if global {
		err = install.UninstallGlobal(ctx, a.gitHere(), cfg.Git)
	} else {
		recorder := capture.New(repo)
		a.report(recorder.Settle(ctx)) // the last chance for what is queued
		err = errors.Join(install.Uninstall(ctx, repo, cfg.Git), agenthooks.Uninstall(repo, a.user()), agenthooks.UninstallRecall(repo, a.user()),
			recorder.Stop(), privacy.Unshare(ctx, repo), privacy.UnconfigureFetch(ctx, repo, cfg))
	}
	if err != nil {
		return err
	}
	after, err := a.gitHere().Config(ctx)
	if err != nil {
		return err
	}
	if !global && after.Get(install.ProgramKey) != "" {
		a.say("ctx is still installed for all your repositories")
		a.suggest("ctx uninstall --global")
	}
	return a.print(func(p render.Page) { p.Printf("Removed ctx's hooks and settings. The notes stay in %s.\n", notes.Ref) })
}
