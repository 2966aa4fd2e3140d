package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/present"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

type auditOptions struct {
	auditFilter
	all, suggest, rebuild, asJSON, asHTML bool
	compare                               string
}

func (a *App) auditCommand() *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Rank where agents waste time and tokens",
		Long: "Read the agents' logs and this repository's notes, and rank what is worth fixing: failures,\n" +
			"retry loops, slow tools and costly sessions. A trend sets the last 7 days against\n" +
			"the 28 before them. Nothing leaves this machine.",
		Example: "  ctx audit\n  ctx audit --all --since 30d\n  ctx audit --suggest\n  ctx audit --compare HEAD~5\n  ctx audit --html >audit.html",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runAudit(cmd.Context(), o) },
	}
	o.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "audit every project")
	flags.BoolVar(&o.suggest, "suggest", false, "print rules to paste, from repeated errors and what then worked")
	flags.StringVar(&o.compare, "compare", "", "give rates before and after `when`, a date or a revision")
	flags.BoolVar(&o.rebuild, "rebuild", false, "read every log again")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.BoolVar(&o.asHTML, "html", false, "print a page with charts")
	return cmd
}

func (a *App) runAudit(ctx context.Context, o auditOptions) error {
	switch {
	case o.asHTML && o.asJSON:
		return errors.New("choose one of --html and --json")
	case o.compare != "" && (o.asHTML || o.suggest):
		return errors.New("--compare cannot go with --html or --suggest")
	}
	filter, err := o.parse(a)
	if err != nil {
		return err
	}
	s, err := a.openAudit(ctx)
	if err != nil {
		return err
	}
	defer s.bar.Done()
	s.Rebuild, filter.Here = o.rebuild, !o.all && len(filter.Dirs) == 0
	if filter.Here && s.Repo == nil {
		return hint.Wrap(git.ErrNotRepository, "ctx audit --all covers every project")
	}
	if o.compare != "" {
		return a.runComparison(ctx, s, filter, o)
	}
	report, err := audit.Run(ctx, s.Source, filter, o.suggest)
	if s.bar.Done(); err != nil {
		return err
	}
	if report.Sessions == 0 && !o.asJSON {
		defer a.suggest(widerAudit(filter))
	}
	return a.printAudit(ctx, report, o)
}

// widerAudit says what to try when a filter takes no session.
func widerAudit(filter audit.Filter) string {
	switch {
	case !filter.Since.IsZero() || !filter.Until.IsZero() || len(filter.Agents) > 0:
		return "leave out --since, --until and --agent to cover more"
	case filter.Here || len(filter.Dirs) > 0:
		return "ctx sync fetches the team's notes; ctx audit --all covers every project"
	}
	return "ctx looked for the logs of " + strings.Join(agent.Names(), ", ")
}

func (a *App) printAudit(ctx context.Context, report *audit.Report, o auditOptions) error {
	switch {
	case o.asHTML:
		return terminal.Buffered(a.Stdout, func(out *bufio.Writer) error { return present.HTML(out, report) })
	case o.asJSON && o.suggest:
		return a.printJSON(struct {
			*audit.Report
			Suggestions []audit.Suggestion `json:"suggestions"`
		}{report, audit.Suggest(report.Findings)})
	case o.asJSON:
		return a.printJSON(report)
	case o.suggest:
		return a.page(ctx, presenting(func(s present.Screen) { s.Suggestions(audit.Suggest(report.Findings)) }))
	}
	return a.print(presenting(func(s present.Screen) { s.Report(report) }))
}

func presenting(draw func(present.Screen)) func(render.Page) {
	return func(p render.Page) { draw(present.Screen(p)) }
}

func (a *App) runComparison(ctx context.Context, s auditSource, filter audit.Filter, o auditOptions) error {
	at, err := momentOf(ctx, s.Repo, o.compare)
	if err != nil {
		return err
	}
	comparison, err := audit.Compare(ctx, s.Source, filter, at)
	if s.bar.Done(); err != nil {
		return err
	}
	if o.asJSON {
		return a.printJSON(comparison)
	}
	return a.print(presenting(func(s present.Screen) { s.Comparison(comparison) }))
}

// momentOf tries a revision first, since a commit's id such as 123456d can look like an age.
func momentOf(ctx context.Context, repo *git.Repo, text string) (time.Time, error) {
	if repo != nil {
		if id, err := repo.ResolveCommit(ctx, text); err == nil {
			commits, err := repo.CommitsByID(ctx, []string{id})
			if err != nil || len(commits) == 0 {
				return time.Time{}, errors.Join(fmt.Errorf("cannot read commit %s", id), err)
			}
			return commits[0].Committer.When, nil
		}
	}
	at, _, err := audit.ParseMoment(text, time.Now())
	if err != nil && repo == nil {
		return at, hint.Wrap(fmt.Errorf("bad --compare: %w", err), "a revision needs a repository: go to one, or name it with -C")
	} else if err != nil {
		return at, fmt.Errorf("bad --compare: %w, or a revision", err)
	}
	return at, nil
}

// An auditSource is the user's sessions, with a bar for the time that reading them takes.
type auditSource struct {
	audit.Source
	bar *terminal.Progress
}

func (a *App) openAudit(ctx context.Context) (auditSource, error) {
	// Reading logs makes much garbage and keeps little, so by default the collector would never rest.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(144 << 20)
	repo, _, err := a.openIfAny(ctx)
	bar := terminal.NewProgress(a.Stderr, "reading sessions")
	return auditSource{audit.Source{Env: a.Env, Repo: repo, Progress: bar.Update}, bar}, err
}

// An auditFilter is the flags that choose sessions.
type auditFilter struct {
	since, until string
	agents, dirs []string
}

func (f *auditFilter) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "only work from `date` on, such as 2026-03-01 or 30d")
	flags.StringVar(&f.until, "until", "", "only work up to and including `date`")
	flags.StringSliceVar(&f.agents, "agent", nil, "only the agent `name`; may be repeated")
	flags.StringArrayVar(&f.dirs, "dir", nil, "only sessions that started in `dir` or below; may be repeated")
}

func (f auditFilter) parse(a *App) (filter audit.Filter, err error) {
	now := time.Now()
	if f.since != "" {
		if filter.Since, _, err = audit.ParseMoment(f.since, now); err != nil {
			return filter, fmt.Errorf("bad --since: %w", err)
		}
	}
	if f.until != "" {
		if _, filter.Until, err = audit.ParseMoment(f.until, now); err != nil {
			return filter, fmt.Errorf("bad --until: %w", err)
		}
		if !filter.Since.Before(filter.Until) {
			return filter, errors.New("--until is before --since")
		}
	}
	for _, name := range f.agents {
		if !slices.Contains(agent.Names(), name) {
			return filter, hint.Wrap(fmt.Errorf("bad --agent: no agent is called %q", name), "choose from "+strings.Join(agent.Names(), ", "))
		}
	}
	filter.Agents = f.agents
	for _, dir := range f.dirs {
		filter.Dirs = append(filter.Dirs, a.absolute(dir))
	}
	return filter, nil
}
