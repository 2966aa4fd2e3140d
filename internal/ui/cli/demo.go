package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/ui/demo"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func (a *App) demoCommand() *cobra.Command {
	var keep bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See ctx at work in a scratch repository",
		Long: "Plays a built-in sample session in a scratch repository, commits through the real hooks,\n" +
			"rebases, and shows the result. It needs only git, and reads and changes nothing of yours.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runDemo(cmd.Context(), keep) },
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "keep the repository, to look around in it")
	return cmd
}

func (a *App) runDemo(ctx context.Context, keep bool) error {
	home, err := os.MkdirTemp("", "ctx-demo-")
	if err != nil {
		return err
	}
	if !keep {
		defer os.RemoveAll(home)
	}
	return a.print(config.Config{}, func(out screen) error {
		dir, err := demo.Run(ctx, home, a.getenv("PATH"), demoStage(ctx, out))
		if err != nil {
			return fmt.Errorf("the demo failed: %w", err)
		}
		next := "Run ctx init in a repository of your own, or ctx demo --keep to look around in this one."
		if keep {
			next = "The repository is in " + dir
		}
		out.printf("%s\n", out.Paint(terminal.Cyan, "# "+next))
		return nil
	})
}

func demoStage(ctx context.Context, out screen) demo.Stage {
	colour := "--color=never"
	if out.Colour {
		colour = "--color=always"
	}
	return demo.Stage{
		Narrate: func(text string) { out.printf("%s\n", out.Paint(terminal.Cyan, "# "+text)) },
		Ctx: func(repo git.Location, args ...string) error {
			command := "ctx " + strings.Join(args, " ")
			out.printf("%s\n", out.Paint(terminal.Bold, "$ "+command))
			// Writing to a buffer, the command starts no pager and asks nothing.
			inner := App{Stdin: strings.NewReader(""), Stdout: out.Writer, Stderr: out.Writer, Env: repo.Env, Dir: repo.WorkTree}
			if code := inner.Run(ctx, append([]string{"ctx", colour}, args...)); code != exitSuccess {
				return fmt.Errorf("%s exited with %d", command, code)
			}
			out.printf("\n")
			return out.Flush()
		},
	}
}
