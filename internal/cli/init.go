package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/terminal"
)

type initOptions struct {
	global, hookFiles bool
}

func (a *App) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Start recording agent sessions in this repository",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.runInit(cmd.Context(), options) },
	}
	return cmd
}

func (a *App) runInit(ctx context.Context, options initOptions) error {
	repo, cfg, err := a.open(ctx)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	result, err := install.Install(ctx, repo, cfg.Git, install.Options{Program: install.Program(self, a.getenv("PATH"))})
	_, _, _, _ = fmt.Sprint, strings.Cut, terminal.Is, result
	return err
}
