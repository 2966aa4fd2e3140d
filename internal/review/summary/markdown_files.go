package summary

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/system/wording"
)

// openRows is how many files show before anything is unfolded.
const openRows = 8

// A column counts lines. Only the first is shown when it is empty.
type column struct {
	title string
	value func(File) int
}

var columns = []column{
	{"Agent", func(f File) int { return f.Lines.Agent }},
	{"Edited", func(f File) int { return f.Lines.Edited }},
	{"Command", func(f File) int { return f.Lines.Command }},
	{"Unexplained", func(f File) int { return f.Lines.Other }},
	{"No note", func(f File) int { return f.Lines.Unrecorded }},
	{"Removed", func(f File) int { return f.Removed }},
}

type fileTable struct {
	page
	columns     []column
	flagged     map[string]bool
	shown, rest []File
	others      []File // with no agent's work and no finding
}

func newFileTable(p page) fileTable {
	table := fileTable{page: p, columns: columns[:1:1], flagged: p.flagged()}
	for _, file := range p.Files {
		if len(file.Sessions) > 0 || table.flagged[file.Path] {
			table.shown = append(table.shown, file)
		} else {
			table.others = append(table.others, file)
		}
	}
	if len(table.shown) > openRows+2 { // a fold takes the room of two rows
		table.shown, table.rest = table.shown[:openRows], table.shown[openRows:]
	}
	for _, column := range columns[1:] {
		if slices.ContainsFunc(p.Files, func(file File) bool { return column.value(file) > 0 }) {
			table.columns = append(table.columns, column)
		}
	}
	return table
}

// open returns the rows that always show.
func (t fileTable) open() string {
	if len(t.Files) == 0 || len(t.Sessions) == 0 {
		return ""
	}
	text := t.header()
	for _, file := range t.shown {
		text += t.row(file)
	}
	if len(t.others) == 1 {
		text += t.row(t.others[0])
	} else if len(t.others) > 1 {
		counted := slices.DeleteFunc(slices.Clone(t.others), func(file File) bool { return file.Generated })
		names := some(t.others, 2, func(file File) string { return cell(t.fileLink(file.Path, 0)) })
		text += t.cells(fmt.Sprintf("_%s with no recorded agent work_<br>%s", wording.Count(len(t.others), "file"), names), "", sum(counted))
	}
	return text + "\n"
}

// folded returns the other rows in at most budget bytes. One last row sums those that do not fit.
func (t fileTable) folded(budget int) string {
	const frame = 600 // bytes for the fold, the header and that row
	if len(t.rest) == 0 || len(t.Sessions) == 0 {
		return ""
	}
	rows, taken := fit(t.rest, budget-frame, t.row)
	if left := t.rest[taken:]; len(left) > 0 {
		rows += t.cells(fmt.Sprintf("**%s left out for lack of room.** `ctx summary --json` lists all.", wording.Count(len(left), "file")), "", sum(left))
	}
	return fold(wording.Count(len(t.rest), "more file"), t.header()+rows)
}

func sum(files []File) (total File) {
	for _, file := range files {
		total.Lines, total.Removed = total.Lines.Add(file.Lines), total.Removed+file.Removed
	}
	return total
}

func (t fileTable) header() string {
	titles, rule := "| File | Agent's share |", "|:--|:--|"
	for _, column := range t.columns {
		titles, rule = titles+" "+column.title+" |", rule+"--:|"
	}
	return titles + " Sessions |\n" + rule + ":-:|\n"
}

func (t fileTable) row(file File) string {
	name := cell(t.fileLink(file.Path, 0))
	if file.Status == "deleted" || file.Status == "renamed" {
		name += " _" + file.Status + "_"
	}
	if t.flagged[file.Path] {
		name += " ⚠"
	}
	if file.Purpose != "" {
		name += "<br><sub>" + cell(code(file.Purpose, purposeWidth)) + "</sub>"
	}
	return t.cells(name, shareOf(file), file)
}

func (t fileTable) cells(name, share string, file File) string {
	cells := []string{name, share}
	for _, column := range t.columns {
		if value := column.value(file); value > 0 {
			cells = append(cells, wording.Number(value))
		} else {
			cells = append(cells, "")
		}
	}
	return "| " + strings.Join(append(cells, some(file.Sessions, 4, strconv.Itoa)), " | ") + " |\n"
}

func shareOf(file File) string {
	const segments = 5
	tally := file.Lines
	switch {
	case file.Binary:
		return "_not text_"
	case file.Generated:
		return "_generated, not counted_"
	case tally.Total() == tally.Unrecorded:
		return ""
	}
	full := (tally.Percent()*(segments-1) + 99) / 100 // empty only at 0%
	if tally.Percent() == 100 {
		full = segments
	}
	return fmt.Sprintf("%s%s&nbsp;%d%%", strings.Repeat("▰", full), strings.Repeat("▱", segments-full), tally.Percent())
}
