// Package share_test runs ctx's binaries through sharing, forgetting and pruning.
package share_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) {
	harness.RunScripts(t, "testdata", map[string]harness.Command{
		"team": team, "work": work, "holds": holds, "bad-server": badServer,
	})
}

func run(ts *testscript.TestScript, program string, args ...string) {
	ts.Check(ts.Exec(program, args...))
}

// team makes $WORK/origin.git and the clone $WORK/ann, goes there, and runs ctx
// init with the arguments.
func team(ts *testscript.TestScript, _ bool, args []string) {
	origin := ts.MkAbs("origin.git")
	run(ts, "git", "init", "--quiet", "--bare", origin)
	harness.Commands()["repo"](ts, false, []string{"ann"})
	run(ts, "git", "remote", "add", "origin", origin)
	run(ts, "git", "push", "--quiet", "--set-upstream", "origin", "main")
	run(ts, "ctx", append([]string{"init"}, args...)...)
}

// work has a session write a file, given "SESSION FILE PROMPT", and commits it.
func work(ts *testscript.TestScript, _ bool, args []string) {
	session, file, prompt := args[0], args[1], args[2]
	for _, step := range [][]string{
		{"prompt", prompt}, {"think", "Pondering " + file}, {"write", file, "the first line of " + file + `\nits second line\n`}, {"say", "Wrote " + file},
	} {
		harness.Commands()["agent"](ts, false, append([]string{"-s", session}, step...))
	}
	run(ts, "git", "add", file)
	run(ts, "git", "commit", "--quiet", "--message", "Add "+file)
}

// holds checks "DIR TEXT" against every object of a repository, reachable or not.
func holds(ts *testscript.TestScript, negated bool, args []string) {
	run(ts, "git", "-C", args[0], "cat-file", "--batch-all-objects", "--batch")
	if strings.Contains(ts.ReadFile("stdout"), args[1]) == negated {
		ts.Fatalf("an object of %s has %q: %v", args[0], args[1], negated)
	}
}

// badServer serves $BAD_URL on loopback: /silent never answers, and all else wants a password.
func badServer(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/silent") {
			<-r.Context().Done()
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="notes"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	ts.Defer(server.Close)
	ts.Setenv("BAD_URL", server.URL)
}
