// Package agenthooks adds ctx to the hooks of agents that keep git's hooks from
// running. Gemini CLI is the only one that does.
//
// The hook goes in the user's settings, so one hook serves every repository. A
// list beside the settings names the repositories that asked for it, and the
// hook is removed with the last of them.
package agenthooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/disk"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
)

// newSettings is what a settings file starts as if ctx has to create it.
const newSettings = "{\n}\n"

// A Status describes the hook of one agent.
type Status struct {
	Agent     string // the name that people know the agent by
	Path      string // its settings file
	Used      bool   // the agent has kept sessions for this user
	Installed bool   // the hook is there, and runs the given binary
}

// Install makes the agents run hookBinary, and returns the settings files that
// it changed. It changes nothing if it cannot parse one, and passes over an
// agent that this user does not have.
func Install(repo *git.Repo, env source.Env, hookBinary string) (changed []string, err error) {
	path := settingsPath(env)
	if !hasGemini(env) {
		return nil, nil
	}
	before, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	after, err := addHooks(before, hookCommand(runtime.GOOS, hookBinary))
	if err != nil {
		return nil, unusable(path, err)
	}
	others, err := otherRepositories(path, repo)
	if err != nil {
		return nil, err
	}
	if after.text != before.text {
		if err := writeFile(path, after.text); err != nil {
			return nil, err
		}
		changed = []string{path}
	}
	return changed, writeRepositories(path, append(others, repo.CommonDir))
}

// Uninstall removes the hooks unless another repository still needs them, and
// returns the settings files that it changed.
func Uninstall(repo *git.Repo, env source.Env) (changed []string, err error) {
	path := settingsPath(env)
	if _, err := os.Stat(repositoriesPath(path)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	others, err := otherRepositories(path, repo)
	if err != nil {
		return nil, err
	}
	if len(others) > 0 {
		return nil, writeRepositories(path, others)
	}
	before, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	if after := removeHooks(before); after.text != before.text {
		if err := writeSettings(path, after); err != nil {
			return nil, err
		}
		changed = []string{path}
	}
	return changed, os.Remove(repositoriesPath(path))
}

// Check reports on every agent that needs a hook of its own.
func Check(env source.Env, hookBinary string) ([]Status, error) {
	path := settingsPath(env)
	doc, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	wanted, err := addHooks(doc, hookCommand(runtime.GOOS, hookBinary))
	if err != nil {
		return nil, unusable(path, err)
	}
	return []Status{{Agent: "Gemini CLI", Path: path, Used: disk.Exists(sessionsPath(env)), Installed: wanted.text == doc.text}}, nil
}

func readSettings(path string) (document, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return document{}, err
	}
	if strings.Trim(string(data), whiteSpace) == "" {
		return newDocument(newSettings), nil
	}
	doc, err := parseDocument(string(data))
	if err != nil {
		return document{}, unusable(path, err)
	}
	return doc, nil
}

func writeSettings(path string, doc document) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && doc.text == newSettings {
		return os.Remove(path)
	}
	return writeFile(path, doc.text)
}

func unusable(path string, cause error) error {
	return hint.Wrap(fmt.Errorf("cannot use the settings in %s: %w", path, cause), "correct the file and run the command again")
}

func repositoriesPath(settings string) string {
	return filepath.Join(filepath.Dir(settings), "ctx-repositories")
}

// otherRepositories lists those that use the hook and still exist, repo aside.
func otherRepositories(settings string, repo *git.Repo) ([]string, error) {
	data, err := os.ReadFile(repositoriesPath(settings))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(dir string) bool {
		_, err := os.Stat(dir)
		return dir == repo.CommonDir || errors.Is(err, fs.ErrNotExist)
	}), nil
}

func writeRepositories(settings string, dirs []string) error {
	slices.Sort(dirs)
	return writeFile(repositoriesPath(settings), strings.Join(dirs, "\n")+"\n")
}

// writeFile replaces a file in one step. It keeps the file's mode, and writes
// through a symbolic link, as dotfile managers make.
func writeFile(path, text string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text), disk.ModeOr(path, disk.Private))
}
