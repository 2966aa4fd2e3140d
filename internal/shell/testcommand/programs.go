package testcommand

import (
	"path"
	"slices"
	"strings"
)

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

// maxLaunchers in a row are followed. Each looks at all the words after it.
const maxLaunchers = 16

// testProgram returns the program, launchers aside, with which words run tests, or "".
func testProgram(words []string) string {
	if slices.Contains(words, "--help") || slices.Contains(words, "--version") {
		return ""
	}
	for launched := 0; len(words) > 0 && launched <= maxLaunchers; launched++ {
		program, operands := path.Base(words[0]), words[1:]
		switch {
		case slices.Contains(testPrograms, program), program == "node" && slices.Contains(operands, "--test"):
			return program
		case path.Ext(program) != "" && namesTests(strings.TrimSuffix(program, path.Ext(program))):
			return program // a script such as run_tests.sh
		case slices.Contains(buildTools, program) && hasTestOperand(program, operands):
			return program
		case !slices.Contains(launchers, program) && !strings.HasPrefix(program, "python3."):
			return ""
		}
		first := slices.IndexFunc(operands, func(word string) bool {
			return word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=")
		})
		if first < 0 {
			break
		}
		words = operands[first:]
	}
	return ""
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
