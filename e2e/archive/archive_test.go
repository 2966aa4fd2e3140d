// Package archive_test runs ctx archive, and the commands that read the archive.
package archive_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) {
	params := harness.Params(t, "testdata", map[string]harness.Command{"unpack": unpack, "expand": expand})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, "data"))
		env.Setenv("ARCHIVE", filepath.Join(env.WorkDir, "data", "ctx", "archive"))
		return setup(env)
	}
	testscript.Run(t, params)
}

// unpack prints every file in the archive, decompressed, and fails
// if another user could read one.
func unpack(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("ARCHIVE"), func(path string, entry fs.DirEntry, err error) error {
		ts.Check(err)
		info, err := entry.Info()
		ts.Check(err)
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			ts.Fatalf("%s has the mode %v", path, info.Mode())
		}
		if entry.IsDir() {
			return nil
		}
		file, err := agent.OpenFile(path)
		ts.Check(err)
		defer file.Close()
		_, err = io.Copy(ts.Stdout(), io.MultiReader(file, strings.NewReader("\n")))
		return err
	}))
}

// expand FILE... fills in the variables in files.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		text := os.Expand(ts.ReadFile(file), func(name string) string { return filepath.ToSlash(ts.Getenv(name)) })
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}
