package cli

import "github.com/spf13/cobra"

func (a *App) addCommands(root *cobra.Command) {
	group := func(title string) func(*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		return func(cmd *cobra.Command) {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	setUp, lookUp, keep, analyse := group("Set up"), group("Look up"), group("Keep"), group("Analyse")

	setUp(a.initCommand())
	setUp(a.statusCommand())
	setUp(a.uninstallCommand())
	setUp(a.demoCommand())
	setUp(a.completionCommand())
	setUp(a.versionCommand())
	lookUp(a.blameCommand())
	lookUp(a.whyCommand())
	lookUp(a.showCommand())
	lookUp(a.logCommand())
	lookUp(a.diffCommand())
	lookUp(a.briefCommand())
	lookUp(a.searchCommand())
	lookUp(a.summaryCommand())
	lookUp(a.lspCommand())
	lookUp(a.mcpCommand())
	lookUp(a.webCommand())
	keep(a.backfillCommand())
	keep(a.attachCommand())
	keep(a.syncCommand())
	keep(a.forgetCommand())
	keep(a.archiveCommand())
	keep(a.pruneCommand())
	analyse(a.statsCommand())
	analyse(a.auditCommand())
	analyse(a.sqlCommand())
	analyse(a.exportCommand())
	root.AddCommand(a.recallCommand())
}
