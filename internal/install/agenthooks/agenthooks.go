// Package agenthooks adds ctx to agents' own settings: a hook for Gemini CLI, which
// keeps git's hooks from running, and for recall an MCP server and a hook before edits.
//
// A hook goes in the user's settings, so one hook serves every repository. A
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
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install/users"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// newSettings is what a settings file starts as if ctx has to create it.
const newSettings = "{\n}\n"

// Install makes the agent run hookBinary, and returns the settings file if it
// changed that. It changes nothing if it cannot parse the file, and passes over
// an agent that this user does not have.
func Install(repo *git.Repo, env source.Env, hookBinary string) (changed string, err error) {
	if !hasGemini(env) {
		return "", nil
	}
	path := settingsPath(env)
	wanted, lacking, err := withHooks(path, hookBinary)
	if err != nil {
		return "", err
	}
	if lacking {
		if err := writeFile(path, wanted.text); err != nil {
			return "", err
		}
		changed = path
	}
	return changed, users.Join(filepath.Dir(path), repo.CommonDir)
}

// Uninstall removes the hooks unless another repository still needs them.
func Uninstall(repo *git.Repo, env source.Env) error {
	path := settingsPath(env)
	if !users.Listed(filepath.Dir(path)) {
		return nil
	}
	return users.Leave(filepath.Dir(path), repo.CommonDir, func() error {
		before, err := readSettings(path)
		if err != nil {
			return err
		}
		if after := removeHooks(before); after.text != before.text {
			return writeSettings(path, after)
		}
		return nil
	})
}

// Check returns a warning if the user has sessions of the agent, and it does not run hookBinary.
func Check(env source.Env, hookBinary string) error {
	if !disk.Exists(sessionsPath(env)) {
		return nil
	}
	if _, lacking, err := withHooks(settingsPath(env), hookBinary); err != nil || !lacking {
		return err
	}
	return hint.Wrap(errors.New("the Gemini CLI runs no git hooks, so its commits are recorded only at the next ctx command or push"), "ctx init --agent-hooks")
}

// withHooks returns the settings as they should be, and whether the file differs.
func withHooks(path, hookBinary string) (wanted document, lacking bool, err error) {
	current, err := readSettings(path)
	if err != nil {
		return wanted, false, err
	}
	if wanted, err = addHooks(current, hookCommand(runtime.GOOS, hookBinary)); err != nil {
		return wanted, false, unusable(path, err)
	}
	return wanted, wanted.text != current.text, nil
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
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && (doc.text == newSettings || doc.text == "") {
		return os.Remove(path)
	}
	return writeFile(path, doc.text)
}

func unusable(path string, cause error) error {
	return hint.Wrap(fmt.Errorf("cannot use the settings in %s: %w", path, cause), "correct the file and run the command again")
}

// writeFile replaces a file in one step. It keeps the file's mode, and writes
// through a symbolic link, as dotfile managers make.
func writeFile(path, text string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Readlink(path); err == nil {
		return os.WriteFile(path, []byte(text), disk.Private) // the link's target is not there yet
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text), disk.ModeOr(path, disk.Private))
}
