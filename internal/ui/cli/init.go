package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/install/agenthooks"
	"github.com/git-ctx/ctx/internal/install/workflow"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

type initOptions struct {
	share, remote, github, gitlab string
	global, hookFiles, agentHooks bool
	recall                        bool
	self                          string // this program's file name
	first                         bool   // only the first run asks questions, so that a repair is never a nag
}

func (a *App) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Start recording agent sessions in this repository",
		Long: "Installs ctx's git hooks beside any that you have, and has git carry notes through rewrites\n" +
			"and fetch your teammates'. Your notes stay in this clone until you choose --share.\n" +
			"It is safe to run again, and it repairs hooks that another tool has displaced.",
		Example: "  ctx init\n  ctx init --share=prompts\n  ctx init --share --github OWNER/REPO@REF",
		Args:    refuseDetachedLevel,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runInit(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.share, "share", "", "publish notes when you push; `level` is full, prompts, lines or none")
	flags.Lookup("share").NoOptDefVal = string(notes.Full)
	flags.StringVar(&options.remote, "remote", "", "the `remote` that --share is for (default: the one you push to)")
	flags.StringVar(&options.github, "github", "", "write the workflow for the Action hosted at `OWNER/REPO@REF`")
	flags.StringVar(&options.gitlab, "gitlab", "", "write the GitLab job, which builds ctx from `PROJECT@REF`")
	flags.BoolVar(&options.agentHooks, "agent-hooks", false, "also add a hook to the settings of agents that skip git's hooks")
	flags.BoolVar(&options.recall, "recall", false, "give your agents ctx's MCP server and, where they allow it, the reason for lines before an edit")
	flags.BoolVar(&options.hookFiles, "hook-files", false, "use hook files, for a client that brings an older git")
	flags.BoolVar(&options.global, "global", false, "record in all your repositories")
	for _, local := range []string{"share", "remote", "github", "gitlab", "agent-hooks", "recall"} {
		cmd.MarkFlagsMutuallyExclusive("global", local)
	}
	return cmd
}

// refuseDetachedLevel explains "--share prompts", which is two words because the level is optional.
func refuseDetachedLevel(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && cmd.Flags().Changed("share") {
		return fmt.Errorf("write the level as --share=%s", args[0])
	}
	return cobra.NoArgs(cmd, args)
}

func (a *App) runInit(ctx context.Context, options initOptions) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	options.self = filepath.Base(self)
	setup := install.Options{Program: install.Program(self, a.getenv("PATH")), Files: options.hookFiles}
	if terminal.Is(a.Stdin) {
		setup.ConfirmShared = func(dir string) bool {
			return a.confirm("other repositories use the hooks in %s too, where ctx's will do nothing; add them?", dir)
		}
	}
	if options.global {
		return a.initGlobal(ctx, setup)
	}
	repo, cfg, err := a.open(ctx)
	if bad, ok := errors.AsType[*config.KeyError](err); err != nil && (!ok || bad.Key != "ctx.share" || options.share == "") {
		return err
	}
	if err := options.check(ctx, repo, cfg); err != nil {
		return err
	}
	options.first = !install.WasRunIn(ctx, repo)
	done, err := a.initRepository(ctx, repo, cfg, setup, options)
	if err != nil {
		return err
	}
	if err := a.print(func(p render.Page) { p.Init(done) }); err != nil || !options.first {
		return err
	}
	return a.offerBackfill(ctx, repo)
}

// check refuses bad options before anything is changed.
func (o initOptions) check(ctx context.Context, repo *git.Repo, cfg config.Config) error {
	_, err := config.ParseShare(o.share)
	switch {
	case err != nil:
	case o.remote != "" && o.share == "":
		err = errors.New("--remote needs --share")
	case o.remote != "":
		_, err = privacy.Resolve(ctx, repo, cfg, o.remote)
	}
	if err == nil && o.github != "" {
		err = workflow.GitHub.Check(o.github)
	}
	if err == nil && o.gitlab != "" {
		err = workflow.GitLab.Check(o.gitlab)
	}
	return err
}

func (a *App) initRepository(ctx context.Context, repo *git.Repo, cfg config.Config, setup install.Options, options initOptions) (render.InitReport, error) {
	hooks, err := install.Install(ctx, repo, cfg.Git, setup)
	if err != nil {
		return render.InitReport{}, err
	}
	if err := cmp.Or(capture.New(repo).Start(ctx), a.chooseSharing(ctx, repo, cfg, options)); err != nil {
		return render.InitReport{}, err
	}
	done := render.InitReport{Root: repo.WorkTree, Hooks: hooks}
	if done.Config, err = config.Load(ctx, repo); err != nil {
		return done, err
	}
	done.Destination, done.NotShared = privacy.Consent(ctx, repo, done.Config)
	err = privacy.ConfigureFetch(ctx, repo, done.Config)
	if err == nil && options.first {
		done.Fetched, done.NotFetched = privacy.FetchUnattended(ctx, repo, done.Config)
	}
	if err == nil && options.agentHooks {
		done.AgentHooks = true
		done.AgentSettings, err = agenthooks.Install(repo, a.user(), setup.Program)
	}
	if err == nil && options.recall {
		done.Recall = true
		done.RecallSettings, err = agenthooks.InstallRecall(repo, a.user(), filepath.Join(filepath.Dir(setup.Program), options.self))
	}
	if err == nil && options.github != "" {
		done.Workflow, err = workflow.GitHub.Write(repo.WorkTree, options.github)
	}
	if err == nil && options.gitlab != "" {
		if done.GitLabJob, err = workflow.GitLab.Write(repo.WorkTree, options.gitlab); err == nil {
			done.JobIncluded, err = workflow.IncludeInPipeline(repo.WorkTree)
		}
	}
	return done, err
}

func (a *App) chooseSharing(ctx context.Context, repo *git.Repo, cfg config.Config, options initOptions) error {
	level, _ := config.ParseShare(options.share) // checked already
	if options.share != "" && level == "" {
		return privacy.Unshare(ctx, repo)
	}
	if level == "" && options.first && cfg.Share == "" && cfg.Policy.Limit(notes.Full) != "" {
		const question = "publish the redacted transcripts of the commits that you push, to everyone who can read %s?"
		if d, err := privacy.Resolve(ctx, repo, cfg, ""); err == nil && a.confirm(question, d.URL) {
			level = notes.Full
		}
	}
	if level == "" {
		return nil
	}
	_, err := privacy.Share(ctx, repo, options.remote, level)
	return err
}

func (a *App) offerBackfill(ctx context.Context, repo *git.Repo) error {
	if !capture.New(repo).HasLogs() {
		return nil
	}
	if !a.confirm("agents have logs from before now; give past commits their notes?") {
		a.suggest("agents have logs from before now: ctx backfill gives past commits their notes")
		return nil
	}
	return a.runBackfill(ctx, capture.BackfillOptions{})
}

func (a *App) initGlobal(ctx context.Context, setup install.Options) error {
	_, cfg, err := a.openIfAny(ctx)
	if err != nil {
		return err
	}
	hooks, err := install.InstallGlobal(ctx, a.gitHere(), setup)
	if err != nil {
		return err
	}
	done := render.InitReport{Global: true, Hooks: hooks, Config: cfg, NotShared: privacy.ErrNotShared}
	return a.print(func(p render.Page) { p.Init(done) })
}
