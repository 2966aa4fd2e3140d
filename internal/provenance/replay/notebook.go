package replay

import (
	"path"
	"strings"
)

// AsSaved returns text that a tool wrote or found, in the form that the commit has
// it in. In a notebook a tool may store a cell's source as one string, which
// Jupyter saves as a list with a line for each of the cell's.
func (f *File) AsSaved(text string) string {
	const key = `"source": "`
	if f.change == nil || path.Ext(f.path) != ".ipynb" || !strings.Contains(text, key) {
		return text
	}
	bare := func(line string) string { return strings.TrimSuffix(strings.TrimSpace(line), ",") }
	committed := map[string]bool{}
	for _, line := range f.change.New {
		committed[bare(line)] = true
	}
	var saved strings.Builder
	for line := range strings.Lines(text) {
		field := bare(line)
		cell, isSource := strings.CutPrefix(field, key)
		if cell, closed := strings.CutSuffix(cell, `"`); isSource && closed && !committed[field] {
			line = strings.Replace(line, field, `"source": `+listOfLines(cell), 1)
		}
		saved.WriteString(line)
	}
	return saved.String()
}

// listOfLines splits the inside of a JSON string after each line's end.
func listOfLines(escaped string) string {
	if escaped == "" {
		return "[]"
	}
	var items []string
	start := 0
	for i := 0; i+2 < len(escaped); i++ {
		if escaped[i] != '\\' {
			continue
		}
		if i++; escaped[i] == 'n' {
			items, start = append(items, escaped[start:i+1]), i+1
		}
	}
	return "[\n\"" + strings.Join(append(items, escaped[start:]), "\",\n\"") + "\"\n]"
}
