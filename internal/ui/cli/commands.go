package cli

import "github.com/spf13/cobra"

func (a *App) addCommands(root *cobra.Command) {
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Set up", a.initCommand(), a.statusCommand(), a.uninstallCommand(), a.demoCommand(), a.completionCommand(), a.versionCommand())
	group("Look up", a.blameCommand(), a.whyCommand(), a.showCommand(), a.logCommand(), a.diffCommand(), a.briefCommand(),
		a.searchCommand(), a.summaryCommand(), a.lspCommand(), a.mcpCommand(), a.webCommand())
	group("Keep", a.backfillCommand(), a.attachCommand(), a.syncCommand(), a.forgetCommand(), a.archiveCommand(), a.pruneCommand())
	group("Analyse", a.statsCommand(), a.auditCommand(), a.sqlCommand(), a.exportCommand())
	root.AddCommand(a.recallCommand())
}
