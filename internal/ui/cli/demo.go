package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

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
	colour, err := a.chooseColour()
	if err != nil {
		return err
	}
	return terminal.Buffered(a.Stdout, func(out *bufio.Writer) error {
		stage := demoStage(ctx, out, colour)
		dir, err := demo.Run(ctx, home, a.getenv("PATH"), stage)
		switch {
		case err != nil:
			return fmt.Errorf("the demo failed: %w", err)
		case keep:
			stage.Narrate("The repository is in " + dir)
		default:
			stage.Narrate("Run ctx init in a repository of your own, or ctx demo --keep to look around in this one.")
		}
		return nil
	})
}

// demoStage leaves write errors to the flush after each command.
func demoStage(ctx context.Context, out *bufio.Writer, colour terminal.Colour) demo.Stage {
	say := func(style terminal.Style, text string) { _, _ = fmt.Fprintln(out, colour.Paint(style, text)) }
	when := "--color=never"
	if colour {
		when = "--color=always"
	}
	return demo.Stage{
		Narrate: func(text string) { say(terminal.Cyan, "# "+text) },
		Ctx: func(repo git.Location, args ...string) error {
			command := "ctx " + strings.Join(args, " ")
			say(terminal.Bold, "$ "+command)
			// Writing to a buffer, the command starts no pager and asks nothing.
			inner := App{Stdin: strings.NewReader(""), Stdout: out, Stderr: out, Env: repo.Env, Dir: repo.WorkTree}
			if code := inner.Run(ctx, append([]string{"ctx", when}, args...)); code != exitSuccess {
				return fmt.Errorf("%s exited with %d", command, code)
			}
			say("", "")
			return out.Flush()
		},
	}
}
