package agenthooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install/users"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/wording"
)

const recallEvent = "PreToolUse"

// A setting is something that ctx puts in a file of an agent's.
type setting struct {
	home, path string // the agent is there if its home is
	edit       func(text, program string) (string, error)
}

// recallSettings returns them for each agent. With no program, an edit takes ctx's part out.
func recallSettings(env source.Env) []setting {
	in := func(home, name string, edit func(text, program string) (string, error)) setting {
		return setting{home, filepath.Join(home, name), edit}
	}
	const plain, typed = `{"command":%s,"args":["mcp"]}`, `{"type":"stdio","command":%s,"args":["mcp"]}`
	claude, opencode := env.Dir("CLAUDE_CONFIG_DIR", ".claude"), filepath.Join(env.Dir("XDG_CONFIG_HOME", ".config"), "opencode")
	opencodeFile := "opencode.json"
	if disk.Exists(filepath.Join(opencode, "opencode.jsonc")) {
		opencodeFile += "c"
	}
	return []setting{
		in(claude, "settings.json", inJSON(editRecallHook)),
		{claude, filepath.Join(cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), env.Home), ".claude.json"), inJSON(server("mcpServers", typed))},
		in(env.Dir("CODEX_HOME", ".codex"), "config.toml", editTOMLServer),
		in(filepath.Dir(settingsPath(env)), "settings.json", inJSON(server("mcpServers", plain))),
		in(env.Dir("QWEN_HOME", ".qwen"), "settings.json", inJSON(server("mcpServers", plain))),
		in(env.Dir("COPILOT_HOME", ".copilot"), "mcp-config.json", inJSON(server("mcpServers", `{"type":"stdio","command":%s,"args":["mcp"],"tools":["*"]}`))),
		in(filepath.Join(env.Home, ".cursor"), "mcp.json", inJSON(server("mcpServers", plain))),
		in(filepath.Join(env.Home, ".factory"), "mcp.json", inJSON(server("mcpServers", typed))),
		in(opencode, opencodeFile, parsedBy(parseWithTrailingCommas, server("mcp", `{"type":"local","command":[%s,"mcp"]}`))),
	}
}

// Recalls reports whether a repository has asked for recall. One hook serves them all.
func Recalls(repo *git.Repo) bool { return disk.Exists(repo.StatePath("recall")) }

func recallUsers(repo *git.Repo) string {
	return filepath.Join(environ.StateDir(repo.Env), "ctx", "recall")
}

// InstallRecall gives the user's agents the MCP server of program, and Claude Code its
// hook. It returns the files that have them, and changes none if one cannot be parsed.
func InstallRecall(repo *git.Repo, env source.Env, program string) (files []string, err error) {
	settings := slices.DeleteFunc(recallSettings(env), func(s setting) bool { return !disk.Exists(s.home) && !disk.Exists(s.path) })
	changed, err := edited(settings, program)
	if err != nil {
		return nil, err
	}
	// This comes first, so that uninstall undoes an install of which only a part could be written.
	if err := cmp.Or(os.MkdirAll(recallUsers(repo), 0o700), users.Join(recallUsers(repo), repo.CommonDir), writeFile(repo.StatePath("recall"), "")); err != nil {
		return nil, err
	}
	for _, s := range settings {
		files = append(files, s.path)
	}
	return files, writeAll(changed)
}

// UninstallRecall takes them out again, unless another repository still needs them.
func UninstallRecall(repo *git.Repo, env source.Env) error {
	if !Recalls(repo) {
		return nil
	}
	err := users.Leave(recallUsers(repo), repo.CommonDir, func() error {
		changed, err := edited(slices.DeleteFunc(recallSettings(env), func(s setting) bool { return !disk.Exists(s.path) }), "")
		if err != nil {
			return err
		}
		return writeAll(changed)
	})
	if err != nil {
		return err
	}
	return disk.Remove(repo.StatePath("recall"))
}

// edited returns the new text of each file that is to change.
func edited(settings []setting, program string) (map[string]string, error) {
	changed := map[string]string{}
	for _, s := range settings {
		old, err := os.ReadFile(s.path)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		text, err := s.edit(string(old), program)
		if err != nil {
			return nil, unusable(s.path, err)
		}
		if text != string(old) {
			changed[s.path] = text
		}
	}
	return changed, nil
}

func writeAll(changed map[string]string) error {
	var errs []error
	for path, text := range changed {
		errs = append(errs, writeSettings(path, document{text: text}))
	}
	return errors.Join(errs...)
}

type documentEdit func(doc document, program string) (document, error)

func inJSON(edit documentEdit) func(text, program string) (string, error) {
	return parsedBy(parseDocument, edit)
}

func parsedBy(parse func(string) (document, error), edit documentEdit) func(text, program string) (string, error) {
	return func(text, program string) (string, error) {
		if strings.Trim(text, whiteSpace) == "" && program == "" {
			return text, nil
		} else if strings.Trim(text, whiteSpace) == "" {
			text = newSettings
		}
		doc, err := parse(text)
		if err == nil {
			doc, err = edit(doc, program)
		}
		return doc.text, err
	}
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // any string can be
	return string(encoded)
}

// isCtx reports whether a server's command is as ctx writes it: the full path of ctx or git-ctx.
func isCtx(command string) bool {
	name := strings.TrimSuffix(filepath.Base(command), ".exe")
	return filepath.IsAbs(command) && strings.TrimPrefix(name, "git-") == "ctx"
}

// server edits a list of MCP servers. An entry that the user wrote or changed stays.
func server(list, entry string) documentEdit {
	return func(doc document, program string) (document, error) {
		if servers := doc.get(list); servers.Exists() && !servers.IsObject() {
			return doc, fmt.Errorf("%q is not an object", list)
		}
		wanted := fmt.Sprintf(entry, quoted(program))
		current, command := doc.get(list+".ctx"), cmp.Or(doc.get(list+".ctx.command.0").Str, doc.get(list+".ctx.command").Str)
		switch ours := isCtx(command) && current.Get("@ugly").Raw == fmt.Sprintf(entry, quoted(command)); {
		case current.Exists() && (!ours || command == program), !current.Exists() && program == "":
			return doc, nil
		case program == "":
			return doc.remove(current).removeIfEmpty(list), nil
		case current.Exists():
			return doc.replace(current, wanted), nil
		case doc.get(list).Exists():
			return doc.add(doc.get(list), "ctx", wanted), nil
		}
		return doc.add(doc.get(""), list, `{"ctx":`+wanted+`}`), nil
	}
}

// editRecallHook writes a command that succeeds whatever happens, also once ctx is gone.
func editRecallHook(doc document, program string) (document, error) {
	const ending = " recall 2>/dev/null || :"
	e, command := event{recallEvent, "Edit|MultiEdit|Write|Read"}, wording.ShellWord(filepath.ToSlash(program))+ending
	ours := func(hook gjson.Result) bool { return strings.HasSuffix(hook.Get("command").Str, ending) }
	if program == "" {
		return e.remove(doc, ours), nil
	}
	return e.add(doc, ours, `{"type":"command","command":%s,"timeout":5}`, command)
}
