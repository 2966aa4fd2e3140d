// Package sed works out what a sed script, or a perl one-liner made of
// substitutions, does to a text. It knows the commands that edit lines in
// place, and none that read, write or run anything.
package sed

import (
	"regexp"
	"strings"
)

// maxGrowth bounds, in bytes, what a script may add to a text.
const maxGrowth = 16 << 20

// A Dialect is a syntax for patterns and replacements.
type Dialect uint8

// The dialects.
const (
	Basic Dialect = iota
	Extended
	Perl
)

// Options are the command line's switches.
type Options struct {
	Dialect Dialect
	Quiet   bool // -n: print only on request
	Whole   bool // sed -z or perl -0: the text is one line
}

// A Program is a parsed script.
type Program struct {
	options  Options
	commands []command
}

type command struct {
	from, to *address
	negated  bool
	verb     byte
	text     string // of a, i and c; the template of s
	pattern  *regexp.Regexp
	nth      int
	global   bool
	end      int // of '{': the index of the command after its block
}

type address struct {
	line     int // -1 for the last
	relative bool
	pattern  *regexp.Regexp
}

// Run returns what the program makes of lines.
func (p *Program) Run(lines []string) []string {
	input := lines
	if p.options.Whole && len(lines) > 0 {
		input = []string{strings.Join(lines, "\n") + "\n"}
	}
	r := run{Program: p, opened: make([]int, len(p.commands)), last: len(input)}
	for i, line := range input {
		r.number = i + 1
		if !r.cycle(line) {
			break
		}
	}
	if r.growth > maxGrowth {
		return lines
	}
	return r.output
}

type run struct {
	*Program
	opened       []int // for each command, the line at which its range began, or 0
	number, last int
	growth       int
	output       []string
}

// cycle runs the program on one line, and reports whether to go on.
func (r *run) cycle(line string) bool {
	var appended []string
	show, more := !r.options.Quiet, true
	for i := 0; i < len(r.commands) && r.growth <= maxGrowth; i++ {
		c := &r.commands[i]
		if r.selects(i, line) == c.negated {
			if c.verb == '{' {
				i = c.end - 1
			}
			continue
		}
		switch c.verb {
		case 's':
			line = r.substitute(c, line)
		case 'a':
			appended = append(appended, c.text)
		case 'i':
			r.add(c.text)
		case 'p':
			r.add(line)
		case 'c', 'd':
			if c.verb == 'c' && r.opened[i] == 0 {
				r.add(c.text)
			}
			show, i = false, len(r.commands)
		case 'q':
			more, i = false, len(r.commands)
		}
	}
	if show {
		r.print(line)
	}
	for _, text := range appended {
		r.add(text)
	}
	return more && r.growth <= maxGrowth
}

func (r *run) add(text string) {
	r.growth += len(text) + 1
	r.print(text)
}

func (r *run) print(text string) {
	if r.options.Whole {
		text = strings.TrimSuffix(text, "\n")
	}
	for line := range strings.SplitSeq(text, "\n") {
		r.output = append(r.output, line)
	}
}

func (r *run) selects(i int, line string) bool {
	c := &r.commands[i]
	switch {
	case c.from == nil:
		return true
	case r.opened[i] > 0:
		if r.closes(c.to, r.opened[i], line) {
			r.opened[i] = 0
		}
		return true
	case c.from.line == 0 && c.from.pattern == nil && c.to != nil:
		// "0,/x/" may end on the first line.
		if r.number == 1 && !r.closes(c.to, 0, line) {
			r.opened[i] = 1
		}
		return r.number == 1
	case !r.matches(c.from, line):
		return false
	}
	if c.to != nil && (c.to.pattern != nil || !r.closes(c.to, r.number, line)) {
		r.opened[i] = r.number
	}
	return true
}

func (r *run) matches(a *address, line string) bool {
	if a.pattern != nil {
		return a.pattern.MatchString(line)
	}
	return a.line == r.number || a.line < 0 && r.number == r.last
}

func (r *run) closes(a *address, opened int, line string) bool {
	if a.relative {
		return r.number >= opened+a.line
	}
	return r.matches(a, line) || a.line > 0 && r.number > a.line
}

func (r *run) substitute(c *command, line string) string {
	limit := c.nth
	if c.global {
		limit = -1
	}
	matches := c.pattern.FindAllStringSubmatchIndex(line, limit)
	if len(matches) < c.nth {
		return line
	}
	var result []byte
	done := 0
	for _, match := range matches[c.nth-1:] {
		result = c.pattern.ExpandString(append(result, line[done:match[0]]...), c.text, line, match)
		if done = match[1]; len(result) > len(line)+maxGrowth {
			break
		}
	}
	result = append(result, line[done:]...)
	r.growth += max(0, len(result)-len(line))
	return string(result)
}
