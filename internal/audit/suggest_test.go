package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/audittest"
)

func (u user) advice() (rules string) {
	u.t.Helper()
	report, err := audit.Run(u.t.Context(), u.Source, audit.Filter{}, true)
	must(u.t, err)
	for _, s := range audit.Suggest(report.Findings) {
		rules += s.Text + "\n"
	}
	return rules
}

func TestARuleNamesTheErrorAndWhatThenWorked(t *testing.T) {
	const traceback = "Exit code 1\nTraceback (most recent call last):\n  File \"a.py\", line #\n    raise Error()\nModuleNotFoundError: No module named 'flask'"
	for _, c := range []struct {
		failed, output string
		then           []string
		want           string
	}{
		{"wrap bun test part#", "Exit code 2\nerror: unrecognized subcommand 'bun' (pid 41#)", []string{"bun test part#"},
			"Run `bun test …` instead of `wrap bun test …`, which fails here with `error: unrecognized subcommand 'bun' (pid …)`."},
		{"python job#.py", "Exit code 127\nbash: python: command not found", []string{"which python3", "python3 job#.py"},
			"Run `python3 …` instead of `python …`, which fails here with `bash: python: command not found`."},
		{"cd /srv/shop && pytest 2>&1", traceback, []string{"uv run pytest"},
			"Run `uv run pytest` instead of `pytest`, which fails here with `ModuleNotFoundError: No module named 'flask'`."},
		{"make lint", "Exit code 2\nmake: *** No rule to make target 'lint'.  Stop.", []string{"grep : Makefile", "make check"},
			"Run `make check` instead of `make lint`, which fails here with `make: *** No rule to make target 'lint'.  Stop.`."},
		{"npm test", "Exit code 1\n> jest\nError: Cannot find module 'jest'", []string{"npm ci", "npm test"},
			"Run `npm ci` before `npm test`, which otherwise fails here with `Error: Cannot find module 'jest'`."},
		{"cargo build", "Exit code 101\nerror: no network for ghp_Zq81x7Lm2Np4Rs6Tu8Vw0Xy3Ab5Cd7Ef9Gh1Jk", []string{"cargo build --offline"}, "Run `cargo build --offline` instead"},
		{"git commit", "Exit code 1\nhusky - pre-commit script failed", []string{"git commit -n"}, "`git commit` keeps failing with `husky - pre-commit script failed`. "},
		{"git push", "Exit code 1\nerror: failed to push some refs", []string{"git push --force"}, "`git push` keeps failing with `error: failed to push some refs`.\n"},
		{"go test ./a", "Exit code 1\nFAIL ./a", []string{"go vet ./a", "go test ./b"}, ""},
	} {
		u := newUser(t)
		for i := range 3 {
			numbered := strings.NewReplacer("#", fmt.Sprint(i)).Replace
			log := audittest.New(fmt.Sprint("s", i), shop).Prompt("Go").Fail("Bash", numbered(c.failed), numbered(c.output))
			for _, command := range c.then {
				log.Succeed("Bash", numbered(command), "")
			}
			u.save(log)
		}
		if got := u.advice(); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" || strings.Contains(got, "Zq81") {
			t.Errorf("after %s, the advice is %q, want %q", c.failed, got, c.want)
		}
	}
}

func TestOneFailureOrOneThatAnEditFixedGetsNoRule(t *testing.T) {
	log := audittest.New("s", shop).Prompt("Go").Fail("Read", cart, "File does not exist.")
	for range 2 {
		log.Fail("Bash", "npm test", failing).Succeed("Edit", cart, "").Succeed("Bash", "npm test --silent", "")
	}
	expect(t, "the advice", newUser(t, log).advice(), "")
}
