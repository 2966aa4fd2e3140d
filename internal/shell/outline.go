package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Link is what stands between a program and the one after it.
type Link uint8

// The links.
const (
	Sequence Link = iota // a semicolon, a new line or the end
	And
	Or
	Pipe
)

// A Program is one call in a command's text. Its words have lost their quotes. A variable
// in them stays as "$NAME", and anything else that is computed as "$".
type Program struct {
	Name   string   // as [ProgramName] gives it; empty where variables are only set
	Path   string   // the name as it is spelled
	Args   []string // the words after the name
	Before []string // NAME=value, and wrappers such as "sudo" and "timeout 5"
	Quotes bool     // some of its words are quoted

	Input  string   // its here-document
	Reads  []string // the files that redirection gives it
	Writes []string // the files that get either of its outputs
	Piped  bool     // it reads another program's output
	Into   *Program // the program that reads its output

	Then       Link
	Captured   bool // its output becomes a word, as in $(...)
	Background bool
	Proven     bool // it succeeded if the command did
	Last       bool // the command's status is its own, if it ran
}

// Programs returns the programs that a command names, each once and in the order in
// which they start. Those of "sh -c TEXT" and its like stand in place of that shell.
// If the text has an error, it returns those before it, and whole is false.
func (c Command) Programs() (programs []*Program, whole bool) {
	var o outline
	t := c.parse()
	o.list(t.statements, Program{Proven: t.whole, Last: t.whole})
	return o.programs, t.whole && !o.cut
}

// Runs reports whether the program is git, or another with such options, doing verb.
// It may be behind any launcher, as in "xargs git commit".
func (p *Program) Runs(name, verb string) bool {
	words := append([]string{p.Name}, p.Args...)
	at := slices.IndexFunc(words, func(word string) bool { return ProgramName(word) == name })
	for i := at + 1; at >= 0 && i < len(words); i++ {
		if !strings.HasPrefix(words[i], "-") {
			return words[i] == verb
		} else if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree"}, words[i]) {
			i++
		}
	}
	return false
}

// An outline lists programs. Its methods take what those inherit from around them.
type outline struct {
	programs []*Program
	shells   int // how deep in "sh -c" it is
	cut      bool
}

func aside(around Program) Program {
	around.Proven, around.Last = false, false
	return around
}

func (o *outline) list(statements []*syntax.Stmt, around Program) {
	for i, statement := range statements {
		if i < len(statements)-1 {
			o.statement(statement, aside(around))
		} else {
			o.statement(statement, around)
		}
	}
}

func (o *outline) statement(s *syntax.Stmt, around Program) {
	if o.cut = o.cut || len(o.programs) >= maxSteps || len(around.Reads)+len(around.Writes)+len(s.Redirs) > maxRedirections; o.cut {
		return
	}
	if s.Negated || s.Background {
		around = aside(around)
	}
	around.Background = around.Background || s.Background
	for _, r := range s.Redirs {
		switch target := o.word(r.Word); r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			around.Input = o.word(r.Hdoc)
		case syntax.WordHdoc:
			around.Input = target + "\n"
		case syntax.RdrIn:
			around.Reads = append(slices.Clip(around.Reads), target)
		case syntax.DplIn, syntax.DplOut:
		default:
			around.Writes = append(slices.Clip(around.Writes), target)
		}
	}
	switch c := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		o.call(c.Assigns, c.Args, around)
	case *syntax.DeclClause:
		o.call(c.Args, []*syntax.Word{{Parts: []syntax.WordPart{c.Variant}}}, around)
	case *syntax.BinaryCmd:
		o.pair(c, around)
	case *syntax.Block:
		o.list(c.Stmts, around)
	case *syntax.Subshell:
		o.list(c.Stmts, around)
	case *syntax.WhileClause:
		o.list(c.Cond, aside(around))
		around.Piped = false // the condition has read the input
		o.list(c.Do, aside(around))
	case *syntax.TimeClause:
		o.within(c, around)
	default:
		o.within(c, aside(around))
	}
}

