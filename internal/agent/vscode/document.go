package vscode

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A document is a file as the edits of one turn have left it.
type document struct{ lines []string }

// apply returns the change that a group of ranges makes. Only before a turn's first
// edit is a file's content known for sure.
func (t *turn) apply(file string, group lazyjson.Value) change {
	c, d := change{Op: provenance.OpReplace, Path: file}, t.texts[file]
	if !group.Get("kind").Is("textEditGroup") || group.Get("uri", "scheme").Is("vscode-notebook-cell") {
		return c
	}
	if baseline, known := t.files.baselines[fileInTurn{file, t.id}]; d == nil && known {
		d, c.Before = &document{strings.Split(baseline, "\n")}, &baseline
		t.texts[file] = d
	}
	if d == nil { // the text is all there is to go by
		var texts []string
		for edits := range group.Get("edits").Items() {
			for edit := range edits.Items() {
				texts = append(texts, edit.Get("text").String())
			}
		}
		c.New = strings.Join(texts, "\n")
		return c
	}
	before := slices.Clone(d.lines)
	for edits := range group.Get("edits").Items() {
		d.edit(edits)
	}
	if len(before) == 1 && before[0] == "" {
		c.Op, c.New = provenance.OpWrite, strings.Join(d.lines, "\n")
		return c
	}
	line, lines := hunkOf(before, d.lines)
	c.Op, c.Line, c.Hunks = provenance.OpPatch, line, [][]string{lines}
	return c
}

// edit applies ranges that all refer to the text as it is now.
func (d *document) edit(edits lazyjson.Value) {
	all := slices.Collect(edits.Items())
	start := func(edit lazyjson.Value, unit string) int64 { return edit.Get("range", "start"+unit).Int() }
	slices.SortStableFunc(all, func(a, b lazyjson.Value) int {
		return cmp.Or(cmp.Compare(start(a, "LineNumber"), start(b, "LineNumber")), cmp.Compare(start(a, "Column"), start(b, "Column")))
	})
	for _, edit := range slices.Backward(all) {
		first, from := d.place(edit.Get("range"), "start")
		if last, to := d.place(edit.Get("range"), "end"); last > first || last == first && to >= from {
			text := d.lines[first][:from] + edit.Get("text").String() + d.lines[last][to:]
			d.lines = slices.Replace(d.lines, first, last+1, strings.Split(text, "\n")...)
		}
	}
}

// place returns the line and the byte of a range's start or end. Columns count UTF-16 units.
func (d *document) place(span lazyjson.Value, end string) (line, offset int) {
	number, units := span.Get(end+"LineNumber").Int(), span.Get(end+"Column").Int()-1
	if last := len(d.lines) - 1; number > int64(len(d.lines)) {
		return last, len(d.lines[last])
	}
	line = int(max(number, 1) - 1)
	text := strings.TrimSuffix(d.lines[line], "\r")
	for i, r := range text {
		if units <= 0 {
			return line, i
		}
		units -= int64(utf16.RuneLen(r))
	}
	return line, len(text)
}

// hunkOf returns one hunk that covers all the differences, and its first line.
func hunkOf(before, after []string) (line int, lines []string) {
	const context = 2
	trim := func(all []string) []string {
		if last := len(all) - 1; all[last] == "" {
			return all[:last]
		}
		return all
	}
	before, after = trim(before), trim(after)
	lead, trail, most := 0, 0, min(len(before), len(after))
	for lead < most && before[lead] == after[lead] {
		lead++
	}
	for lead+trail < most && before[len(before)-1-trail] == after[len(after)-1-trail] {
		trail++
	}
	add := func(sign string, texts []string) {
		for _, text := range texts {
			lines = append(lines, sign+strings.TrimSuffix(text, "\r"))
		}
	}
	start, end := max(0, lead-context), len(before)-trail
	add(" ", before[start:lead])
	add("-", before[lead:end])
	add("+", after[lead:len(after)-trail])
	add(" ", before[end:min(len(before), end+context)])
	return start + 1, lines
}
