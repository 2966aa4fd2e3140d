//go:build integration

package action_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ci-agent": ciAgent}) }

// ciAgent is the agent that the documented recipe runs.
func ciAgent() {
	dir, _ := os.Getwd()
	session := agentsim.New(os.Getenv("HOME"), dir, "in-ci")
	session.Prompt("Write a health check for the service")
	session.Write("health.py", "def healthy():\n    return database.answers()\n")
	output, code := session.Shell("git switch -c from-ci && git add health.py && "+
		"git -c user.name=Agent -c user.email=agent@example.com commit -m Health && git push origin from-ci", os.Environ())
	session.Say("The health check is written and pushed.")
	fmt.Print(output)
	os.Exit(code)
}

func TestWorkflowsUnderAct(t *testing.T) {
	root := copySource(t)
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	goEnv := []string{"GOCACHE=" + build, "GOMODCACHE=" + modules, "GOPROXY=off"}
	testscript.Run(t, params(t, "testdata/act", map[string]harness.Command{
		"act":                  func(ts *testscript.TestScript, _ bool, args []string) { act(ts, root, goEnv, args) },
		"documented-workflows": func(ts *testscript.TestScript, _ bool, args []string) { writeDocumented(ts, root, args[0]) },
		"own-workflows": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join(root, ".github", "workflows"))))
		},
	}))
}

// copySource returns the checkout without what was installed or built in it,
// which act would copy at every run.
func copySource(t *testing.T) string {
	source, target := os.DirFS(harness.Root(t)), t.TempDir()
	err := fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "bin", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(target, path), 0o755)
		case entry.Name() == ".git" || !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(source, path)
		return errors.Join(err, os.WriteFile(filepath.Join(target, path), content, 0o755))
	})
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// writeDocumented writes each whole workflow in the docs to a file named after it.
func writeDocumented(ts *testscript.TestScript, root, location string) {
	docs := strings.ReplaceAll(ts.ReadFile(filepath.Join(root, "docs", "reference", "ci.md")), "OWNER/REPO@REF", location)
	for _, block := range regexp.MustCompile("(?s)```yaml\n(name: ([^\n]+).*?)```").FindAllStringSubmatch(docs, -1) {
		name := strings.ReplaceAll(block[2], " ", "-") + ".yml"
		ts.Check(os.WriteFile(ts.MkAbs(".github/workflows/"+name), []byte(block[1]), 0o644))
	}
}

// act runs a workflow on this machine, offline, in a home that it then deletes:
//
//	act WORKFLOW TOKEN EVENT [SUBJECT]
func act(ts *testscript.TestScript, root string, goEnv, args []string) {
	home, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	defer os.RemoveAll(home)
	server, standIns := serverOf(ts), filepath.Join(root, "e2e", "action", "testdata", "act", "stand-ins")
	run := exec.Command("act", args[2], "--workflows", ".github/workflows/"+args[0], "--secret", "GITHUB_TOKEN="+args[1],
		"--eventpath", writeEvent(ts, home, args[2], strings.Join(args[3:], "")),
		"--platform", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-",
		"--env", "GITHUB_API_URL="+server.APIURL, "--env", "GITHUB_SERVER_URL="+server.URL, "--env", "GITHUB_REPOSITORY="+fakehub.Repository,
		"--local-repository", "acme/ctx@v1="+root)
	for _, nested := range regexp.MustCompile(`uses: actions/([\w-]+)\S*@(\w+)`).FindAllStringSubmatch(ts.ReadFile(filepath.Join(root, "action.yml")), -1) {
		run.Args = append(run.Args, "--local-repository", "actions/"+nested[1]+"@"+nested[2]+"="+filepath.Join(standIns, nested[1]))
	}
	run.Dir = ts.MkAbs(".")
	// This PATH lacks the binaries that scripts have.
	run.Env = append(environ.Isolated(home, os.Getenv("PATH")), "ACT_DISABLE_VERSION_CHECK=1", "STAND_IN_CACHE="+workPath(ts, "cache"))
	run.Env = append(run.Env, goEnv...)
	run.Stdout, run.Stderr = ts.Stdout(), ts.Stderr()
	ts.Check(run.Run())
}
