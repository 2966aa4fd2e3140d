package present

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// maxPadding keeps one long value from widening every row.
const maxPadding = 60

// Table draws a query's result in columns, with numbers to the right.
func (s Screen) Table(table *audit.Table) {
	header, widths, numeric := make([]any, len(table.Columns)), make([]int, len(table.Columns)), make([]bool, len(table.Columns))
	for i, name := range table.Columns {
		header[i] = name
	}
	rows := append([][]any{header}, table.Rows...)
	for _, row := range rows {
		for i, value := range row {
			_, isText := value.(string)
			numeric[i] = numeric[i] || !isText && value != nil
			widths[i] = min(max(widths[i], terminal.Width(terminal.OneLine(cell(value)))), maxPadding)
		}
	}
	style, cells := terminal.Bold, make([]string, len(header))
	for _, row := range rows {
		for i, value := range row {
			text := terminal.OneLine(cell(value))
			if cells[i] = terminal.Pad(text, widths[i]); numeric[i] {
				cells[i] = strings.Repeat(" ", max(widths[i]-terminal.Width(text), 0)) + text
			}
		}
		s.line(style, "%s", strings.Join(cells, "  "))
		style = ""
	}
}

func cell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// CSV writes a query's result so that a spreadsheet takes its text as text.
func CSV(out io.Writer, table *audit.Table) error {
	w := csv.NewWriter(out)
	cells := make([]string, len(table.Columns))
	for i, name := range table.Columns {
		cells[i] = inert(name)
	}
	_ = w.Write(cells) // the writer keeps its first error
	for _, row := range table.Rows {
		for i, value := range row {
			if text, isText := value.(string); isText {
				cells[i] = inert(text)
			} else {
				cells[i] = cell(value)
			}
		}
		_ = w.Write(cells)
	}
	w.Flush()
	return w.Error()
}

// inert puts an apostrophe before whatever could start a formula: at the start,
// and after the separators at which some locales split a row.
func inert(text string) string {
	var safe strings.Builder
	atStart := true
	for _, r := range terminal.Escape(text) {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		atStart = r == ';' || r == '\t' || r == '\n' || atStart && (unicode.IsSpace(r) || r == '"')
	}
	return safe.String()
}
