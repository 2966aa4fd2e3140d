package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/system/hint"
)

func (a *App) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export FORMAT",
		Short: "Write what ctx knows in another tool's format",
		Args:  cobra.NoArgs, // an unknown format is an error, not a request for help
		RunE: func(cmd *cobra.Command, _ []string) error {
			return hint.Wrap(errors.New("export needs a format"), cmd.CommandPath()+" -h lists them")
		},
	}
	cmd.AddCommand(a.agentTraceCommand(), a.gitAICommand(), a.parquetCommand())
	return cmd
}
