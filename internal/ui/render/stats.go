package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/stats"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Percent writes a share as [query.Tally.Percent] rounds it.
func Percent(part, whole int) string {
	return fmt.Sprintf("%d%%", query.Tally{Agent: part, Other: whole - part}.Percent())
}

// Stats writes the totals, and a table for each way of grouping them.
func (p Page) Stats(s *stats.Stats) {
	t := s.Totals
	p.field("Written", "", wording.Count(t.Written, "line")+" by agents")
	p.field("Surviving", "", fmt.Sprintf("%s (%s)", wording.Number(t.Surviving), Percent(t.Surviving, t.Written)))
	commits := fmt.Sprintf("%s, of which %s with a note", wording.Number(t.Count), wording.Number(t.Noted))
	if t.Missed > 0 {
		commits += fmt.Sprintf(", and %s with an agent's trailer and no note", wording.Number(t.Missed))
	}
	p.field("Commits", "", commits)
	if len(s.Cost.Agents) > 0 {
		p.field("Cost", "", s.Cost.String())
		for _, remark := range s.Cost.Remarks(terminal.OneLine) {
			p.field("", terminal.Dim, remark)
		}
	}
	const recentMonths = 12
	for _, table := range []struct {
		title  string
		groups []stats.Group
	}{{"By agent", s.Agents}, {"By model", s.Models}, {"By folder", s.Folders}, {"By month", s.Months[max(0, len(s.Months)-recentMonths):]}} {
		var rows [][]string
		for _, g := range table.groups {
			rows = append(rows, []string{g.Name, wording.Number(g.Written), wording.Number(g.Surviving), Percent(g.Surviving, g.Written)})
		}
		p.table([]string{table.title, "written", "surviving", "share"}, rows)
	}
	var rows [][]string
	for _, a := range s.Authors {
		rows = append(rows, []string{a.Name, wording.Number(a.Count), wording.Number(a.Noted), Percent(a.Noted, a.Count), wording.Number(a.Missed)})
	}
	p.table([]string{"By author", "commits", "with notes", "share", "trailer only"}, rows)
	if s.Cost.USD != nil {
		p.costTable("Cost by agent", s.Cost.Agents)
		p.costTable("Cost by model", s.Cost.Models)
	}
}

func (p Page) costTable(title string, lines []cost.Line) {
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, []string{line.Name, line.String()})
	}
	p.table([]string{title, fmt.Sprintf("%*s", len("at least $10,000.00"), "US dollars")}, rows)
}

// table writes the first rows, each a name and its figures.
func (p Page) table(heads []string, rows [][]string) {
	const maxRows = 12
	if len(rows) == 0 {
		return
	}
	columnWidth := len("commits ")
	for _, head := range heads[1:] {
		columnWidth = max(columnWidth, len(head)+1)
	}
	const figures = 48 // columns, so that tables line up
	nameWidth := max(min(p.width(), defaultWidth)-max(figures, (len(heads)-1)*columnWidth), len(heads[0]))
	line := func(cells []string) string {
		var text strings.Builder
		text.WriteString(cell(cmp.Or(cells[0], "unknown"), nameWidth))
		for _, figure := range cells[1:] {
			fmt.Fprintf(&text, "%*s", columnWidth, " "+figure)
		}
		return text.String()
	}
	p.line()
	p.line(p.paint(terminal.Bold, line(heads)))
	for _, row := range rows[:min(len(rows), maxRows)] {
		p.line(line(row))
	}
	if len(rows) > maxRows {
		p.more("", len(rows)-maxRows, "row")
	}
}
