package testcommand

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// A role is the part that tests play in a shell command.
type role struct {
	runs            []run
	successIsTheirs bool // not after "| tail" or "|| true"
	failureIsTheirs bool // nor after "&& git commit"
}

// A run is one call of a program that runs tests.
type run struct {
	program string
	words   []string
	endLost bool // the end of its output may not be shown, as after "| head" or "> log"
}

func roleOf(command string) role {
	// A long command may have been cut short, so what precedes an error counts.
	statements, whole := shellsyntax.Parse(command)
	if !whole || strings.HasSuffix(command, "…") {
		return role{runs: losingEnds(roleIn(statements).runs)}
	}
	return roleIn(statements)
}

// roleIn looks at a list of statements, whose status is the last one's.
func roleIn(statements []*syntax.Stmt) (r role) {
	for _, statement := range statements {
		earlier := r.runs
		r = roleOfStatement(statement)
		r.runs = append(earlier, r.runs...)
	}
	return r
}

func roleOfStatement(statement *syntax.Stmt) (r role) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		words := literals(command.Args)
		if program := testProgram(words); program != "" {
			r = role{[]run{{program, words, slices.Contains(words, "timeout")}}, true, true}
		}
	case *syntax.Subshell:
		r = roleIn(command.Stmts)
	case *syntax.Block:
		r = roleIn(command.Stmts)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			r = roleOfStatement(command.Stmt)
		}
	case *syntax.BinaryCmd:
		r = roleOfPair(command)
	}
	if statement.Background || redirects(statement) {
		r.runs = losingEnds(r.runs)
	}
	if statement.Negated || statement.Background {
		return role{runs: r.runs}
	}
	return r
}

func roleOfPair(pair *syntax.BinaryCmd) role {
	left, r := roleOfStatement(pair.X), roleOfStatement(pair.Y)
	if pair.Op == syntax.AndStmt {
		r.successIsTheirs = r.successIsTheirs || left.successIsTheirs
	} else if pair.Op != syntax.OrStmt && !keepsEnd(pair.Y) {
		left.runs = losingEnds(left.runs)
	}
	r.runs = append(left.runs, r.runs...)
	return r
}

func losingEnds(runs []run) []run {
	for i := range runs {
		runs[i].endLost = true
	}
	return runs
}

// redirects reports whether a statement sends either of its outputs to a file.
func redirects(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool {
		return r.Op != syntax.DplOut && strings.Contains(r.Op.String(), ">")
	})
}

// keepsEnd reports whether a stage of a pipe passes on its last lines.
func keepsEnd(stage *syntax.Stmt) bool {
	call, isCall := stage.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || redirects(stage) {
		return false
	}
	return slices.Contains([]string{"tail", "tee", "cat"}, call.Args[0].Lit())
}

// timesCalled counts a command's calls of a program, for tests or not.
func timesCalled(command, program string) (count int) {
	for _, word := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()", r) }) {
		if path.Base(word) == program {
			count++
		}
	}
	return count
}

// literals returns the text of each word, or "" if it is quoted or has a variable.
func literals(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Lit()
	}
	return texts
}
