package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// withJSON gives a command the flag that [App.answer] and [App.tell] heed.
func (a *App) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print JSON")
	return cmd
}

// answer prints a result that may be long: as JSON, or as text in the pager.
func (a *App) answer(ctx context.Context, document func() any, draw func(render.Page)) error {
	if a.asJSON {
		return a.printJSON(document())
	}
	return a.page(ctx, draw)
}

// tell is answer for a short result.
func (a *App) tell(document func() any, draw func(render.Page)) error {
	if a.asJSON {
		return a.printJSON(document())
	}
	return a.print(draw)
}

// print shows a short text.
func (a *App) print(draw func(render.Page)) error { return a.display(context.Background(), "", draw) }

// page shows a text that may be long, in the pager if there is a terminal.
func (a *App) page(ctx context.Context, draw func(render.Page)) error {
	return a.display(ctx, a.pager(ctx), draw)
}

func (a *App) display(ctx context.Context, pager string, draw func(render.Page)) error {
	colour, err := a.chooseColour()
	if err != nil {
		return err
	}
	return terminal.Page(ctx, pager, a.Env, a.Stdout, a.Stderr, func(out *bufio.Writer) error {
		draw(render.Page{Out: out, Colour: colour, Columns: terminal.Columns(a.Stdout)})
		return nil
	})
}

func (a *App) chooseColour() (terminal.Colour, error) {
	return terminal.ChooseColour(a.colour, a.getenv, a.settings, terminal.Is(a.Stdout))
}

// pages reports whether a long text may take over the screen.
func (a *App) pages() bool {
	setting, set := a.settings.Lookup("pager.ctx")
	on, err := git.ParseBool(setting)
	return !a.noPager && terminal.Is(a.Stdout) && (!set || on || err != nil)
}

func (a *App) pager(ctx context.Context) string {
	if !a.pages() {
		return ""
	}
	setting := a.settings.Get("pager.ctx")
	if _, err := git.ParseBool(setting); err != nil {
		return setting // as in git, any other value is a command
	}
	pager, _ := a.gitHere().Line(ctx, "var", "GIT_PAGER") // git fails if there is none
	return pager
}

// printJSON prints one document. JSON allows some control characters that a
// terminal would obey, so those are written as escapes too.
func (a *App) printJSON(document any) error {
	text, err := jsonLine(document)
	if err == nil {
		_, err = io.WriteString(a.Stdout, text)
	}
	return err
}

func jsonLine(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return terminal.Escape(strings.ReplaceAll(text.String(), "\x7f", `\u007f`)), err
}

// say tells the user something that is not the command's result.
func (a *App) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.Stderr, "ctx:", terminal.Escape(strings.TrimSpace(fmt.Sprintf(format, args...))))
}

// suggest names the user's next command.
func (a *App) suggest(next string) {
	if next != "" {
		_, _ = fmt.Fprintln(a.Stderr, "hint:", terminal.Escape(next))
	}
}

// report prints errors, or what may be missing from an answer, each with its next command.
func (a *App) report(problems ...error) {
	for _, err := range problems {
		if errors.Is(err, context.Canceled) {
			a.say("interrupted")
		} else if err != nil {
			a.say("%v", err)
			a.suggest(hint.Of(err))
		}
	}
}

// confirm asks a question on a terminal. Elsewhere the answer is no.
func (a *App) confirm(format string, args ...any) bool {
	return terminal.Confirm(a.Stdin, a.Stderr, terminal.Escape(fmt.Sprintf(format, args...)))
}
