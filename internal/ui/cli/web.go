package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
	"github.com/git-ctx/ctx/internal/ui/web"
)

type webOptions struct {
	out     string
	port    int
	anyPort bool // the port was not chosen, so another will do
	noOpen  bool
	asJSON  bool
}

func (a *App) webCommand() *cobra.Command {
	var options webOptions
	cmd := &cobra.Command{
		Use:   "web [FILE[:LINE] | REV | RANGE | SESSION]",
		Short: "Browse blame, transcripts and search in a browser",
		Long: "Serve read-only pages on loopback until interrupted: blame beside the transcript, session\n" +
			"timelines, the history and search. With --out, write the pages of a range, or of the\n" +
			"latest 100 commits, to a folder. Those need no server.",
		Example: "  ctx web\n  ctx web cart.py:15\n  ctx web --out review main..HEAD",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := a.openLookup(cmd.Context())
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("out") {
				return a.exportPages(cmd.Context(), l, args, options)
			}
			options.anyPort = !cmd.Flags().Changed("port")
			return a.servePages(cmd.Context(), l, args, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.out, "out", "", "write static pages to `dir`, and do not serve")
	flags.IntVar(&options.port, "port", web.DefaultPort, "listen on this `port` of 127.0.0.1; 0 is any that is free")
	flags.BoolVar(&options.noOpen, "no-open", false, "do not open a browser")
	flags.BoolVar(&options.asJSON, "json", false, "print the address as JSON")
	cmd.MarkFlagsMutuallyExclusive("out", "port")
	return cmd
}

func (a *App) exportPages(ctx context.Context, l lookup, revisions []string, options webOptions) error {
	if options.out == "" {
		return hint.Wrap(errors.New("--out needs a folder"), "ctx web --out DIR")
	}
	exported, err := web.Export(ctx, l.repo, l.cfg, a.absolute(options.out), revisions)
	if err != nil {
		return err
	}
	a.warn(exported.Caveats)
	a.say("wrote the pages of %s and %s; they hold code, and notes at the level %s",
		wording.Count(exported.Commits, "commit"), wording.Count(exported.Files, "file"), exported.Level)
	if exported.More {
		a.suggest("older commits were left out; give HEAD as the range to have them all")
	}
	return a.printAddress(exported.Index, options.asJSON)
}

func (a *App) servePages(ctx context.Context, l lookup, args []string, options webOptions) (err error) {
	start := "/"
	if len(args) > 0 {
		if start, err = a.firstPage(ctx, l, args[0]); err != nil {
			return err
		}
	}
	listener, err := web.Listen(options.port)
	if err != nil && options.anyPort {
		listener, err = web.Listen(0)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	host, server := "http://"+listener.Addr().String(), web.NewServer(l.repo, l.cfg, start)
	if err := a.printAddress(host+server.First, options.asJSON); err != nil {
		return err
	}
	a.say("serving on loopback, to whoever has this address; Ctrl-C stops")
	if !options.noOpen && terminal.Is(a.Stdout) {
		if err := web.OpenBrowser(a.Env, host+server.Ticket); err != nil {
			a.report(hint.Wrap(fmt.Errorf("cannot open a browser: %w", err), "open the address yourself, or set BROWSER"))
		}
	}
	return web.Serve(ctx, listener, server)
}

func (a *App) printAddress(address string, asJSON bool) error {
	if asJSON {
		return a.printJSON(struct {
			Version int    `json:"version"`
			Address string `json:"address"`
		}{jsonVersion, address})
	}
	_, err := fmt.Fprintln(a.Stdout, terminal.OneLine(address))
	return err
}

// firstPage returns the address for what the user named, which it checks here,
// where an error is seen soonest. A revision wins over a file of the same name.
func (a *App) firstPage(ctx context.Context, l lookup, target string) (string, error) {
	id, err := l.ResolveCommit(ctx, target)
	if err == nil {
		return web.CommitAddress(id), nil
	}
	if a.exists(target) {
		return a.pathPage(ctx, l, query.Position{Path: target})
	}
	if at, ok := query.ParsePosition(target); ok {
		return a.pathPage(ctx, l, at)
	}
	if strings.Contains(target, "..") {
		_, err := l.Log(ctx, query.LogOptions{Revisions: []string{target}, Limit: 1})
		return web.HistoryAddress([]string{target}, ""), err
	}
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); !unknown {
		return "", err
	}
	show, sessionErr := l.ShowNoted(ctx, target)
	switch {
	case errors.Is(sessionErr, query.ErrNoSession):
		return "", err
	case sessionErr != nil:
		return "", sessionErr
	}
	return web.SessionAddress(show.Target), nil
}

func (a *App) pathPage(ctx context.Context, l lookup, at query.Position) (_ string, err error) {
	info, statErr := os.Stat(a.absolute(at.Path))
	if at.Path, err = l.repo.FromRoot(at.Path); err != nil {
		return "", err
	}
	switch {
	case statErr == nil && info.IsDir():
		return web.HistoryAddress(nil, at.Path), nil
	case at.Line == 0:
		_, err = l.Blame(ctx, query.BlameOptions{Path: at.Path})
	default:
		_, err = l.Why(ctx, at)
	}
	return web.BlameAddress("", at.Path, at.Line), err
}
