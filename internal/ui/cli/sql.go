package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/present"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
)

type sqlOptions struct {
	timeout       time.Duration
	asCSV, asJSON bool
}

func (a *App) sqlCommand() *cobra.Command {
	var o sqlOptions
	cmd := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Query sessions, tool calls and commits",
		Long:  "Run one read-only SQLite query on the sessions of every project. The tables are:\n\n" + audit.Tables,
		Example: "  ctx sql 'SELECT tool, error_category, count(*) FROM tool_calls GROUP BY 1, 2 ORDER BY 3 DESC'\n" +
			"  ctx sql --csv 'SELECT * FROM sessions' >sessions.csv",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runSQL(cmd.Context(), args[0], o) },
	}
	flags := cmd.Flags()
	flags.DurationVar(&o.timeout, "timeout", 30*time.Second, "stop the query after this `time`")
	flags.BoolVar(&o.asCSV, "csv", false, "print CSV that is safe in a spreadsheet")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("csv", "json")
	return cmd
}

func (a *App) runSQL(ctx context.Context, statement string, o sqlOptions) error {
	if o.timeout <= 0 {
		return errors.New("bad --timeout: it must be more than zero")
	}
	s, err := a.openAudit(ctx)
	if err != nil {
		return err
	}
	table, err := audit.Query(ctx, s.Source, statement, audit.Limits{Time: o.timeout, Rows: 1_000_000, Bytes: 96 << 20}, false)
	if s.bar.Done(); err != nil {
		return err
	}
	switch {
	case o.asJSON:
		err = a.printTableJSON(tableDocument{jsondoc.Version, table})
	case o.asCSV:
		err = present.CSV(a.Stdout, table)
	default:
		err = a.page(ctx, presenting(func(s present.Screen) { s.Table(table) }))
	}
	a.sayIfSlimmed(table.Slimmed)
	if err == nil && table.Truncated {
		return hint.Wrap(fmt.Errorf("the result is too large, and was cut after %d rows", len(table.Rows)), "ctx export parquet writes whole tables")
	}
	return err
}

func (a *App) sayIfSlimmed(sessions int) {
	if sessions > 0 {
		a.say("the %s", present.Slimmed(sessions))
	}
}

type tableDocument struct {
	Version int `json:"version"`
	*audit.Table
}

// printTableJSON prints a value at a time, since escapes can make the document several
// times the size of the table.
func (a *App) printTableJSON(table tableDocument) error {
	out := bufio.NewWriter(a.Stdout) // it keeps its first error
	var failure error
	put := func(before string, value any) {
		text, err := jsonLine(value)
		failure = cmp.Or(failure, err)
		_, _ = out.WriteString(before + strings.TrimSuffix(text, "\n"))
	}
	put(`{"version":`, table.Version)
	put(`,"columns":`, table.Columns)
	_, _ = out.WriteString(`,"rows":[`)
	for i, row := range table.Rows {
		before := ",["
		if i == 0 {
			before = "["
		}
		for _, value := range row {
			put(before, value)
			before = ","
		}
		_ = out.WriteByte(']')
	}
	put(`],"more":`, table.Truncated)
	_, _ = out.WriteString("}\n")
	return errors.Join(failure, out.Flush())
}
