package redact

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// Session returns a deep copy of s with every text field redacted. Ids, and
// the names of agents, models and tools, stay as they are. Call Learn first.
func (r *Redactor) Session(s provenance.Session) provenance.Session {
	s.Dir, s.Title = r.Text(s.Dir), r.Text(s.Title)
	s.Usage, s.Omitted = slices.Clone(s.Usage), slices.Clone(s.Omitted)
	s.Steps = slices.Clone(s.Steps)
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Text = r.Text(step.Text)
		if items := slices.Clone(step.Items()); items != nil {
			for j := range items {
				items[j].Text = r.Text(items[j].Text)
			}
			step.List = &items
		}
		if step.Call != nil {
			step.Call = r.call(*step.Call)
		}
	}
	return s
}

func (r *Redactor) call(c provenance.Call) *provenance.Call {
	c.Output = hideValues(c.Output, exposureOf(&c))
	c.Target, c.Dir, c.Output = r.Text(c.Target), r.Text(c.Dir), r.Text(c.Output)
	c.Edits, c.Excerpts = slices.Clone(c.Edits), slices.Clone(c.Excerpts)
	for i, edit := range c.Edits {
		c.Edits[i] = r.edit(edit)
	}
	for i, excerpt := range c.Excerpts {
		c.Excerpts[i].Path, c.Excerpts[i].Text = r.Text(excerpt.Path), r.content(excerpt.Path, excerpt.Text)
	}
	return &c
}

func (r *Redactor) edit(e provenance.Edit) provenance.Edit {
	e.Old, e.New = r.content(e.Path, e.Old), r.content(e.Path, e.New)
	if e.Before != nil {
		e.Before = new(r.content(e.Path, *e.Before))
	}
	e.Hunks = slices.Clone(e.Hunks)
	for i, hunk := range e.Hunks {
		e.Hunks[i].Lines = r.hunkLines(e.Path, hunk.Lines)
	}
	e.Path, e.From = r.Text(e.Path), r.Text(e.From)
	return e
}

// hunkLines redacts each line of a hunk, and keeps its first column.
func (r *Redactor) hunkLines(path string, lines []string) []string {
	hasKey := slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "PRIVATE KEY-----") })
	lines = slices.Clone(lines)
	for i, line := range lines {
		if body := strings.TrimLeft(line, " +-"); hasKey && body != "" && lex.ConsistsOf(body, lex.IsBase64) {
			lines[i] = line[:1] + Marker
		} else if line != "" {
			lines[i] = line[:1] + r.content(path, line[1:])
		}
	}
	return lines
}

// content redacts text that comes from the file at path.
func (r *Redactor) content(path, text string) string {
	if IsSecretFile(path) {
		text = hideValues(text, exposesOnlySecrets)
	}
	return r.Text(text)
}
