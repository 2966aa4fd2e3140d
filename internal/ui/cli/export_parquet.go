package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/audit/warehouse"
	"github.com/git-ctx/ctx/internal/system/wording"
)

func (a *App) parquetCommand() *cobra.Command {
	var flags auditFilter
	cmd := &cobra.Command{
		Use:   "parquet DIR",
		Short: "Write the audit's tables for Spark or DuckDB",
		Long: "Write the tables of ctx sql, for every project, as DIR/TABLE/date=DAY/MACHINE.parquet.\n" +
			"They hold no prompts, output or file content. Running this again only adds and\n" +
			"updates rows, and many machines can fill one folder.",
		Example: "  ctx export parquet /mnt/agents\n  ctx export parquet --dir ~/work --since 7d /mnt/agents",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.runParquet(cmd.Context(), args[0], flags) },
	}
	flags.addFlags(cmd)
	return cmd
}

func (a *App) runParquet(ctx context.Context, dir string, flags auditFilter) error {
	filter, err := flags.parse(a)
	if err != nil {
		return err
	}
	s, err := a.openAudit(ctx)
	if err != nil {
		return err
	}
	result, err := warehouse.Export(ctx, s.Source, filter, a.absolute(dir))
	if s.bar.Done(); err != nil {
		return err
	}
	a.say("exported %s: wrote %s, %d unchanged", wording.Count(result.Rows, "row"), wording.Count(result.Written, "file"), result.Unchanged)
	a.sayIfSlimmed(result.Slimmed)
	return nil
}
