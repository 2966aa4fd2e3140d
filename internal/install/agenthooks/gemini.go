package agenthooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// hookName marks the entries that are ours.
const hookName = "ctx"

// An event is a moment at which Gemini CLI runs hooks.
type event struct{ name, matcher string }

// events lists when a commit can need its note: after the command that made
// it, and after the turn, when the closing message is in the log.
func events() []event {
	return []event{{"AfterTool", "run_shell_command"}, {"AfterAgent", "*"}}
}

func (e event) path() string { return "hooks." + e.name }

// settingsPath returns the user's settings file. The project's own is often
// committed, and is no place for a path on this machine.
func settingsPath(env source.Env) string {
	return filepath.Join(cmp.Or(env.Getenv("GEMINI_CLI_HOME"), env.Home), ".gemini", "settings.json")
}

func sessionsPath(env source.Env) string {
	return filepath.Join(filepath.Dir(settingsPath(env)), "tmp")
}

// hasGemini does not go by the folder alone, which other programs use too.
func hasGemini(env source.Env) bool {
	return disk.Exists(settingsPath(env)) || disk.Exists(sessionsPath(env)) ||
		slices.ContainsFunc(filepath.SplitList(env.Getenv("PATH")), func(dir string) bool { return disk.Exists(filepath.Join(dir, "gemini")) })
}

// hookCommand returns a command for bash, or for PowerShell on Windows. It does
// nothing once the binary is gone, because Gemini CLI takes the exit code of a
// missing program as an order to block the tool.
func hookCommand(goos, binary string) string {
	if goos == "windows" {
		return fmt.Sprintf("if (Test-Path -LiteralPath '%[1]s') { & '%[1]s' agent }", strings.ReplaceAll(binary, "'", "''"))
	}
	return fmt.Sprintf("[ ! -x %[1]s ] || %[1]s agent", wording.ShellWord(binary))
}

// findHook returns the paths of our hook for an event and of the group that
// holds it, or empty strings.
func findHook(doc document, e event) (group, hook string) {
	for i, candidate := range doc.get(e.path()).Array() {
		for j, entry := range candidate.Get("hooks").Array() {
			group = fmt.Sprintf("%s.%d", e.path(), i)
			hook = fmt.Sprintf("%s.hooks.%d", group, j)
			if entry.Get("name").Str == hookName && doc.get(hook+".command").Exists() {
				return group, hook
			}
		}
	}
	return "", ""
}

func addHooks(doc document, command string) (document, error) {
	if hooks := doc.get("hooks"); hooks.Exists() && !hooks.IsObject() {
		return doc, errors.New(`"hooks" is not an object`)
	}
	quoted, err := json.Marshal(command)
	if err != nil {
		return doc, err
	}
	for _, e := range events() {
		group := fmt.Sprintf(`{"matcher":%q,"hooks":[{"name":%q,"type":"command","command":%s}]}`, e.matcher, hookName, quoted)
		switch _, hook := findHook(doc, e); {
		case hook != "":
			if current := doc.get(hook + ".command"); current.Str != command {
				doc = doc.replace(current, string(quoted))
			}
		case !doc.get("hooks").Exists():
			doc = doc.add(doc.get(""), "hooks", fmt.Sprintf("{%q:[%s]}", e.name, group))
		case !doc.get(e.path()).Exists():
			doc = doc.add(doc.get("hooks"), e.name, "["+group+"]")
		case doc.get(e.path()).IsArray():
			doc = doc.add(doc.get(e.path()), "", group)
		default:
			return doc, fmt.Errorf("%q is not a list", e.path())
		}
	}
	return doc, nil
}

func removeHooks(doc document) document {
	for _, e := range events() {
		for group, hook := findHook(doc, e); hook != ""; group, hook = findHook(doc, e) {
			if doc.get(group+".hooks.#").Int() == 1 {
				hook = group
			}
			doc = doc.remove(doc.get(hook)).removeIfEmpty(e.path()).removeIfEmpty("hooks")
		}
	}
	return doc
}
