package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/ui/mcp"
)

func (a *App) mcpCommand() *cobra.Command {
	var notesOnly, allProjects bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an agent: let it ask why code is as it is",
		Long: "Speak the Model Context Protocol on standard input and output, with the read-only\n" +
			"tools why, show, brief, blame, log, summary, search, audit and sql. Replies are\n" +
			"bounded, and stored text is marked as data.\n\n" +
			"audit, sql and show also read the logs of the agents that worked\n" +
			"in this repository, redacted.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.Server{Dir: a.Dir, Env: a.Env}
			if notesOnly {
				server.Reach = mcp.NotesOnly
			} else if allProjects {
				server.Reach = mcp.AllProjects
			}
			return server.Serve(cmd.Context(), a.Stdin, a.Stdout)
		},
	}
	cmd.Flags().BoolVar(&notesOnly, "notes-only", false, "serve this repository's notes, and nothing from agent logs")
	cmd.Flags().BoolVar(&allProjects, "all-projects", false, "also serve the logs of every other project on this machine")
	cmd.MarkFlagsMutuallyExclusive("notes-only", "all-projects")
	return cmd
}
