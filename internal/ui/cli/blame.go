package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
)

type blameOptions struct {
	query.BlameOptions
	layout            render.BlameLayout
	filter, contents  string
	summary, rawDates bool
}

func (a *App) blameCommand() *cobra.Command {
	var o blameOptions
	cmd := &cobra.Command{
		Use:   "blame [REV] [--] FILE",
		Short: "Show which agent, if any, wrote each line of a file",
		Long: `Show git blame with each line's origin:

  agent            a tool call wrote this text
  edited           an agent wrote the line, and something else then changed it
  command          a command that the agent ran produced it
  unexplained      the commit has a note, and nothing in it explains the line
  [transcript]     the commit has a transcript that does not say who wrote what
  [no transcript]  the commit has no note
  [older]          the line may be from before a range or a shallow clone

A change of white space alone never changes who wrote a line.`,
		Example: "  ctx blame cart.py\n  ctx blame -L 10,20 v1.2 -- cart.py\n  ctx blame --filter 'empty cart' cart.py",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); len(args) == 2 && (dash == 0 || dash == 2) {
				return hint.Wrap(errors.New("blame takes one file"), "ctx blame [REV] -- FILE")
			}
			if o.Path = args[len(args)-1]; len(args) == 2 {
				o.Revision = args[0]
			}
			if len(args) == 2 && cmd.ArgsLenAtDash() < 0 && a.exists(o.Revision) && !a.exists(o.Path) {
				o.Revision, o.Path = o.Path, o.Revision // git takes either order
			}
			return a.runBlame(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&o.Ranges, "lines", "L", nil, "only the `range` START,END or START,+COUNT or :FUNCTION")
	flags.BoolVarP(&o.IgnoreSpace, "ignore-all-space", "w", false, "pass over commits that changed only white space")
	flags.UintSliceVarP(&o.Moves, "find-moves", "M", nil, "follow lines that moved within the file; `score` is git's, as in -M20")
	flags.UintSliceVar(&o.Copies, "find-copies", nil, "(-C, -C`score`) follow lines from other files too; repeat to look harder")
	for _, name := range []string{"find-moves", "find-copies"} {
		flags.Lookup(name).NoOptDefVal, flags.Lookup(name).DefValue = "0", ""
	}
	flags.BoolVar(&o.FirstParent, "first-parent", false, "follow only the first parent of a merge")
	flags.StringVar(&o.Since, "since", "", "look no further back than `date`, such as 3.weeks")
	flags.StringArrayVar(&o.IgnoreRevs, "ignore-rev", nil, "pass over the commit `rev`")
	flags.StringArrayVar(&o.IgnoreRevsFiles, "ignore-revs-file", nil, "pass over the commits listed in `file`")
	flags.StringVar(&o.contents, "contents", "", "take the text from `file`, or from standard input for -")
	flags.StringVar(&o.filter, "filter", "", "only lines whose origin, agent, model or task has `text`")
	flags.BoolVarP(&o.layout.Brief, "brief", "s", false, "leave out the author and date")
	flags.BoolVar(&o.layout.Tasks, "task", false, "show each line's task in place of the author and date")
	flags.BoolVarP(&o.layout.LongIDs, "long", "l", false, "show full commit ids")
	flags.BoolVarP(&o.layout.Email, "show-email", "e", false, "show the author's address")
	flags.BoolVarP(&o.layout.ShowPath, "show-name", "f", false, "show the file's name in each commit")
	flags.BoolVarP(&o.layout.ShowNumber, "show-number", "n", false, "show the line's number in each commit")
	flags.StringVar((*string)(&o.layout.Date), "date", "", "write dates in `format`: short, iso, iso-strict, rfc, default, raw or unix")
	flags.BoolVarP(&o.rawDates, "raw-time", "t", false, "the same as --date=raw")
	flags.BoolVar(&o.summary, "summary", false, "end with the tasks and totals, as on a terminal")
	cmd.SetFlagErrorFunc(explainGitBlameOption)
	return a.withJSON(cmd)
}

func (a *App) runBlame(ctx context.Context, o blameOptions) error {
	if o.rawDates {
		o.layout.Date = "raw"
	}
	if err := o.layout.Date.Check(); err != nil {
		return err
	}
	if err := a.readBlameInputs(&o); err != nil {
		return err
	}
	q, blame, err := a.openAndBlame(ctx, o.BlameOptions)
	if err != nil {
		return err
	}
	defer a.report(q.Caveats(ctx, blame.Commits())...)
	if o.filter != "" {
		blame.Filter(o.filter)
	}
	err = a.answer(ctx, func() any { return jsondoc.NewBlame(blame) }, func(page render.Page) {
		if page.Blame(blame, o.layout); o.summary || page.Columns > 0 {
			page.BlameSummary(blame)
		}
	})
	if err == nil && o.filter != "" && len(blame.Lines) == 0 {
		return hint.Negative(fmt.Errorf("no line of %s matches %q", blame.Path, o.filter))
	}
	return err
}

// openAndBlame starts git on the path as it was typed, while the repository is opened.
func (a *App) openAndBlame(ctx context.Context, options query.BlameOptions) (q *query.Query, blame *query.Blame, err error) {
	var opening sync.WaitGroup
	opening.Go(func() { q, err = a.openLookup(ctx) })
	lines, blameErr := a.gitHere().Blame(ctx, options)
	if opening.Wait(); err != nil {
		return nil, nil, err
	}
	if options.Path, err = q.Repo().FromRoot(options.Path); err != nil {
		return nil, nil, err
	}
	if blameErr != nil {
		blame, err = q.Blame(ctx, options) // it knows more spellings of a path, and explains a failure
	} else {
		blame, err = q.Credit(ctx, options, lines)
	}
	return q, blame, err
}

// readBlameInputs resolves the options that name other files.
func (a *App) readBlameInputs(o *blameOptions) (err error) {
	for i, file := range o.IgnoreRevsFiles {
		if file != "" { // which clears the list
			o.IgnoreRevsFiles[i] = a.absolute(file)
		}
	}
	switch o.contents {
	case "":
	case "-":
		o.Contents, err = io.ReadAll(a.Stdin)
	default:
		o.Contents, err = os.ReadFile(a.absolute(o.contents))
	}
	return err
}
