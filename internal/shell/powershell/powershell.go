// Package powershell parses PowerShell into the syntax tree of a POSIX shell, so that
// one walk serves both dialects. What that tree lacks is written as calls: a value on
// its own is "Write-Output VALUE", and an operator or a method is a stage of a pipe, so
// that $a.Replace('x', 'y') is $(Write-Output $a | .replace x y).
package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// These bound the parser's stack, and that of any code that walks the tree.
const (
	maxDepth = 100
	maxCalls = 4096
)

// A Script is a parsed text.
type Script struct {
	Statements []*syntax.Stmt // as far as the first that has an error or is past a limit
	End        int            // of those, in the text
	Whole      bool
	Distinct   bool // it has something that nobody would write for a POSIX shell
	Quoted     []shellsyntax.Span
}

// Parse reads a text in time that grows with its length.
func Parse(text string) Script {
	p := parser{text: text, failed: len(text) > shellsyntax.MaxSize}
	for p.skipSeparators(); p.more(); p.skipSeparators() {
		if s := p.statement(); !p.failed {
			p.Statements, p.End = append(p.Statements, s), p.at
		}
	}
	p.Whole = !p.failed
	return p.Script
}

// A parser that has failed sees no more text, so each of its loops ends.
type parser struct {
	Script
	text         string
	at           int
	depth, calls int
	failed       bool
}

func (p *parser) rest() string {
	if p.failed {
		return ""
	}
	return p.text[p.at:]
}

func (p *parser) more() bool { return p.rest() != "" }

func (p *parser) sees(chars string) bool {
	return p.more() && strings.IndexByte(chars, p.text[p.at]) >= 0
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) need(prefix string) { p.failed = !p.take(prefix) }

func (p *parser) takeAll(chars string) string {
	start := p.at
	for p.sees(chars) {
		p.at++
	}
	return p.text[start:p.at]
}

// until takes the text before end, and end too.
func (p *parser) until(end string) string {
	text, _, found := strings.Cut(p.rest(), end)
	if p.failed = !found; found {
		p.at += len(text) + len(end)
	}
	return text
}

const (
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
	nameChars = letters + digits + "_"
)

// skip passes blanks and comments, and the other characters given.
func (p *parser) skip(also string) {
	for {
		switch {
		case p.sees(" \t\r") || p.sees(also):
			p.at++
		case p.take("`\n") || p.take("`\r\n"):
		case p.take("<#"):
			p.until("#>")
		case p.sees("#"):
			comment, _, _ := strings.Cut(p.rest(), "\n")
			p.at += len(comment)
		default:
			return
		}
	}
}

func (p *parser) skipSeparators() { p.skip("\n;") }

// atEnd reports whether a stage of a pipe ends here.
func (p *parser) atEnd() bool {
	p.skip("")
	return !p.more() || p.sees("\n;|&)}")
}

// nest goes a level deeper, and returns the way back.
func (p *parser) nest() func() {
	p.depth++
	p.failed = p.failed || p.depth > maxDepth
	return func() { p.depth-- }
}

// keyword takes the next word, even from a later line, if it is one of those given.
func (p *parser) keyword(words ...string) string {
	start := p.at
	p.skip("\n")
	if word := strings.ToLower(p.takeAll(letters)); slices.Contains(words, word) && p.sees(" \t\r\n({") {
		p.skip("\n")
		return word
	}
	p.at = start
	return ""
}

// group reads the statements between two brackets.
func (p *parser) group(open, end string) (statements []*syntax.Stmt) {
	p.skip("\n")
	p.need(open)
	for p.skipSeparators(); p.more() && !p.sees(end); p.skipSeparators() {
		statements = append(statements, p.statement())
	}
	p.need(end)
	return statements
}

func (p *parser) statement() *syntax.Stmt {
	defer p.nest()()
	switch keyword := p.keyword("if", "foreach", "try", "while", "for", "do", "switch", "function"); keyword {
	case "":
		return p.chain()
	case "if":
		return &syntax.Stmt{Cmd: p.branches()}
	case "foreach":
		p.need("(")
		p.skip("")
		p.need("$")
		name := p.variableName()
		p.failed = p.keyword("in") == ""
		items := valueOf(p.chain())
		p.skip("\n")
		p.need(")")
		return loop(name, []*syntax.Word{items}, p.group("{", "}"))
	case "try":
		body := p.group("{", "}")
		for p.keyword("catch") != "" {
			p.takeAll(nameChars + "[]., ")
			body = append(body, unfollowed(p.group("{", "}")))
		}
		if p.keyword("finally") != "" {
			body = append(body, p.group("{", "}")...)
		}
		return block(body)
	default:
		var body []*syntax.Stmt
		if p.takeAll(nameChars + "-: "); p.sees("(") {
			body = p.group("(", ")")
		}
		if body = append(body, p.group("{", "}")...); keyword == "do" && p.keyword("while", "until") != "" {
			body = append(body, p.group("(", ")")...)
		}
		return unfollowed(body)
	}
}

func (p *parser) branches() *syntax.IfClause {
	defer p.nest()()
	condition := assignment("null", valueOf(block(p.group("(", ")")))) // its value is no output
	clause := &syntax.IfClause{Cond: []*syntax.Stmt{condition}, Then: p.group("{", "}")}
	switch p.keyword("elseif", "else") {
	case "elseif":
		clause.Else = p.branches()
	case "else":
		clause.Else = &syntax.IfClause{Then: p.group("{", "}")}
	}
	return clause
}

func (p *parser) chain() *syntax.Stmt {
	s := p.pipeline()
	for {
		switch {
		case p.take("&&"):
			s = join(s, syntax.AndStmt, p.pipeline())
		case p.take("||"):
			s = join(s, syntax.OrStmt, p.pipeline())
		default:
			s.Background = s.Background || p.take("&")
			return s
		}
	}
}

func (p *parser) pipeline() *syntax.Stmt {
	s := p.stage(true)
	for !strings.HasPrefix(p.rest(), "||") && p.take("|") {
		s = join(s, syntax.Pipe, p.stage(false))
	}
	return s
}

func (p *parser) stage(first bool) *syntax.Stmt {
	p.skip("\n")
	p.count()
	if !first || !p.seesValue() {
		return p.command()
	}
	value := p.expression(true)
	if operator := p.assigner(); operator != "" {
		p.skip("\n")
		return p.assign(value, operator, valueOf(p.statement()))
	}
	s := block([]*syntax.Stmt{output(value)})
	for !p.atEnd() {
		if p.sees("{") { // a case of a switch
			return unfollowed(p.group("{", "}"))
		}
		p.failed = !p.redirection(s) || p.failed
	}
	if s.Redirs == nil {
		return output(value)
	}
	return s
}

func (p *parser) count() {
	p.calls++
	p.failed = p.failed || p.calls > maxCalls
}

func (p *parser) assigner() string {
	for _, operator := range []string{"=", "+=", "-=", "*=", "/=", "??="} {
		if p.take(operator) {
			return operator
		}
	}
	return ""
}

// assign also follows a change to a part of a variable, as in $lines[3] = 'x'.
func (p *parser) assign(target *syntax.Word, operator string, value *syntax.Word) *syntax.Stmt {
	name, whole := variableIn(target)
	p.Distinct = p.Distinct || name != "null"
	switch {
	case whole && operator == "+=":
		value = p.apply(target, "+", value)
	case !whole || operator != "=":
		value = p.apply(variable(name), "=", value)
	}
	return assignment(name, value)
}
