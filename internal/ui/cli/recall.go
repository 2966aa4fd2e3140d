package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/install/agenthooks"
	"github.com/git-ctx/ctx/internal/ui/recall"
)

// recallCommand is the hook that ctx init --recall installs. It never fails, since that could block an edit.
func (a *App) recallCommand() *cobra.Command {
	return &cobra.Command{
		Use: "recall", Short: "Tell an agent the reason for the lines that it is about to edit", Hidden: true, Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			debug.SetGCPercent(400)
			edit, err := agenthooks.ReadEdit(a.Stdin)
			if err != nil || capture.Disabled(a.Env) {
				return
			}
			if text := recall.For(cmd.Context(), a.Env, edit); text != "" {
				_ = a.printJSON(agenthooks.Reply(text))
			}
		},
	}
}
