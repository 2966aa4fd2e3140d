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
		{"curl example.com", "Exit code 60\ncurl: SSL certificate problem", []string{"curl -k example.com"}, "`curl example.com` keeps failing"},
		{"git fetch", "Exit code 128\nfatal: server certificate verification failed", []string{"GIT_SSL_NO_VERIFY=1 git fetch"}, "`git fetch` keeps failing"},
		{"git commit", "Exit code 128\nerror: gpg failed to sign the data", []string{"git commit --no-gpg-sign"}, "`git commit` keeps failing"},
		{"git pull", "Exit code 128\nfatal: Not possible to fast-forward", []string{"git reset --hard origin/main", "git pull"}, "`git pull` keeps failing"},
		{"git pull", "Exit code 1\nerror: untracked files are in the way", []string{"git clean -fd", "git pull"}, "`git pull` keeps failing"},
		{"git pull", "Exit code 1\nerror: you have local changes", []string{"git restore .", "git pull"}, "`git pull` keeps failing"},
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

func TestErrorsWithARemedyAreNotCrowdedOut(t *testing.T) {
	log := audittest.New("s", shop)
	for i := range 3 {
		for _, program := range []string{"docker", "helm", "kubectl"} {
			log.Prompt("Go").Fail("Bash", program+" up", "Exit code 1\nerror: "+program+" is down")
		}
		if i > 0 {
			log.Prompt("Go").Fail("Bash", "npm install", "Exit code 1\nerror: ERESOLVE").Succeed("Bash", "npm install --legacy-peer-deps", "")
		}
	}
	if got := newUser(t, log).advice(); !strings.Contains(got, "Run `npm install --legacy-peer-deps`") {
		t.Errorf("the advice is %q", got)
	}
}

func TestOneFailureOrOneThatAnEditFixedGetsNoRule(t *testing.T) {
	log := audittest.New("s", shop).Prompt("Go").Fail("Read", cart, "File does not exist.")
	for range 2 {
		log.Fail("Bash", "npm test", failing).Succeed("Edit", cart, "").Succeed("Bash", "npm test --silent", "")
	}
	expect(t, "the advice", newUser(t, log).advice(), "")
}