// within lists the programs anywhere in a loop, a condition, a function or a word.
func (o *outline) within(node syntax.Node, around Program) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch n := inner.(type) {
		case *syntax.Stmt:
			o.statement(n, around)
		case *syntax.CmdSubst:
			o.list(n.Stmts, Program{Captured: true})
		case *syntax.WordIter:
			variable := &Program{}
			for _, item := range n.Items {
				variable.Before = append(variable.Before, n.Name.Value+"="+o.word(item))
			}
			o.programs = append(o.programs, variable)
		default:
			return true
		}
		return false
	})
}

func (o *outline) pair(pair *syntax.BinaryCmd, around Program) {
	left, right, link := aside(around), around, Pipe
	switch pair.Op {
	case syntax.AndStmt:
		left.Proven, link = around.Proven, And
	case syntax.OrStmt:
		right.Proven, link = false, Or
	default:
		left.Writes, right.Piped, right.Input, right.Reads = nil, true, "", nil
	}
	start := len(o.programs)
	o.statement(pair.X, left)
	middle := len(o.programs)
	if middle > start {
		o.programs[middle-1].Then = link
	}
	o.statement(pair.Y, right)
	if link != Pipe {
		return
	}
	if next := slices.IndexFunc(o.programs[middle:], func(p *Program) bool { return p.Piped }); next >= 0 {
		for _, p := range o.programs[start:middle] {
			if p.Into == nil && p.Captured == around.Captured {
				p.Into = o.programs[middle+next]
			}
		}
	}
}

func (o *outline) call(assigns []*syntax.Assign, args []*syntax.Word, p Program) {
	p.Before = slices.Clip(p.Before)
	for _, assign := range assigns {
		if value := o.word(assign.Value); assign.Name != nil {
			p.Before = append(p.Before, assign.Name.Value+"="+value)
		}
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i], p.Quotes = o.word(arg), p.Quotes || slices.ContainsFunc(arg.Parts, isQuoted)
	}
	start := afterWrappers(words)
	p.Before, words = append(p.Before, words[:start]...), words[start:]
	if inner, ok := Inner(words); ok && o.shells < maxShells && len(p.Before) <= maxRedirections {
		if t := inner.parse(); t.whole {
			o.shells, p.Quotes = o.shells+1, false
			o.list(t.statements, p)
			o.shells--
			return
		}
	}
	if len(words) > 0 {
		p.Name, p.Path, p.Args = ProgramName(words[0]), words[0], words[1:]
	}
	o.programs = append(o.programs, &p)
}

// afterWrappers returns the index of the program that "sudo", "env A=b" and their like run.
func afterWrappers(words []string) int {
	wrappers := []string{"sudo", "env", "time", "timeout", "nice", "nohup", "command", "exec"}
	for i, word := range words {
		if word == "-v" && i > 0 && words[i-1] == "command" {
			break // it only looks the program up
		}
		isSetting := i > 0 && (strings.IndexAny(word, "-0123456789") == 0 || strings.Contains(word, "=") || words[i-1] == "-u" || words[i-1] == "-s")
		if !isSetting && !slices.Contains(wrappers, ProgramName(word)) {
			return i
		}
	}
	return 0
}

func isQuoted(part syntax.WordPart) bool {
	switch part.(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return true
	}
	return false
}

func (o *outline) word(source *syntax.Word) string {
	if source == nil {
		return ""
	}
	// Before a letter or a dot, a backslash is more likely part of a Windows path.
	return o.parts(source.Parts, quotedEscapes+" \t'|&;<>()*?[]{}~#!")
}

func (o *outline) parts(parts []syntax.WordPart, escapes string) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(unquote(p.Value, escapes))
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(o.parts(p.Parts, quotedEscapes))
		default:
			o.within(part, Program{Captured: true})
			text.WriteByte('$')
			if variable, ok := part.(*syntax.ParamExp); ok && variable.Param != nil {
				text.WriteString(variable.Param.Value)
				if variable.Exp != nil { // a default may name a file
					text.WriteString(":" + o.word(variable.Exp.Word))
				}
			}
		}
	}
	return text.String()
}
