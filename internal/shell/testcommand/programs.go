package testcommand

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell"
)

const (
	// Programs that do one thing whatever follows.
	testPrograms = "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit pest paratest ctest bats gotestsum ginkgo prove busted invoke-pester"
	compilers    = "tsc tsgo vue-tsc mypy pyright javac rustc gcc g++ clang clang++"
	linters      = "eslint biome oxlint ruff flake8 pylint golangci-lint staticcheck rubocop phpstan shellcheck"
	// Programs whose operands say what they do.
	buildTools = "go cargo npm pnpm yarn bun deno make just task mvn mvnw gradle gradlew dotnet swift mix rake rails bazel sbt zig flutter " +
		"dart stack cabal meson composer playwright manage.py artisan hatch turbo nx ng mise xcodebuild"
	// Programs that run the command among their operands.
	launchers = "xvfb-run npx bunx uv uvx poetry pipenv pdm bundle coverage python python3 php sh bash pwsh powershell run exec x pnpm yarn bun"
	// Programs whose "exec" and "run" take a container, and then the command to run in it.
	containerTools = "docker docker-compose podman nerdctl kubectl"
	// containerFlags take a value.
	containerFlags = "-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish --name --network --platform -n --namespace -c --container"
	// Operands with which a build tool does something else with a name like "test".
	otherVerbs = "install add remove fmt mod new generate get list doc clean"
	// With these a runner only lists or compiles its tests.
	dryFlags = "--no-run --collect-only --co --list --list-tests --listTests -list --dry-run --showConfig --fixtures " +
		"-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true"
)

// maxLaunchers in a row are followed. Each looks at all the words after it.
const maxLaunchers = 16

// recognise returns the run that a program makes, launchers aside, or nil. Its words
// are the program's name, its task if it has one, and what follows.
func recognise(p *shell.Program) *Run {
	if p.Name == "" || hasAny(p.Args, "--help --version -h") || listed("sh bash", p.Name) && slices.Index(p.Args, "-n") == 0 {
		return nil
	}
	program, operands := p.Name, p.Args
	if script := strings.ToLower(path.Base(p.Path)); isScript(script) && kindOf(program, operands) == "" { // its name has lost a .bat
		program = script
	}
	if listed(containerTools, program) {
		program, operands = inContainer(operands)
	}
	for range maxLaunchers {
		if kind := kindOf(program, operands); kind != "" {
			if kind == Tests && runsNone(program, operands) {
				kind = Build
			}
			return &Run{Kind: kind, program: program, words: append([]string{program}, operands...)}
		}
		first := slices.IndexFunc(operands, func(word string) bool {
			return word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=")
		})
		if first < 0 || !listed(launchers, program) && !strings.HasPrefix(program, "python3.") {
			break
		}
		program, operands = shell.ProgramName(operands[first]), operands[first+1:]
	}
	return nil
}

// inContainer returns the command among the operands of a container's tool, if there is one.
func inContainer(operands []string) (program string, rest []string) {
	verb := slices.IndexFunc(operands, func(word string) bool { return word == "exec" || word == "run" })
	named := false // the container
	for i := verb + 1; verb >= 0 && i < len(operands); i++ {
		switch {
		case listed(containerFlags, operands[i]):
			i++
		case strings.HasPrefix(operands[i], "-"):
		case named:
			return shell.ProgramName(operands[i]), operands[i+1:]
		default:
			named = true
		}
	}
	return "", nil
}

func kindOf(program string, operands []string) Kind {
	switch {
	case listed(testPrograms, strings.ToLower(program)), program == "node" && slices.Contains(operands, "--test"), isScript(program),
		program == "cypress" && slices.Contains(operands, "run"):
		return Tests
	case listed(compilers, program):
		return Build
	case listed(linters, program):
		return Lint
	case listed(buildTools, program):
		kind, _ := taskOf(program, operands)
		return kind
	}
	return ""
}

// isScript reports whether a program is a script such as run_tests.sh.
func isScript(program string) bool {
	return path.Ext(program) != "" && program != "py.test" && taskKind(strings.TrimSuffix(program, path.Ext(program))) == Tests
}

// taskOf returns what a build tool's operands ask for, and the index of the one that does.
func taskOf(program string, operands []string) (found Kind, at int) {
	lifecycle := "" // the tasks that take in the tests
	switch strings.TrimSuffix(program, "w") {
	case "mvn":
		lifecycle = "package verify install deploy"
	case "gradle":
		lifecycle = "build check"
	case "make":
		lifecycle = "check"
	case "zig":
		lifecycle = "test"
	}
	takesValue := func(flag string) bool {
		return listed(valueFlags+" -x --exclude-task --filter -p -pl -w", flag) && program+flag != "pnpm-r"
	}
	for i, operand := range operands {
		switch kind := taskKind(operand); {
		case strings.ContainsAny(operand, "/.=") || strings.HasPrefix(operand, "-") || i > 0 && takesValue(operands[i-1]):
		case kind == Tests, listed(lifecycle, operand[strings.LastIndex(operand, ":")+1:]):
			return Tests, i
		case lifecycle == "" && (kind != "" || listed(otherVerbs, operand) || operand == "run" && listed("go cargo dotnet deno", program)):
			return kind, i // such a tool takes one task
		case found == "":
			found, at = kind, i
		}
	}
	return found, at
}

// taskKind goes by the words of a name such as "test:unit", "run_tests" or "testDebugUnitTest".
func taskKind(name string) Kind {
	words := wordsOf(name)
	switch tests := hasAny(words, "test tests nextest e2e"); {
	case hasAny(words, "build compile assemble classes tsc typecheck types"):
		return Build
	case hasAny(words, "lint clippy vet"):
		return Lint
	case tests && !hasAny(words, "clean setup install generate make create"):
		return Tests
	case hasAny(words, "check"):
		return Build
	}
	return ""
}

func wordsOf(name string) []string {
	var spaced strings.Builder
	for i, letter := range name {
		if i > 0 && 'A' <= letter && letter <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(letter)
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return strings.ContainsRune(" :_-.", r) })
}

func runsNone(program string, operands []string) bool {
	for i, operand := range operands {
		excluded := i > 0 && listed("-x --exclude-task", operands[i-1]) && strings.HasPrefix(program, "gradle") && path.Base(strings.ReplaceAll(operand, ":", "/")) == "test"
		if excluded || listed(dryFlags, operand) || program == "go" && (operand == "-c" || strings.TrimPrefix(operand, "-run=") == "^$") {
			return true
		}
	}
	onlyLists := map[string]string{"make": "-n", "ctest": "-N --show-only", "tox": "-l -a", "nox": "-l", "cargo": "list"}
	return len(operands) > 0 && operands[0] == "list" || hasAny(operands, onlyLists[program])
}
