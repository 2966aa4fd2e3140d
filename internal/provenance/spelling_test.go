package provenance_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRespeltNumbers(t *testing.T) {
	var stories []story
	for _, c := range []struct{ file, wrote, became, want string }{
		{"a.js", "const rate = {north:0.20,'south':.10}", "const rate = { north: 0.2, south: 0.1 };", "A"},
		{"a.ts", "const limit = 1.50E+10 + 2.00", "const limit = 1.5e10 + 2.0;", "A"},
		{"a.css", "margin: 1.0px .50em;", "margin: 1px 0.5em;", "A"},
		{"a.py", "limit = 1e+5", "limit = 1e5", "A"},
		{"a.js", "const wanted_version = '1.10'", `const wanted_version = "1.1";`, "E"},
		{"a.js", "// works with release 1.10", "// works with release 1.1", "E"},
		{"a.js", "const largest_batch = 100", "const largest_batch = 10", "E"},
		{"a.yml", "python_version: 3.10", "python_version: 3.1", "E"},
	} {
		stories = append(stories, story{name: c.became, want: files{c.file: "A" + c.want + "A"}, play: func(w *world) {
			w.write(c.file, "begin_here\n"+c.wrote+"\nstop_there\n")
			w.change(c.file, c.wrote, c.became)
		}})
	}
	tell(t, stories)
}

// notebook has one cell, whose source is a string or a list of lines. That starts on line 4.
func notebook(source any) string {
	text, _ := json.MarshalIndent(map[string]any{"cells": []any{map[string]any{"source": source}}}, "", " ")
	return string(text) + "\n"
}

func TestANotebookThatJupyterSavesAgain(t *testing.T) {
	const cell = "sales = load_sales()\nprint(\"a\\nb\", sales)\ntotal = sales.amount.sum()"
	parent := files{"n.ipynb": notebook([]string{"pass"})}
	saved := func(text string) func(*world) {
		return func(w *world) {
			w.write("n.ipynb", notebook(cell))
			w.save("n.ipynb", notebook(strings.SplitAfter(text, "\n")))
		}
	}
	tell(t, []story{
		{name: "as it was", parent: parent, want: files{"n.ipynb": "....AAA...."}, play: saved(cell)},
		{name: "with a person's line", parent: parent, want: files{"n.ipynb": "....A.AA...."}, play: saved(strings.Replace(cell, "\n", "\nshow_chart(by_region)\n", 1))},
		{name: "with a person's last line", parent: parent, want: files{"n.ipynb": "....AAA....."}, play: saved(cell + "\nshow_chart(by_region)")},
		{name: "never", parent: parent, want: files{"n.ipynb": "...A..."}, play: func(w *world) { w.write("n.ipynb", notebook(cell)) }},
	})
}
