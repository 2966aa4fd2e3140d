package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// seesValue tells an expression from a command such as 7z.
func (p *parser) seesValue() bool {
	start := p.at
	isNumber := p.takeAll(digits) != "" && !p.sees(letters+`_\/`)
	p.at = start
	return isNumber || p.sees(`$'"@([{-+!,`)
}

// apply returns what an operator or a member makes of a value.
func (p *parser) apply(value *syntax.Word, name string, args ...*syntax.Word) *syntax.Word {
	p.count()
	return valueOf(join(output(value), syntax.Pipe, call(name, args...)))
}

// expression reads operators such as -replace, which bind least. Among a method's
// arguments, commas make no list.
func (p *parser) expression(commas bool) *syntax.Word {
	value := array(p.sum(commas))
	for p.take("-") {
		name := strings.ToLower(p.takeAll(letters))
		if name == "" {
			p.at--
			break
		}
		value = p.apply(value, "-"+name, p.sum(commas)...)
	}
	return value
}

func (p *parser) sum(commas bool) []*syntax.Word {
	items := p.list(commas)
	for {
		start := p.at
		operator := p.takeAll("+-*/%.?")
		if operator == "++" || operator == "--" {
			p.skip("")
			continue
		} else if operator == "" || p.sees("=>") || operator == "-" && p.sees(letters) {
			p.at = start
			return items
		} else if operator != "+" {
			operator = "-arithmetic"
		}
		items = []*syntax.Word{p.apply(array(items), operator, array(p.list(commas)))}
	}
}

func (p *parser) list(commas bool) []*syntax.Word {
	items := []*syntax.Word{p.unary()}
	for p.skip(""); commas && p.take(","); p.skip("") {
		items = append(items, p.unary())
	}
	return items
}

func (p *parser) unary() *syntax.Word {
	defer p.nest()()
	if p.skip("\n"); p.takeAll("-+!,") != "" {
		p.takeAll(letters)
		return p.apply(p.unary(), "-unary")
	}
	if !p.sees("[") {
		return p.operand()
	}
	name := p.typeName()
	if p.take("::") {
		p.Distinct = true
		member := "[" + name + "]::" + strings.ToLower(p.takeAll(nameChars))
		return p.members(valueOf(call(member, p.methodArguments()...)))
	}
	if p.skip(""); !p.sees(`$'"@([` + digits) {
		return valueOf(call("[" + name + "]"))
	} else if strings.HasPrefix(name, "string") {
		return p.unary()
	}
	return p.apply(p.unary(), "["+name+"]")
}

// typeName reads [System.IO.File] as io.file.
func (p *parser) typeName() string {
	start := p.at
	p.need("[")
	for open := 1; open > 0 && !p.failed; {
		if p.takeAll(nameChars + "., +"); p.take("[") {
			open++
		} else {
			p.need("]")
			open--
		}
	}
	return strings.TrimPrefix(strings.ToLower(strings.Trim(p.text[start:p.at], "[]")), "system.")
}

func (p *parser) operand() *syntax.Word {
	defer p.nest()()
	switch {
	case p.sees(`'"`):
		return p.members(wordOf(p.quoted()))
	case p.sees("$"):
		return p.members(wordOf(p.dollar()...))
	case p.sees("("):
		return p.members(valueOf(p.group("(", ")")...))
	case p.sees("{"):
		return valueOf(unfollowed(p.group("{", "}")))
	case p.sees(digits):
		return wordOf(plain(p.takeAll(nameChars)))
	}
	switch p.need("@"); {
	case p.sees("("):
		return p.members(valueOf(call("@", valueOf(p.group("(", ")")...))))
	case p.take("{"):
		return p.table()
	}
	return p.members(wordOf(p.hereString()))
}

// table reads the rest of @{ key = value }.
func (p *parser) table() *syntax.Word {
	var values []*syntax.Word
	for p.skipSeparators(); p.more() && !p.sees("}"); p.skipSeparators() {
		if p.takeAll(nameChars) == "" {
			p.operand()
		}
		p.skip("")
		p.need("=")
		values = append(values, valueOf(p.statement()))
	}
	p.need("}")
	return valueOf(call("@{}", values...))
}

// members reads what follows a value with no blank between: .Name, .Name(...) and [...].
func (p *parser) members(value *syntax.Word) *syntax.Word {
	for {
		start := p.at
		switch {
		case p.take("["):
			value = p.apply(value, "[]", p.expression(true))
			p.need("]")
		case p.take(".") && p.sees(letters):
			name := "." + strings.ToLower(p.takeAll(nameChars))
			value = p.apply(value, name, p.methodArguments()...)
		default:
			p.at = start
			return value
		}
	}
}

func (p *parser) methodArguments() (args []*syntax.Word) {
	if !p.take("(") {
		return nil
	}
	for p.skip("\n"); p.more() && !p.sees(")"); p.skip("\n,") {
		args = append(args, p.expression(false))
	}
	p.need(")")
	return args
}
