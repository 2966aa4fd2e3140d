// Package cli is the ctx command: one file a subcommand, each of which parses
// its flags, calls a package that does the work, and prints the result. Packages
// render and jsondoc give most results their form.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// The exit codes.
const (
	exitSuccess  = 0
	exitNegative = 1
	exitFailure  = 2
)

// An App is one run of ctx, with everything that it takes from the outside.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            []string
	Dir            string

	chdir   string // -C
	colour  string // --color
	noPager bool
	asJSON  bool // --json, of whichever command runs

	settings git.Config // for colour and the pager, once they are read
}

// Run runs a command line, program name first, and returns the exit code.
func (a *App) Run(ctx context.Context, args []string) int {
	root := a.Root()
	if strings.TrimSuffix(filepath.Base(args[0]), ".exe") == "git-ctx" {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "git ctx"}
	}
	root.SetArgs(spellOutGitOptions(args[1:]))
	started := false
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		started = true
		return a.changeDirectory()
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitSuccess
	}
	if !started {
		err = explainUsage(cmd, err)
	}
	a.report(err)
	if hint.IsNegative(err) {
		return exitNegative
	}
	return exitFailure
}

// explainUsage adds the next command to a mistake in the command line. Where cobra
// only counts "arg(s)", it says which are wanted.
func explainUsage(cmd *cobra.Command, err error) error {
	if _, operands, _ := strings.Cut(cmd.Use, " "); strings.Contains(err.Error(), "arg(s)") {
		err = fmt.Errorf("%s takes %s", cmd.Name(), operands)
	}
	return hint.Wrap(err, cmp.Or(hint.Of(err), cmd.CommandPath()+" -h"))
}

// Root returns the table of commands, from which help, completions and manual
// pages are made.
func (a *App) Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "ctx",
		Short: "Find out why a coding agent wrote a line",
		Long: "ctx stores the agent session behind each commit in refs/notes/ctx, and leads from\n" +
			"any line to the prompt and the tool call that wrote it. Start with ctx demo or ctx init.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.chdir, "directory", "C", "", "run as if started in `dir`")
	flags.StringVar(&a.colour, "color", "", "colour the output: `when` is always, never or auto")
	flags.Lookup("color").NoOptDefVal = "always"
	flags.BoolVar(&a.noPager, "no-pager", false, "do not use a pager")
	a.addVersionFlag(root)
	a.addCommands(root)
	return root
}

func (a *App) changeDirectory() error {
	if a.chdir == "" {
		return nil
	}
	a.Dir = a.absolute(a.chdir)
	if info, err := os.Stat(a.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot change to %q: no such directory", a.chdir)
	}
	return nil
}

// absolute resolves a path that the user typed.
func (a *App) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.Dir, path)
}

func (a *App) exists(typed string) bool { return disk.Exists(a.absolute(typed)) }

func (a *App) user() agent.Env { return agent.EnvOf(a.Env) }

func (a *App) getenv(name string) string { return environ.Get(a.Env, name) }

// open returns the repository that the user is in, and its settings.
func (a *App) open(ctx context.Context) (*git.Repo, config.Config, error) {
	repo, cfg, err := config.Open(ctx, a.Dir, a.Env)
	a.settings = cfg.Git
	return repo, cfg, err
}

// openIfAny is open for a command that also works outside a repository. There
// the repository is nil, and the settings are the user's own.
func (a *App) openIfAny(ctx context.Context) (*git.Repo, config.Config, error) {
	repo, cfg, err := a.open(ctx)
	if errors.Is(err, git.ErrNotRepository) {
		cfg, err = config.Load(ctx, a.gitHere())
		a.settings = cfg.Git
	}
	return repo, cfg, err
}

// gitHere runs git in the user's directory, in a repository or not.
func (a *App) gitHere() *git.Repo { return git.In(a.Dir, a.Env) }
