package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/export"
	"github.com/git-ctx/ctx/internal/store/gitai"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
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

func (a *App) agentTraceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "agent-trace [RANGE...]",
		Short: "Print who wrote each line as Agent Trace records",
		Long: "Print an Agent Trace 0.1.0 record, one a line, for each commit in which a session\n" +
			"accounts for a line. The default range is all of HEAD's history. No prompt or\n" +
			"step is exported.",
		Example: "  ctx export agent-trace > traces.jsonl\n  ctx export agent-trace main..topic",
		RunE:    a.lookUp(a.runExportAgentTrace),
	}
}

func (a *App) runExportAgentTrace(ctx context.Context, q *query.Query, revisions []string) error {
	empty := true
	err := a.eachRecorded(ctx, q, revisions, func(commit *query.Commit) error {
		trace := export.AgentTrace(commit)
		if len(trace.Files) == 0 {
			return nil
		}
		empty = false
		return a.printJSON(trace)
	})
	if err == nil && empty {
		return nothingToExport()
	}
	return err
}

func (a *App) gitAICommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "git-ai [RANGE...]",
		Short: "Write who wrote each line as Git AI's notes",
		Long: "Add a note to " + gitai.Ref + " for each commit in which an agent wrote a line. A\n" +
			"note that is already there stays. The default range is all of HEAD's history.\n" +
			"No prompt or step is exported, and ctx never pushes that ref.",
		Example: "  ctx export git-ai\n  ctx export git-ai --dry-run main..topic",
		RunE: a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
			return a.runExportGitAI(ctx, q, args, dryRun)
		}),
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "print the notes, and write nothing")
	return cmd
}

func (a *App) runExportGitAI(ctx context.Context, q *query.Query, revisions []string, dryRun bool) error {
	if _, err := q.Config().ExportLevel(); err != nil { // Git AI pushes its notes, which hold what the lowest level does
		return err
	}
	var logs []gitai.Log
	err := a.eachRecorded(ctx, q, revisions, func(commit *query.Commit) error {
		log, skipped := export.GitAI(commit)
		for _, path := range skipped {
			a.say("left out %q: Git AI's format cannot hold that name", path)
		}
		if len(log.Files) > 0 {
			logs = append(logs, log)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(logs) == 0 {
		return nothingToExport()
	}
	added, err := gitai.Add(ctx, q.Repo(), logs, dryRun)
	if err != nil {
		return err
	}
	return a.print(func(p render.Page) {
		verb := "Added"
		if dryRun {
			verb = "Would add"
			for _, log := range added {
				p.Printf("%s\n", terminal.Escape(string(log.Bytes())))
			}
		}
		p.Printf("%s %s to %s; %d had one already.\n", verb, wording.Count(len(added), "note"), gitai.Ref, len(logs)-len(added))
	})
}

// eachRecorded visits the commits that have notes, and warns once if some cannot
// be read in full.
func (a *App) eachRecorded(ctx context.Context, q *query.Query, revisions []string, visit func(*query.Commit) error) error {
	var caveats []error
	defer func() { a.report(caveats...) }()
	return q.Recorded(ctx, revisions, func(commit *query.Commit) error {
		if caveats == nil {
			caveats = q.Caveats(ctx, []*query.Commit{commit})
		}
		return visit(commit)
	})
}

func nothingToExport() error {
	return hint.Negative(hint.Wrap(errors.New("nothing to export: no note credits an agent with a line of these commits"),
		"ctx log shows what is recorded; ctx sync fetches the team's notes"))
}
