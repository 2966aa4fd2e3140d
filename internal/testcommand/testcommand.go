// Package testcommand recognises the shell commands that run tests. It parses
// them, and never runs them.
package testcommand

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Role says whether a command runs tests, and what its status says of them.
type Role struct {
	Present         bool
	SuccessIsTheirs bool // not after "| tail" or "|| true"
	FailureIsTheirs bool // nor after "&& git commit"
}

// RoleOf returns the part that tests play in a shell command.
func RoleOf(command string) Role {
	// A long command may have been cut short, so what precedes an error counts.
	var statements []*syntax.Stmt
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(command)) {
		if err != nil {
			return Role{Present: roleIn(statements).Present}
		}
		statements = append(statements, statement)
	}
	return roleIn(statements)
}

// roleIn looks at a list of statements, whose status is the last one's.
func roleIn(statements []*syntax.Stmt) (role Role) {
	for _, statement := range statements {
		earlier := role.Present
		role = roleOfStatement(statement)
		role.Present = role.Present || earlier
	}
	return role
}

func roleOfStatement(statement *syntax.Stmt) (role Role) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		found := runsTests(literals(command.Args))
		role = Role{found, found, found}
	case *syntax.Subshell:
		role = roleIn(command.Stmts)
	case *syntax.Block:
		role = roleIn(command.Stmts)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			role = roleOfStatement(command.Stmt)
		}
	case *syntax.BinaryCmd:
		left, right := roleOfStatement(command.X), roleOfStatement(command.Y)
		role = right
		role.Present = left.Present || right.Present
		if command.Op == syntax.AndStmt {
			role.SuccessIsTheirs = left.SuccessIsTheirs || right.SuccessIsTheirs
		}
	}
	if statement.Negated || statement.Background {
		return Role{Present: role.Present}
	}
	return role
}

func literals(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Lit()
	}
	return texts
}

var (
	// Programs that run tests whatever follows.
	testPrograms = []string{
		"pytest", "py.test", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "rspec", "phpunit", "pest",
		"ctest", "bats", "gotestsum", "ginkgo", "prove", "busted",
	}
	// Programs that run tests when an operand says so.
	buildTools = []string{
		"go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "mvn", "mvnw", "gradle", "gradlew", "dotnet",
		"swift", "mix", "rake", "rails", "bazel", "sbt", "zig", "flutter", "dart", "stack", "cabal", "meson", "composer",
		"playwright", "manage.py", "hatch", "turbo", "nx", "mise", "xcodebuild",
	}
	// Programs that run the command among their operands.
	launchers = []string{
		"env", "timeout", "nice", "sudo", "xvfb-run", "npx", "bunx", "uv", "uvx", "poetry", "pipenv", "pdm", "bundle", "coverage",
		"python", "python3", "py", "sh", "bash", "run", "exec", "pnpm", "yarn", "bun",
	}
	// Operands with which a build tool does something else with a name like "test".
	otherVerbs = []string{"install", "add", "remove", "build", "vet", "fmt", "mod", "new", "generate"}
)

func runsTests(words []string) bool {
	if len(words) == 0 || slices.ContainsFunc(words[1:], func(word string) bool { return word == "--help" || word == "--version" }) {
		return false
	}
	program, operands := path.Base(words[0]), words[1:]
	switch {
	case slices.Contains(testPrograms, program), program == "node" && slices.Contains(operands, "--test"):
		return true
	case path.Ext(program) != "" && namesTests(strings.TrimSuffix(program, path.Ext(program))):
		return true // a script such as run_tests.sh
	case slices.Contains(buildTools, program) && hasTestOperand(program, operands):
		return true
	case slices.Contains(launchers, program) || strings.HasPrefix(program, "python3."):
		first := slices.IndexFunc(operands, func(word string) bool {
			return word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=")
		})
		return first >= 0 && runsTests(operands[first:])
	}
	return false
}

func hasTestOperand(program string, operands []string) bool {
	for _, operand := range operands {
		if slices.Contains(otherVerbs, operand) && program != "make" {
			return false
		}
		if !strings.ContainsAny(operand, "/.") && !strings.HasPrefix(operand, "-") && namesTests(operand) {
			return true
		}
	}
	return false
}

// namesTests reports whether a name such as "test:unit" or "run_tests" is about tests.
func namesTests(name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":_-.", r) }), func(word string) bool {
		return word == "test" || word == "tests" || word == "nextest"
	})
}
