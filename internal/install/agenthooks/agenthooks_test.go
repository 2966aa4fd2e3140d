package agenthooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/git"
)

const binary = "/opt/ctx/ctx-hook"

func newUser(t *testing.T, settings string) source.Env {
	t.Helper()
	env := source.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}
	if err := os.MkdirAll(sessionsPath(env), 0o700); err != nil {
		t.Fatal(err)
	}
	if settings != "" {
		if err := writeFile(settingsPath(env), settings); err != nil {
			t.Fatal(err)
		}
	}
	return env
}

func newRepo(t *testing.T) *git.Repo {
	return &git.Repo{Location: git.Location{CommonDir: t.TempDir()}}
}

func settingsOf(env source.Env) string {
	data, _ := os.ReadFile(settingsPath(env))
	return string(data)
}

func install(t *testing.T, repo *git.Repo, env source.Env, binary string) string {
	t.Helper()
	changed, err := Install(repo, env, binary)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func uninstall(t *testing.T, repo *git.Repo, env source.Env) {
	t.Helper()
	if err := Uninstall(repo, env); err != nil {
		t.Fatal(err)
	}
}

func installed(t *testing.T, env source.Env) bool {
	t.Helper()
	_, lacking, err := withHooks(settingsPath(env), binary)
	if err != nil {
		t.Fatal(err)
	}
	return !lacking
}

func TestInstallIsRepeatableAndUninstallRestoresEveryByte(t *testing.T) {
	for name, settings := range map[string]string{
		"no file":       "",
		"empty object":  "{}",
		"one line":      `{"z":1,"a":{"url":"http://x/*y*/ \" // z"}}`,
		"comments":      "// mine\n{\n\t\"z\": 1, /* why } */\n\t\"a\": 2 // last\n}\n// end\n",
		"only comments": "{\n  // nothing yet\n}\n",
		"CRLF and BOM":  "\ufeff{\r\n    \"z\": 1 // last\r\n}\r\n",
		"other hooks":   "{\n  \"hooks\": {\n    \"AfterTool\": [\n      {\"hooks\": [{\"command\": \"lint\"}]} // theirs\n    ]\n  },\n  \"z\": 1\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			env, repo := newUser(t, settings), newRepo(t)
			if Check(env, binary) == nil {
				t.Fatal("no warning before Install")
			}
			if changed := install(t, repo, env, binary); changed != settingsPath(env) || Check(env, binary) != nil {
				t.Fatalf("changed %v, giving\n%s", changed, settingsOf(env))
			}
			if changed := install(t, repo, env, binary); changed != "" {
				t.Errorf("the second run changed %v", changed)
			}
			uninstall(t, repo, env)
			if got := settingsOf(env); got != settings {
				t.Errorf("left %q, want %q", got, settings)
			}
		})
	}
}

func TestInstallLeavesAloneAUserWithoutTheAgent(t *testing.T) {
	programs := t.TempDir()
	env := source.Env{Home: t.TempDir(), Getenv: func(name string) string { return map[string]string{"PATH": programs}[name] }}
	install(t, newRepo(t), env, binary)
	if made, _ := os.ReadDir(env.Home); len(made) > 0 {
		t.Errorf("made %v", made)
	}
	if err := writeFile(filepath.Join(programs, "gemini"), ""); err != nil {
		t.Fatal(err)
	}
	if install(t, newRepo(t), env, binary); !installed(t, env) {
		t.Error("passed over an agent that is on the PATH")
	}
}

func TestInstallFollowsAMovedBinary(t *testing.T) {
	env, repo := newUser(t, ""), newRepo(t)
	install(t, repo, env, "/old/ctx-hook")
	if installed(t, env) {
		t.Error("a hook for another binary counts as installed")
	}
	install(t, repo, env, binary)
	if got := settingsOf(env); strings.Contains(got, "/old/") || strings.Count(got, `"ctx"`) != len(events()) {
		t.Errorf("got\n%s", got)
	}
}

func TestHookStaysUntilTheLastRepositoryLeaves(t *testing.T) {
	env, first, second := newUser(t, ""), newRepo(t), newRepo(t)
	install(t, first, env, binary)
	install(t, second, env, binary)
	if uninstall(t, first, env); !installed(t, env) {
		t.Error("removed while a repository needs it")
	}
	uninstall(t, second, env)
	if left, _ := os.ReadDir(filepath.Dir(settingsPath(env))); len(left) > 1 { // its sessions
		t.Errorf("left %v", left)
	}
}

func TestUninstallKeepsAHookThatTheUserPutBesideOurs(t *testing.T) {
	doc := newDocument(`{"hooks":{"AfterTool":[{"hooks":[{"name":"ctx","command":"x"},{"command":"lint"}]}]}}`)
	if got, want := removeHooks(doc).text, `{"hooks":{"AfterTool":[{"hooks":[{"command":"lint"}]}]}}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestInstallRefusesSettingsThatItCannotUse(t *testing.T) {
	for settings, want := range map[string]string{
		"{\n\"a\": 1,\n}":            "line 3",
		`{"a": 1} /* open`:           "line 1",
		`[]`:                         "not a JSON object",
		`null`:                       "not a JSON object",
		`{"hooks": true}`:            `"hooks" is not an object`,
		`{"hooks":{"AfterAgent":1}}`: `"hooks.AfterAgent" is not a list`,
	} {
		env := newUser(t, settings)
		_, err := Install(newRepo(t), env, binary)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), settingsPath(env)) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
		if got := settingsOf(env); got != settings {
			t.Errorf("%s became %s", settings, got)
		}
	}
}

func TestCommandRunsAnyPathAndSucceedsWithoutIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is for PowerShell there")
	}
	path := filepath.Join(t.TempDir(), "it's $HOME")
	run := func() string {
		output, err := exec.CommandContext(t.Context(), "sh", "-c", hookCommand(runtime.GOOS, path)).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	if got := run(); got != "" {
		t.Errorf("without the binary: %q", got)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho ran $1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := run(); got != "ran agent\n" {
		t.Errorf("with the binary: %q", got)
	}
}

func FuzzSettingsStayValid(f *testing.F) {
	f.Add("{\n \"a\": 1 // b\n}")
	f.Add(`{"hooks":{"AfterTool":[{"hooks":[{"name":"ctx","command":1}]}, 2]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parseDocument(text)
		if err != nil {
			return
		}
		if doc, err = addHooks(doc, "run"); err != nil {
			return
		}
		for _, edited := range []document{doc, removeHooks(doc)} {
			if _, err := parseDocument(edited.text); err != nil {
				t.Fatalf("%q became %q: %v", text, edited.text, err)
			}
		}
	})
}
