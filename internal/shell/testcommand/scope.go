package testcommand

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell"
)

// A Scope is which tests a run takes in, as far as its words tell.
type Scope struct {
	family  string   // the language; empty for a tool such as make, which serves any
	suite   string   // as in "test:e2e"; empty for the usual tests
	dir     string   // where it ran
	targets []string // files and folders; one that ends in "/." is without those below it
	filters []string // "flag=value", each of which leaves tests out
}

const (
	// valueFlags take a value that chooses no tests.
	valueFlags = "-c --config --cov -o --reporter -coverprofile -coverpkg --junitxml --rootdir --env-file --preload --import --require -r --settings " +
		"--configuration --manifest-path -C --cwd --prefix --dir -tags"
	// These leave tests out: by a value, or by themselves.
	filterFlags = "-run -skip -k -m -t -g --grep --grep-invert --filter --tests --testNamePattern --test-name-pattern --testPathPattern --deselect --ignore " +
		"--project --test --package --bin --shard --group --testsuite --workspace -pl -Dtest -R -E"
	narrowFlags = "-short --lf --last-failed --lib --doc --changed --onlyChanged --only-failures"
	// After these a plain word is a test's name, and no value.
	switches = "-- -v -vv -q -x -s --release --verbose --run"
	// wholeSuites are words in a task's name that narrow nothing.
	wholeSuites = "test tests nextest run all ci cov coverage race verbose full once build check package verify install deploy sh"
)

var families = []string{
	"go gotestsum ginkgo", "cargo", "npm pnpm yarn bun deno node jest vitest mocha ava playwright turbo nx ng cypress",
	"pytest py.test unittest tox nox manage.py hatch", "mvn mvnw gradle gradlew sbt", "phpunit pest paratest artisan composer", "rspec rake rails", "dotnet",
}

func scopeOf(run *Run, p *shell.Program, dir string) Scope {
	s := Scope{dir: path.Clean(dir)}
	if i := slices.IndexFunc(families, func(list string) bool { return listed(list, run.program) }); i >= 0 {
		s.family = families[i]
	}
	operands, task := run.words[1:], -1
	var suite, names []string
	if listed(buildTools, run.program) {
		_, task = taskOf(run.program, operands)
		suite = wordsOf(operands[task])
	} else if isScript(run.program) {
		suite = wordsOf(run.program)
	}
	if run.program == "playwright" || run.program == "cypress" {
		suite = []string{"e2e"}
	}
	for i := 0; i < len(operands); i++ {
		flag, value, joined := strings.Cut(operands[i], "=")
		filters := listed(filterFlags, flag) || flag == "-p" && run.program == "cargo"
		if !joined && i+1 < len(operands) && (filters || listed(valueFlags, flag)) && !strings.HasPrefix(operands[i+1], "-") && run.program+flag != "node--test" {
			i, value = i+1, operands[i+1]
		}
		switch {
		case flag == "-tags":
			suite = append(suite, wordsOf(value)...)
		case listed("-C --cwd --prefix --dir", flag):
			s.dir = resolve(s.dir, value)
		case filters && value != "" || listed(narrowFlags, flag):
			s.filters = append(s.filters, flag+"="+value)
		case joined && listed("make just task", run.program) && !strings.HasPrefix(flag, "-"): // as in "make test PKG=./cart"
			s.filters = append(s.filters, operands[i])
		case i <= task || joined || strings.HasPrefix(flag, "-") || listed("run discover", flag):
		case strings.ContainsAny(flag, `/\.$`) && strings.Trim(flag, "0123456789.ms") != "" || i == 0 || listed(switches, operands[i-1]) || !strings.HasPrefix(operands[i-1], "-"):
			names = append(names, flag)
		}
	}
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		s.targets = append(s.targets, targetOf(s.dir, name, run.program == "go"))
	}
	if isScript(run.program) && path.Ext(run.program) != ".sh" { // one file of tests
		suite, s.targets = nil, []string{resolve(s.dir, p.Path)}
		if i := slices.IndexFunc(p.Args, func(word string) bool { return shell.ProgramName(word) == run.program }); i >= 0 {
			s.targets = []string{resolve(s.dir, p.Args[i])}
		}
	}
	s.suite = strings.Join(slices.DeleteFunc(suite, func(word string) bool { return listed(wholeSuites, word) }), " ")
	return s
}

func targetOf(dir, name string, isPackage bool) string {
	name, below := strings.CutSuffix(name, "...")
	target := resolve(dir, name)
	switch {
	case isPackage && !below:
		return target + "/."
	case !isPackage && listed("test tests spec __tests__", path.Base(target)):
		return path.Dir(target) // all of that folder's tests are there
	}
	return target
}

// Without returns what is left of a scope once another has passed, and whether that is anything.
func (s Scope) Without(passed Scope) (Scope, bool) {
	if s.family != "" && passed.family != "" && s.family != passed.family || !passed.takesSuiteOf(s) ||
		slices.ContainsFunc(passed.filters, func(filter string) bool { return !s.isWithin(filter) }) {
		return s, true
	}
	s.targets = slices.DeleteFunc(slices.Clone(s.targets), func(target string) bool {
		return slices.ContainsFunc(passed.targets, func(wider string) bool { return holds(wider, target) })
	})
	return s, len(s.targets) > 0
}

// takesSuiteOf guesses a little: tests that were picked by hand are unit tests, or
// those of the suite that their path names.
func (s Scope) takesSuiteOf(other Scope) bool {
	picked := len(other.filters) > 0 || !slices.Equal(other.targets, []string{other.dir})
	return s.suite == other.suite || s.suite == "" && other.suite == "unit" ||
		other.suite == "" && picked && (s.suite == "unit" || strings.Contains(strings.Join(other.targets, " "), s.suite))
}

// isWithin reports whether a filter lets through all that the scope's own filters do.
func (s Scope) isWithin(filter string) bool {
	flag, wider, _ := strings.Cut(filter, "=")
	return slices.ContainsFunc(s.filters, func(own string) bool {
		patterns, same := strings.CutPrefix(own, flag+"=")
		if own == filter || !same || !listed("-run -t -g --grep --filter --tests --testNamePattern --test-name-pattern", flag) {
			return own == filter
		}
		return !slices.ContainsFunc(strings.Split(patterns, "|"), func(pattern string) bool {
			return !slices.ContainsFunc(strings.Split(wider, "|"), func(part string) bool { return strings.Contains(pattern, part) })
		})
	})
}

func holds(wider, target string) bool {
	rest, below := strings.CutPrefix(target, wider)
	return wider == "." || below && (rest == "" || rest[0] == '/' || rest[0] == ':')
}
