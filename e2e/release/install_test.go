//go:build integration

package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// TestInstalledCtxDoesItsMainJob builds what is committed, from a clone. It
// needs Linux, with goreleaser, dpkg-deb and man.
func TestInstalledCtxDoesItsMainJob(t *testing.T) {
	clone := filepath.Join(t.TempDir(), "ctx")
	run(t, ".", "git", "clone", "--quiet", "--depth=1", "file://"+harness.Root(t), clone)
	commit := "COMMIT=" + run(t, clone, "git", "rev-parse", "HEAD")
	dist := release(t, clone)
	run(t, dist, "sha256sum", "--check", "--strict", "checksums.txt")

	t.Run("archive", func(t *testing.T) {
		dir := t.TempDir()
		run(t, dir, "tar", "-xzf", only(t, dist, "*.tar.gz"))
		try(t, dir, commit, "MANPATH="+dir+"/man", "COMPLETION="+dir+"/completions/ctx.bash", "LICENSES="+dir+"/THIRD-PARTY-LICENSES")
	})
	t.Run("deb", func(t *testing.T) {
		dir := t.TempDir()
		run(t, dir, "dpkg-deb", "--extract", only(t, dist, "*.deb"), ".")
		share := dir + "/usr/share"
		try(t, dir+"/usr/bin", commit, "MANPATH="+share+"/man",
			"COMPLETION="+share+"/bash-completion/completions/git-ctx", "LICENSES="+share+"/doc/ctx/THIRD-PARTY-LICENSES")
	})
	t.Run("source", func(t *testing.T) {
		dir := t.TempDir()
		run(t, clone, "env", "GOBIN="+dir, "CGO_ENABLED=0", "go", "install", "-trimpath", "./cmd/ctx", "./cmd/ctx-hook")
		if err := os.RemoveAll(clone); err != nil {
			t.Fatal(err)
		}
		try(t, dir, commit)
	})
}

// release runs GoReleaser for this platform alone, and returns its output folder.
func release(t *testing.T, clone string) string {
	text, err := os.ReadFile(filepath.Join(clone, ".goreleaser.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	narrow := strings.NewReplacer("[linux, darwin, windows]", "["+runtime.GOOS+"]", "[amd64, arm64]", "["+runtime.GOARCH+"]")
	testrepo.WriteFile(t, dir+"/config.yaml", narrow.Replace(string(text))+"dist: "+dir+"/dist\n")
	run(t, clone, "goreleaser", "release", "--snapshot", "--config", dir+"/config.yaml")
	return dir + "/dist"
}

// try runs the scripts with the ctx in bin, and no other.
func try(t *testing.T, bin string, variables ...string) {
	params := harness.ParamsWith(bin+string(filepath.ListSeparator)+os.Getenv("PATH"), "testdata/installed", nil)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, variables...)
		return setup(env)
	}
	params.Condition = func(string) (bool, error) { return environ.Get(variables, "MANPATH") != "", nil } // [packaged]
	testscript.Run(t, params)
}

func only(t *testing.T, dir, pattern string) string {
	matches, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(matches) != 1 {
		t.Fatalf("%s matches %q", pattern, matches)
	}
	return matches[0]
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output))
}
