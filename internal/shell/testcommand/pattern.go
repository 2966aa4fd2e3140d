package testcommand

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A pattern matches a line that starts in one of some ways. Compiling them all would
// slow a commit, so each waits for a line that has its literal text.
type pattern []*way

type way struct {
	source        string
	scan, compile sync.Once
	texts         []string
	re            *regexp.Regexp
}

func anyOf(sources ...string) pattern {
	p := make(pattern, len(sources))
	for i, source := range sources {
		p[i] = &way{source: source}
	}
	return p
}

func (w *way) literals() []string {
	w.scan.Do(func() { w.texts = literalsOf(w.source) })
	return w.texts
}

func (w *way) compiled() *regexp.Regexp {
	w.compile.Do(func() { w.re = regexp.MustCompile(`^(?:` + w.source + `)`) })
	return w.re
}

// find returns the start of a line that the first fitting way matches, or "".
func (p pattern) find(line string) string {
	lacks := func(literal string) bool { return !strings.Contains(line, literal) }
	for _, w := range p {
		if slices.ContainsFunc(w.literals(), lacks) {
			continue
		}
		if match := w.compiled().FindString(line); match != "" {
			return match
		}
	}
	return ""
}

func (p pattern) matches(line string) bool { return p.find(line) != "" }

// literalsOf returns texts that every match of a source has: the plain ones outside
// all brackets. It knows only the syntax that this package uses, as a test checks.
func literalsOf(source string) (literals []string) {
	run := make([]rune, 0, 64)
	end := func() {
		if len(run) > 0 {
			literals, run = append(literals, string(run)), run[:0]
		}
	}
	depth, escaped := 0, false
	var closer rune // of the class or the count that is open
	for _, r := range source {
		switch {
		case escaped:
			if escaped = false; depth == 0 && closer == 0 && strings.ContainsRune(`.()[]*|?+`, r) {
				run = append(run, r)
			} else {
				end()
			}
		case r == '\\':
			escaped = true
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case r == '|' && depth == 0:
			return nil
		case strings.ContainsRune(`*?{`, r):
			run = run[:max(0, len(run)-1)]
			if end(); r == '{' {
				closer = '}'
			}
		case r == '[':
			closer = ']'
			end()
		case r == '(':
			depth++
			end()
		case r == ')':
			depth--
		case depth > 0 || strings.ContainsRune(`.+^$`, r):
			end()
		default:
			run = append(run, r)
		}
	}
	end()
	return literals
}
