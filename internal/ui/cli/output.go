package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// jsonVersion is the version field of every --json document. Within it, fields
// are only added.
const jsonVersion = jsondoc.Version

// A screen is standard output, for a result that a person reads.
type screen struct {
	*bufio.Writer
	terminal.Colour
	columns int // 0 if the output is no terminal
}

// printf leaves errors to the final flush.
func (s screen) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.Writer, format, args...) }

// print shows a short result.
func (a *App) print(cfg config.Config, draw func(screen) error) error {
	return a.display(context.Background(), cfg, "", draw)
}

// printPage is print for a result that package render draws.
func (a *App) printPage(cfg config.Config, draw func(render.Page)) error {
	return a.print(cfg, onPage(draw))
}

func onPage(draw func(render.Page)) func(screen) error {
	return func(s screen) error {
		draw(render.Page{Out: s.Writer, Colour: s.Colour, Columns: s.columns})
		return nil
	}
}

// page shows a result that may be long, in the pager if there is a terminal.
func (a *App) page(ctx context.Context, cfg config.Config, draw func(screen) error) error {
	return a.display(ctx, cfg, a.pager(ctx, cfg), draw)
}

func (a *App) display(ctx context.Context, cfg config.Config, pager string, draw func(screen) error) error {
	colour, err := terminal.ChooseColour(a.colour, a.getenv, cfg.Git, terminal.Is(a.Stdout))
	if err != nil {
		return err
	}
	return terminal.Page(ctx, pager, a.Env, a.Stdout, a.Stderr, func(out *bufio.Writer) error {
		return draw(screen{out, colour, terminal.Columns(a.Stdout)})
	})
}

func (a *App) pager(ctx context.Context, cfg config.Config) string {
	if a.noPager || !terminal.Is(a.Stdout) {
		return ""
	}
	if setting, set := cfg.Git.Lookup("pager.ctx"); set {
		on, err := git.ParseBool(setting)
		if err != nil {
			return setting // as in git, any other value is a command
		}
		if !on {
			return ""
		}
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

func (a *App) report(err error) {
	if errors.Is(err, context.Canceled) {
		a.say("interrupted")
		return
	}
	a.say("%v", err)
	a.suggest(hint.Of(err))
}

// confirm asks a question on a terminal. Elsewhere the answer is no.
func (a *App) confirm(format string, args ...any) bool {
	return terminal.Confirm(a.Stdin, a.Stderr, terminal.Escape(fmt.Sprintf(format, args...)))
}
