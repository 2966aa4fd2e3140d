package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
	"github.com/git-ctx/ctx/internal/ui/tui"
)

type showOptions struct {
	step               int
	call               string
	oneStep            bool
	raw, yes, markdown bool
}

func (a *App) showCommand() *cobra.Command {
	var o showOptions
	cmd := &cobra.Command{
		Use:   "show [REV | SESSION | [REV] FILE:LINE]",
		Short: "Read the session behind a commit or a line",
		Long: "Show a map of the session behind a commit, HEAD by default: the task, and a line\n" +
			"a step with its outcome. A session's id, or its start, shows the session across\n" +
			"its commits, and FILE:LINE opens at the step that wrote the line.\n\n" +
			"On a terminal, choose a step with the arrows or its number, and open it with\n" +
			"Enter; / searches and q quits. --no-pager prints the map instead.",
		Example: "  ctx show\n  ctx show HEAD~2 --step 7\n  ctx show cart.py:12",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.oneStep = cmd.Flags().Changed("step") || o.call != ""
			return a.runShow(cmd.Context(), args, o)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&o.step, "step", 0, "print step `number` in full")
	flags.StringVar(&o.call, "call", "", "print the tool call with this `id` in full")
	flags.BoolVar(&o.raw, "raw", false, "open the agent's whole, unredacted log, after asking")
	flags.BoolVarP(&o.yes, "yes", "y", false, "with --raw, do not ask")
	flags.BoolVar(&o.markdown, "markdown", false, "print the Markdown step form")
	a.withJSON(cmd).MarkFlagsMutuallyExclusive("raw", "markdown", "json")
	cmd.MarkFlagsMutuallyExclusive("raw", "markdown", "step", "call")
	return cmd
}

func (a *App) runShow(ctx context.Context, args []string, o showOptions) error {
	q, err := a.openLookup(ctx)
	if errors.Is(err, git.ErrNotRepository) && len(args) == 1 {
		return a.showLocal(ctx, args[0], o, err)
	} else if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"HEAD"}
	}
	show, err := findShow(ctx, q, args, o.markdown || o.oneStep || a.asJSON)
	if _, unknown := errors.AsType[*git.UnknownRevisionError](err); unknown {
		return a.explainTarget(args[0], err)
	} else if err != nil {
		return err
	}
	defer a.report(q.Caveats(ctx, show.Commits)...)
	return a.printShow(ctx, q.Config(), show, o)
}

// findShow reads only enough for the map, unless the whole text is wanted.
func findShow(ctx context.Context, q *query.Query, args []string, whole bool) (*query.Show, error) {
	if _, oneLine := query.ParsePosition(args[len(args)-1]); oneLine {
		at, err := position(q, args)
		if err != nil {
			return nil, err
		}
		return q.ShowLine(ctx, at)
	}
	switch {
	case len(args) > 1:
		return nil, hint.Wrap(fmt.Errorf("%q names no line", args[1]), "give FILE:LINE, as in cart.py:12")
	case whole:
		return q.Show(ctx, args[0])
	}
	debug.SetGCPercent(800) // a long note is live to the end, and a collection would only delay the first screen
	return q.Outline(ctx, args[0])
}

func (a *App) printShow(ctx context.Context, cfg config.Config, show *query.Show, o showOptions) error {
	switch {
	case o.raw:
		return a.showRaw(ctx, show, o.yes)
	case o.markdown:
		return a.page(ctx, func(page render.Page) { page.Markdown(show) })
	case o.oneStep:
		return a.showStep(ctx, cfg, show, o)
	case !a.asJSON && show.Len() > 0 && a.pages() && terminal.Is(a.Stdin) && a.getenv("TERM") != "dumb":
		colour, err := a.chooseColour()
		if err != nil {
			return err
		}
		return tui.Run(ctx, show, tui.Terminal{In: a.Stdin, Out: a.Stdout, Env: a.Env, Colour: colour})
	}
	return a.answer(ctx, func() any { return jsondoc.NewShow(show) }, func(page render.Page) { page.Show(show) })
}

// explainTarget gives the next command for an unknown revision that may be something else.
func (a *App) explainTarget(target string, err error) error {
	switch {
	case a.exists(target):
		return hint.Wrap(err, "for a file, name a line, as in ctx show "+target+":1")
	case strings.Contains(target, ".."):
		return hint.Wrap(fmt.Errorf("%s is a range, and show takes one commit", target), "ctx log "+target)
	case !strings.ContainsAny(target, "~^:/"):
		return hint.Wrap(err, hint.Of(err)+"; ctx sync brings the team's sessions")
	}
	return err
}

// showLocal looks for a session outside any repository, where only a log can have it.
func (a *App) showLocal(ctx context.Context, session string, o showOptions, outside error) error {
	_, cfg, err := a.openIfAny(ctx)
	if err != nil {
		return err
	}
	show, err := query.ShowLocal(ctx, a.Env, cfg, session)
	if errors.Is(err, query.ErrNoSession) {
		return outside
	} else if err != nil {
		return err
	}
	return a.printShow(ctx, cfg, show, o)
}

func (a *App) showStep(ctx context.Context, cfg config.Config, show *query.Show, o showOptions) error {
	if o.call != "" {
		// A note has only part of its session, and the log may have the rest.
		if show.StepOf("", o.call) == 0 && len(show.Commits) > 0 {
			if local, err := query.ShowLocal(ctx, a.Env, cfg, show.Target); err == nil {
				show = local
			}
		}
		if o.step = show.StepOf("", o.call); o.step == 0 {
			return hint.Wrap(fmt.Errorf("the transcript has no call %q", o.call), "ctx show "+show.Target+" --json lists its calls")
		}
	}
	step, err := show.Step(o.step)
	if err != nil {
		return err
	}
	return a.answer(ctx, func() any { return jsondoc.NewOneStep(step) }, func(page render.Page) { page.Step(show, step) })
}

func (a *App) showRaw(ctx context.Context, show *query.Show, agreed bool) error {
	var logs []agent.Log
	for _, transcript := range show.Transcripts {
		found, _ := query.LocalLogs(a.Env, transcript.Session.ID) // another session's log may still be here
		logs = append(logs, slices.DeleteFunc(found, func(log agent.Log) bool { return log.Session != transcript.Session.ID })...)
	}
	if len(logs) == 0 {
		return hint.Negative(hint.Wrap(errors.New("the agent's log is not on this machine: it was deleted, or is someone else's"),
			"ctx show "+show.Target+" has what the note kept"))
	}
	var size int64
	for _, log := range logs {
		size += log.Size
	}
	if !agreed && !a.confirm("%s (%d KB) is not redacted, and may hold secrets. Open it?", logs[0].Path, (size+1023)/1024) {
		return hint.Negative(hint.Wrap(errors.New("the log was not opened: it is not redacted"), "ctx show --raw --yes opens it without asking"))
	}
	var copyErr error
	err := a.page(ctx, func(p render.Page) {
		if terminal.Is(a.Stdout) {
			escaper := &terminal.Escaper{Out: p.Out}
			defer escaper.Close() // Out keeps its errors
			p.Out = escaper
		}
		for _, log := range logs {
			copyErr = cmp.Or(copyErr, query.CopyLog(p.Out, log))
		}
	})
	if errors.Is(copyErr, syscall.EPIPE) { // the pager was quit
		return err
	}
	return cmp.Or(copyErr, err)
}
