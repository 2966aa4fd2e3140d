package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/terminal"
	"github.com/git-ctx/ctx/internal/ui/web"
)

func (a *App) webCommand() *cobra.Command {
	var out string
	var port int
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "web [FILE[:LINE] | REV | RANGE | SESSION]",
		Short: "Browse blame, transcripts and search in a browser",
		Long: "Serve read-only pages on loopback until interrupted: blame beside the transcript, session\n" +
			"timelines, the history and search. With --out, write the pages of a range, or of the\n" +
			"latest 100 commits, to a folder. Those need no server.",
		Example: "  ctx web\n  ctx web cart.py:15\n  ctx web --out review main..HEAD",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write static pages to `dir`, and do not serve")
	flags.IntVar(&port, "port", web.DefaultPort, "listen on this `port` of 127.0.0.1; 0 is any that is free")
	flags.BoolVar(&noOpen, "no-open", false, "do not open a browser")
	flags.BoolVar(&a.asJSON, "json", false, "print the address as JSON")
	cmd.MarkFlagsMutuallyExclusive("out", "port")
	cmd.RunE = a.lookUp(func(ctx context.Context, q *query.Query, args []string) error {
		if flags.Changed("out") {
			return a.exportPages(ctx, q, args, out)
		}
		first, err := a.firstPage(ctx, q, args)
		if err != nil {
			return err
		}
		listener, err := web.Listen(port)
		if err != nil && !flags.Changed("port") {
			listener, err = web.Listen(0)
		}
		if err != nil {
			return err
		}
		defer listener.Close()
		return a.servePages(ctx, listener, web.NewServer(q, first), noOpen)
	})
	return cmd
}

func (a *App) exportPages(ctx context.Context, q *query.Query, revisions []string, out string) error {
	if out == "" {
		return hint.Wrap(errors.New("--out needs a folder"), "ctx web --out DIR")
	}
	exported, err := web.Export(ctx, q, a.absolute(out), revisions)
	if err != nil {
		return err
	}
	a.report(exported.Caveats...)
	a.say("wrote the pages of %s and %s; they hold code, and notes at the level %s",
		wording.Count(exported.Commits, "commit"), wording.Count(exported.Files, "file"), exported.Level)
	if exported.More {
		a.suggest("older commits were left out; give HEAD as the range to have them all")
	}
	return a.printAddress(exported.Index)
}

func (a *App) servePages(ctx context.Context, listener net.Listener, server web.Server, noOpen bool) error {
	host := "http://" + listener.Addr().String()
	if err := a.printAddress(host + server.First); err != nil {
		return err
	}
	a.say("serving on loopback, to whoever has this address; Ctrl-C stops")
	if !noOpen && terminal.Is(a.Stdout) {
		if err := web.OpenBrowser(a.Env, host+server.Ticket); err != nil {
			a.report(hint.Wrap(fmt.Errorf("cannot open a browser: %w", err), "open the address yourself, or set BROWSER"))
		}
	}
	return web.Serve(ctx, listener, server)
}

func (a *App) printAddress(address string) error {
	if a.asJSON {
		return a.printJSON(struct {
			Version int    `json:"version"`
			Address string `json:"address"`
		}{jsondoc.Version, address})
	}
	_, err := fmt.Fprintln(a.Stdout, terminal.OneLine(address))
	return err
}

// firstPage returns the address for what the user named, which it checks here,
// where an error is seen soonest. A revision wins over a file of the same name.
func (a *App) firstPage(ctx context.Context, q *query.Query, args []string) (string, error) {
	if len(args) == 0 {
		return "/", nil
	}
	target := args[0]
	id, err := q.ResolveCommit(ctx, target)
	if err == nil {
		return web.CommitAddress(id), nil
	}
	if a.exists(target) {
		return a.pathPage(ctx, q, query.Position{Path: target})
	}
	if at, ok := query.ParsePosition(target); ok {
		return a.pathPage(ctx, q, at)
	}
	if strings.Contains(target, "..") {
		_, err := q.Log(ctx, query.LogOptions{Revisions: []string{target}, Limit: 1})
		return web.HistoryAddress(target, ""), err
	}
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); !unknown {
		return "", err
	}
	show, sessionErr := q.ShowNoted(ctx, target)
	switch {
	case errors.Is(sessionErr, query.ErrNoSession):
		return "", err
	case sessionErr != nil:
		return "", sessionErr
	}
	return web.SessionAddress(show.Target), nil
}

func (a *App) pathPage(ctx context.Context, q *query.Query, at query.Position) (_ string, err error) {
	info, statErr := os.Stat(a.absolute(at.Path))
	if at.Path, err = q.Repo().FromRoot(at.Path); err != nil {
		return "", err
	}
	switch {
	case statErr == nil && info.IsDir():
		return web.HistoryAddress("", at.Path), nil
	case at.Line == 0:
		_, err = q.Blame(ctx, query.BlameOptions{Path: at.Path})
	default:
		_, err = q.Why(ctx, at)
	}
	return web.BlameAddress("", at.Path, at.Line), err
}
