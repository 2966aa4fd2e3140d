package powershell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file builds the nodes of the tree.

func wordOf(parts ...syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: parts} }

// plain escapes text as a POSIX shell would need it.
func plain(text string) *syntax.Lit { return &syntax.Lit{Value: strings.ReplaceAll(text, `\`, `\\`)} }

func variable(name string) *syntax.Word {
	return wordOf(&syntax.ParamExp{Param: &syntax.Lit{Value: name}})
}

func call(name string, args ...*syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Args: append([]*syntax.Word{wordOf(plain(name))}, args...)}}
}

func assignment(name string, value *syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Assigns: []*syntax.Assign{{Name: &syntax.Lit{Value: name}, Value: value}}}}
}

func join(left *syntax.Stmt, op syntax.BinCmdOperator, right *syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.BinaryCmd{X: left, Op: op, Y: right}}
}

func block(statements []*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: statements}}
}

// loop goes over its input if it has no items.
func loop(name string, items []*syntax.Word, body []*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.ForClause{Loop: &syntax.WordIter{Name: &syntax.Lit{Value: name}, Items: items}, Do: body}}
}

// unfollowed holds statements that may run any number of times, or never.
func unfollowed(statements []*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.WhileClause{Do: statements}}
}

func valueOf(statements ...*syntax.Stmt) *syntax.Word {
	if len(statements) == 1 && statements[0].Redirs == nil {
		if c, ok := statements[0].Cmd.(*syntax.CallExpr); ok && len(c.Args) == 2 && c.Args[0].Lit() == "Write-Output" {
			return c.Args[1]
		}
	}
	return wordOf(&syntax.CmdSubst{Stmts: statements})
}

// output is the reverse of valueOf.
func output(value *syntax.Word) *syntax.Stmt {
	if inner, ok := value.Parts[0].(*syntax.CmdSubst); ok && len(value.Parts) == 1 && len(inner.Stmts) == 1 {
		return inner.Stmts[0]
	}
	return call("Write-Output", value)
}

func array(items []*syntax.Word) *syntax.Word {
	if len(items) == 1 {
		return items[0]
	}
	return valueOf(call("@", items...))
}

// variableIn returns the variable that a value starts from, and whether that is all of it.
func variableIn(value *syntax.Word) (name string, whole bool) {
	_, whole = value.Parts[0].(*syntax.ParamExp)
	for node := syntax.Node(output(value).Cmd); ; {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			node = n.X.Cmd
		case *syntax.CallExpr:
			if len(n.Args) < 2 {
				return "null", false
			}
			node = n.Args[1].Parts[0]
		case *syntax.ParamExp:
			return n.Param.Value, whole
		default:
			return "null", false
		}
	}
}
