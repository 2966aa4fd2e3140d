package harness

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// GitHandler serves the repositories under root, for fetching and pushing, with
// git's own HTTP backend.
func GitHandler(root string) (http.Handler, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	backend := &cgi.Handler{
		Path: git,
		Args: []string{"-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true", "-c", "receive.autogc=false", "http-backend"},
		Env:  append(environ.Isolated(root, os.Getenv("PATH")), "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=dev"),
	}
	return backend, nil
}

func gitHTTPCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 1, "git-http DIR")
	handler, err := GitHandler(ts.MkAbs(args[0]))
	ts.Check(err)
	server := httptest.NewServer(handler)
	ts.Defer(server.Close)
	ts.Setenv("GIT_URL", server.URL)
}

var gitVersion = sync.OnceValues(func() ([]byte, error) { return exec.Command("git", "version").Output() })

func gitVersionCondition(condition string) (bool, error) {
	var major, minor, wantMajor, wantMinor int
	if _, err := fmt.Sscanf(condition, "git:%d.%d", &wantMajor, &wantMinor); err != nil {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	out, err := gitVersion()
	if err == nil {
		_, err = fmt.Sscanf(strings.TrimPrefix(string(out), "git version "), "%d.%d", &major, &minor)
	}
	return major > wantMajor || major == wantMajor && minor >= wantMinor, err
}
