package agenthooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/git"
)

const codexFile, opencodeFile, cursorFile = ".codex/config.toml", ".config/opencode/opencode.jsonc", ".cursor/mcp.json"

// A recallUser has one file of settings.
type recallUser struct {
	*testing.T
	env           source.Env
	repo          *git.Repo
	path, program string
}

func newRecallUser(t *testing.T, name, text string) recallUser {
	env, repo := source.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}, newRepo(t)
	repo.Env = []string{"HOME=" + env.Home, "XDG_STATE_HOME=" + filepath.Join(env.Home, "state")}
	u := recallUser{t, env, repo, filepath.Join(env.Home, name), filepath.Join(env.Home, "ctx")}
	u.must(writeFile(u.path, text))
	return u
}

func (u recallUser) must(err error) {
	if u.Helper(); err != nil {
		u.Fatal(err)
	}
}

func (u recallUser) text() string {
	data, _ := os.ReadFile(u.path)
	return string(data)
}

func (u recallUser) install() error {
	_, err := InstallRecall(u.repo, u.env, u.program)
	return err
}

func (u recallUser) uninstallLeaves(want string) {
	u.Helper()
	if u.must(UninstallRecall(u.repo, u.env)); u.text() != want {
		u.Errorf("uninstall left %q, want %q", u.text(), want)
	}
}

func TestRecallAddsItsServerOnlyWhereThereIsNoneAndRestoresEveryByte(t *testing.T) {
	for _, c := range []struct {
		name, text string
		added      bool
	}{
		{codexFile, "[mcp_servers.ctx7]\ncommand = \"a\"\n", true},
		{codexFile, "\ufeff# [mcp_servers.ctx]\r\n", true},
		{codexFile, "[profiles.a]\nmcp_servers = 1", true},
		{codexFile, "[mcp_servers.\"ctx\"]\ncommand = \"ctx\"\n", false},
		{codexFile, "[mcp_servers]\nctx = { command = \"ctx\" }\n", false},
		{codexFile, "[mcp_servers.ctx]\ncommand = \"/opt/another\"\nargs = [\"mcp\"]\n", false},
		{codexFile, "[mcp_servers.ctx]\ncommand = \"/opt/ctx\"\nargs = [\"mcp\"]\nenabled = false\n", false},
		{cursorFile, `{"mcpServers":{"ctx":{"command":"/opt/another","args":["mcp"]}}}`, false},
		{opencodeFile, "{\n  \"theme\": \",}\", // mine\n}\n", true},
		{opencodeFile, `{"mcp":{"a":{"command":["a",],},/* b */},}`, true},
	} {
		u := newRecallUser(t, c.name, c.text)
		u.must(u.install())
		u.must(u.install())
		if added := u.text() != c.text; added != c.added || added && strings.Count(u.text(), quoted(u.program)) != 1 {
			t.Errorf("%q became %q", c.text, u.text())
		}
		u.uninstallLeaves(c.text)
	}
}

func TestRecallRefusesTOMLThatItWouldLeaveInvalid(t *testing.T) {
	for _, text := range []string{"model = \"x\n", "mcp_servers = { a = { command = \"a\" } }\n"} {
		if u := newRecallUser(t, codexFile, text); u.install() == nil || u.text() != text {
			t.Errorf("%q was not refused, and is now %q", text, u.text())
		}
	}
}

func TestRecallIsRemovedFromAFileThatAnEditorSavedAgain(t *testing.T) {
	u := newRecallUser(t, codexFile, "a = 1\n")
	u.must(u.install())
	u.must(writeFile(u.path, strings.ReplaceAll(u.text(), "\n", "\r\n")))
	u.uninstallLeaves("a = 1\r\n")

	u = newRecallUser(t, opencodeFile, `{"a":1}`)
	u.must(u.install())
	u.must(writeFile(u.path, strings.Replace(u.text(), "}}}", "},},}", 1)))
	u.uninstallLeaves(`{"a":1,}`)
}

func TestRecallWritesThroughLinksAndUndoesAPartialInstall(t *testing.T) {
	u := newRecallUser(t, codexFile, "")
	u.must(os.Remove(u.path))
	if os.Symlink("../not-yet.toml", u.path) != nil {
		t.Skip("this user cannot make links")
	}
	unwritable := filepath.Join(u.env.Home, cursorFile)
	u.must(os.Mkdir(filepath.Dir(unwritable), 0o700))
	u.must(os.Symlink("../no/folder.json", unwritable))
	if err := u.install(); err == nil || !strings.Contains(u.text(), "mcp_servers.ctx") {
		t.Errorf("got the error %v, and the settings %q", err, u.text())
	}
	u.uninstallLeaves("")
	_, err := os.Readlink(u.path)
	u.must(err)
}
