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
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func (a *App) agentTraceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "agent-trace [RANGE...]",
		Short: "Print who wrote each line as Agent Trace records",
		Long: "Print an Agent Trace 0.1.0 record, one a line, for each commit in which a session\n" +
			"accounts for a line. The default range is all of HEAD's history. No prompt or\n" +
			"step is exported.",
		Example: "  ctx export agent-trace > traces.jsonl\n  ctx export agent-trace main..topic",
		RunE:    func(cmd *cobra.Command, args []string) error { return a.runExportAgentTrace(cmd.Context(), args) },
	}
}

func (a *App) runExportAgentTrace(ctx context.Context, revisions []string) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	empty := true
	err = a.eachRecorded(ctx, l, revisions, func(commit *query.Commit) error {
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
		RunE:    func(cmd *cobra.Command, args []string) error { return a.runExportGitAI(cmd.Context(), args, dryRun) },
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "print the notes, and write nothing")
	return cmd
}

func (a *App) runExportGitAI(ctx context.Context, revisions []string, dryRun bool) error {
	l, err := a.openLookup(ctx)
	if err != nil {
		return err
	}
	if _, err := l.cfg.ExportLevel(); err != nil { // Git AI pushes its notes, which hold what the lowest level does
		return err
	}
	var logs []gitai.Log
	err = a.eachRecorded(ctx, l, revisions, func(commit *query.Commit) error {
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
	added, err := gitai.Add(ctx, l.repo, logs, dryRun)
	if err != nil {
		return err
	}
	return a.print(l.cfg, func(s screen) error {
		verb := "Added"
		if dryRun {
			verb = "Would add"
			for _, log := range added {
				s.printf("%s\n", terminal.Escape(string(log.Bytes())))
			}
		}
		s.printf("%s %s to %s; %d had one already.\n", verb, wording.Count(len(added), "note"), gitai.Ref, len(logs)-len(added))
		return nil
	})
}

// eachRecorded visits the commits that have notes, and warns once if some cannot
// be read in full.
func (a *App) eachRecorded(ctx context.Context, l lookup, revisions []string, visit func(*query.Commit) error) error {
	var caveats []error
	defer func() { a.warn(caveats) }()
	return l.Recorded(ctx, revisions, func(commit *query.Commit) error {
		if caveats == nil {
			caveats = l.Caveats(ctx, []*query.Commit{commit})
		}
		return visit(commit)
	})
}

func nothingToExport() error {
	return hint.Negative(hint.Wrap(errors.New("nothing to export: no note credits an agent with a line of these commits"),
		"ctx log shows what is recorded; ctx sync fetches the team's notes"))
}
