package sed

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const maxCommands = 256

// Parse reads a script. It fails on anything whose effect it cannot be sure of.
func Parse(script string, options Options) (*Program, error) {
	p := parser{rest: script, options: options}
	var commands []command
	var open []int
	for p.skip(" \t\n;"); p.rest != "" && p.err == nil; p.skip(" \t\n;") {
		if p.take("}") {
			if len(open) == 0 {
				return nil, errors.New("unexpected }")
			}
			commands[open[len(open)-1]].end, open = len(commands), open[:len(open)-1]
			continue
		}
		c := p.command()
		if c.verb == '{' {
			open = append(open, len(commands))
		}
		if commands = append(commands, c); len(commands) > maxCommands {
			return nil, errors.New("too many commands")
		}
	}
	if len(open) > 0 {
		p.fail("unmatched {")
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Program{options, commands}, nil
}

type parser struct {
	rest    string
	options Options
	last    *regexp.Regexp // what an empty pattern stands for
	err     error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) skip(set string) string {
	before := p.rest
	p.rest = strings.TrimLeft(p.rest, set)
	return before[:len(before)-len(p.rest)]
}

func (p *parser) take(prefix string) (taken bool) {
	p.rest, taken = strings.CutPrefix(p.rest, prefix)
	return taken
}

func (p *parser) next() byte {
	if p.rest == "" {
		p.fail("the script ends too soon")
		return 0
	}
	b := p.rest[0]
	p.rest = p.rest[1:]
	return b
}

func (p *parser) command() command {
	var c command
	if c.from = p.address(); c.from != nil && p.take(",") {
		if c.to = p.address(); c.to == nil {
			p.fail("a range has no end")
		}
	}
	p.skip(" ")
	c.negated = p.take("!")
	p.skip(" ")
	c.verb = p.next()
	switch {
	case c.verb == 's':
		p.substitution(&c)
	case p.options.Dialect == Perl:
		p.fail("not a substitution")
	case c.verb == 'a' || c.verb == 'i' || c.verb == 'c':
		c.text = p.text()
	case !strings.ContainsRune("dpq{", rune(c.verb)):
		p.fail("unsupported command %q", c.verb)
	}
	return c
}

func (p *parser) address() *address {
	switch {
	case p.take("$"):
		return &address{line: -1}
	case p.take("/"):
		return &address{pattern: p.compile(p.delimited('/'), "")}
	case p.take(`\`):
		return &address{pattern: p.compile(p.delimited(p.next()), "")}
	}
	relative := p.take("+")
	line, err := strconv.ParseUint(p.skip("0123456789"), 10, 30)
	if err != nil {
		return nil
	}
	return &address{line: int(line), relative: relative}
}

// delimited reads up to an unescaped delimiter.
func (p *parser) delimited(delimiter byte) string {
	var text strings.Builder
	for b := p.next(); b != delimiter && p.err == nil; b = p.next() {
		if b == '\\' {
			// In a basic pattern "\|" would be an operator, and in the others "|".
			if b = p.next(); b != delimiter || p.options.Dialect != Basic && b == '|' {
				text.WriteByte('\\')
			}
		}
		text.WriteByte(b)
	}
	return text.String()
}

func (p *parser) substitution(c *command) {
	delimiter := p.next()
	pattern, replacement := p.delimited(delimiter), p.delimited(delimiter)
	modes := ""
	c.nth = 1
	for _, flag := range p.skip("giImMs123456789") {
		switch {
		case flag == 'g':
			c.global = true
		case flag <= '9':
			c.nth = int(flag - '0')
		default:
			modes += "(?" + strings.ToLower(string(flag)) + ")"
		}
	}
	if p.skip(" "); p.rest != "" && !strings.ContainsRune(";\n}", rune(p.rest[0])) {
		p.fail("unsupported flag %q", p.rest[0])
	}
	c.pattern, c.text = p.compile(pattern, modes), p.template(replacement)
}

// text reads the argument of a, i or c, in GNU's form or the standard's.
func (p *parser) text() string {
	if p.skip(" "); p.take(`\`) {
		p.take("\n")
	}
	var text strings.Builder
	for p.rest != "" && !p.take("\n") {
		b := p.next()
		if b == '\\' && p.rest != "" {
			b = unescape(p.next())
		}
		text.WriteByte(b)
	}
	return text.String()
}

func unescape(b byte) byte {
	switch b {
	case 'n':
		return '\n'
	case 't':
		return '\t'
	}
	return b
}

// template turns a replacement into the form that package regexp expands.
func (p *parser) template(replacement string) string {
	var out strings.Builder
	perl := p.options.Dialect == Perl
	for i := 0; i < len(replacement); i++ {
		b, rest := replacement[i], replacement[i+1:]
		switch {
		case (b == '\\' || b == '$' && perl) && rest != "" && '0' <= rest[0] && rest[0] <= '9':
			out.WriteString("${" + rest[:1] + "}")
			i++
		case b == '$' && perl && strings.HasPrefix(rest, "{"):
			out.WriteByte('$')
		case b == '&' && !perl:
			out.WriteString("${0}")
		default:
			if b == '\\' && rest != "" {
				if b, i = unescape(rest[0]), i+1; strings.ContainsRune("ULul", rune(b)) {
					p.fail("unsupported change of case")
				}
			}
			if out.WriteByte(b); b == '$' {
				out.WriteByte('$')
			}
		}
	}
	return out.String()
}

func (p *parser) compile(pattern, modes string) *regexp.Regexp {
	if pattern == "" && p.last != nil {
		return p.last
	}
	compiled, err := regexp.Compile(modes + translate(pattern, p.options.Dialect))
	if err != nil {
		p.fail("pattern %q: %w", pattern, err)
		return nil
	}
	if p.options.Dialect != Perl {
		compiled.Longest()
	}
	p.last = compiled
	return compiled
}

// translate turns a pattern into the syntax of package regexp.
func translate(pattern string, dialect Dialect) string {
	if dialect == Perl {
		return pattern
	}
	const swapped = "(){}+?|" // operators in a basic pattern only when escaped
	pattern = strings.NewReplacer("[[:<:]]", `\b`, "[[:>:]]", `\b`).Replace(pattern)
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		b, escaped := pattern[i], pattern[i] == '\\' && i+1 < len(pattern)
		if escaped {
			i++
			b = pattern[i]
		}
		switch {
		case !escaped && b == '[':
			end := bracketEnd(pattern, i)
			out.WriteString(pattern[i:end])
			i = end - 1
			continue
		case escaped && (b == '<' || b == '>'):
			b = 'b'
		case dialect == Basic && strings.IndexByte(swapped, b) >= 0:
			escaped = !escaped
		case dialect == Basic && !escaped:
			// Anchors and stars are ordinary where they cannot be operators.
			rest := pattern[i+1:]
			escaped = b == '*' && i == 0 ||
				b == '^' && i > 0 && !strings.ContainsRune("(|", rune(pattern[i-1])) ||
				b == '$' && rest != "" && !strings.HasPrefix(rest, `\)`) && !strings.HasPrefix(rest, `\|`)
		}
		if escaped {
			out.WriteByte('\\')
		}
		out.WriteByte(b)
	}
	return out.String()
}

// bracketEnd returns the end of the bracket expression that starts at i.
func bracketEnd(pattern string, i int) int {
	if i++; strings.HasPrefix(pattern[i:], "^") {
		i++
	}
	for first := i; i < len(pattern); i++ {
		if strings.HasPrefix(pattern[i:], "[:") {
			if _, after, ok := strings.Cut(pattern[i:min(len(pattern), i+len("[:xdigit:]"))], ":]"); ok {
				i = min(len(pattern), i+len("[:xdigit:]")) - len(after) - 1
			}
		} else if pattern[i] == ']' && i > first {
			return i + 1
		}
	}
	return len(pattern)
}
