package cli

import "github.com/spf13/cobra"

func (a *App) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export FORMAT",
		Short: "Write what ctx knows in another tool's format",
		Args:  cobra.NoArgs, // an unknown format is an error, not a request for help
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	// One line a format.
	cmd.AddCommand(a.agentTraceCommand())
	cmd.AddCommand(a.gitAICommand())
	cmd.AddCommand(a.parquetCommand())
	return cmd
}
