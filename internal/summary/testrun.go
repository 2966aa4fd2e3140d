package summary

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/provenance"
)

type testRun struct {
	TestRun
	step provenance.Step
}

// testRuns returns the finished commands among steps that ran tests.
func testRuns(steps []provenance.Step) []testRun {
	var runs []testRun
	for _, step := range steps {
		call := step.Call
		if call == nil || call.Action != provenance.ActionCommand || call.Outcome == provenance.Pending {
			continue
		}
		role := roleOfTests(call.Target)
		if !role.present {
			continue
		}
		run := testRun{TestRun{Command: call.Target, Result: TestsUnknown}, step}
		if call.Outcome == provenance.Succeeded && role.successIsTheirs {
			run.Result = TestsPassed
		} else if call.Outcome == provenance.Failed && role.failureIsTheirs {
			run.Result, run.Output = TestsFailed, call.Output
		}
		runs = append(runs, run)
	}
	return runs
}

// A testRole says whether a command runs tests, and what its status says of them.
type testRole struct{ present, successIsTheirs, failureIsTheirs bool }

func roleOfTests(command string) testRole {
	// A long command may have been cut short, so what precedes an error counts.
	var statements []*syntax.Stmt
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(command)) {
		if err != nil {
			return testRole{present: roleIn(statements).present}
		}
		statements = append(statements, statement)
	}
	return roleIn(statements)
}

// roleIn looks at a list of statements, whose status is the last one's.
func roleIn(statements []*syntax.Stmt) (role testRole) {
	for _, statement := range statements {
		earlier := role.present
		role = roleOf(statement)
		role.present = role.present || earlier
	}
	return role
}

func roleOf(statement *syntax.Stmt) (role testRole) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		found := runsTests(literals(command.Args))
		role = testRole{found, found, found}
	case *syntax.Subshell:
		role = roleIn(command.Stmts)
	case *syntax.Block:
		role = roleIn(command.Stmts)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			role = roleOf(command.Stmt)
		}
	case *syntax.BinaryCmd:
		left, right := roleOf(command.X), roleOf(command.Y)
		role = right
		role.present = left.present || right.present
		if command.Op == syntax.AndStmt {
			role.successIsTheirs = left.successIsTheirs || right.successIsTheirs
		}
	}
	if statement.Negated || statement.Background {
		return testRole{present: role.present}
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
