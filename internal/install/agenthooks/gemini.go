package agenthooks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// hookName marks the entries that are ours.
const hookName = "ctx"

// events lists when a commit can need its note: after the command that made
// it, and after the turn, when the closing message is in the log.
func events() []event {
	return []event{{"AfterTool", "run_shell_command"}, {"AfterAgent", "*"}}
}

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

func isNamed(hook gjson.Result) bool { return hook.Get("name").Str == hookName }

func addHooks(doc document, command string) (_ document, err error) {
	for _, e := range events() {
		if doc, err = e.add(doc, isNamed, `{"name":"`+hookName+`","type":"command","command":%s}`, command); err != nil {
			break
		}
	}
	return doc, err
}

func removeHooks(doc document) document {
	for _, e := range events() {
		doc = e.remove(doc, isNamed)
	}
	return doc
}
