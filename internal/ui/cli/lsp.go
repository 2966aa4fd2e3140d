package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/ui/lsp"
)

func (a *App) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor: hover on a line for its prompt and step",
		Long: "Speak the Language Server Protocol on standard input and output. A hover on a line\n" +
			"that an agent wrote shows the prompt and the step, in unsaved buffers too. One\n" +
			"server covers every language and every repository.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return lsp.Serve(cmd.Context(), a.Stdin, a.Stdout, a.Env) },
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it")
	return cmd
}
