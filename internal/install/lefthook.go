package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// lefthook rewrites its hook files, and never runs one that it displaced. So ctx
// becomes a command of each hook that lefthook has, in a file that lefthook's
// local settings extend. A script would not do: lefthook fails a commit whose
// script is missing, but passes over a missing file to extend.
type lefthook struct{ folder }

func (l lefthook) settings() string { return filepath.Join(l.repo.CommonDir, "ctx-lefthook.yml") }

func (l lefthook) excludes() string {
	path := filepath.Join(l.repo.CommonDir, "info", "exclude")
	target, _ := filepath.EvalSymlinks(path) // empty if there is no such file
	return cmp.Or(target, path)
}

// findLefthook returns a work tree's settings file of a base name, or "".
func findLefthook(workTree, base string) string {
	for _, prefix := range []string{"", ".", ".config/"} {
		for _, extension := range []string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			if path := filepath.Join(workTree, prefix+base+extension); disk.Exists(path) {
				return path
			}
		}
	}
	return ""
}

func (l lefthook) local() string {
	return cmp.Or(findLefthook(l.repo.WorkTree, "lefthook-local"), filepath.Join(l.repo.WorkTree, "lefthook-local.yml"))
}

// install returns the names of the hooks that lefthook will run. It takes none
// if the local settings are in a form that it cannot add a line to.
func (l lefthook) install(program string) ([]string, error) {
	main := findLefthook(l.repo.WorkTree, "lefthook")
	mainText, _ := readText(main)
	var configured map[string]any
	_ = yaml.Unmarshal([]byte(mainText), &configured) // for TOML, the hook files alone tell
	wanted := slices.DeleteFunc(slices.Clone(hooks), func(h hook) bool {
		return !l.ownedBy(lefthookMark, h) && configured[h.name] == nil
	})
	local := l.local()
	localText, extendable := l.extended(local)
	if main == "" || len(wanted) == 0 || !extendable {
		return nil, nil
	}
	var names []string
	var settings strings.Builder
	for _, h := range wanted {
		names = append(names, h.name)
		settings.WriteString(lefthookCommand(h, program, filepath.Base(local)))
	}
	return names, errors.Join(writeText(l.settings(), settings.String(), 0o644), writeText(local, localText, 0o644), l.exclude(local))
}

func lefthookCommand(h hook, program, anyFile string) string {
	// lefthook pastes the arguments in as they are. In a here-document they stay text.
	const readArguments = "{ read -r ctx_first; read -r ctx_second; } <<'CTX_END'\n{1}\n{2}\nCTX_END\n"
	run, files := readArguments+h.command(program)+` "$ctx_first"`, ""
	if h.name == "pre-push" {
		// Unless a command has files of its own, lefthook skips it when HEAD has nothing to push.
		run, files = run+` "$ctx_second" # {files}`, "echo "+anyFile
	}
	return fmt.Sprintf("%s:\n  commands:\n    ctx: {run: %q, files: %q, use_stdin: %t}\n", h.name, run, files, h.readsInput)
}

// extended returns the text of the local settings with ctx's file among those
// that they extend.
func (l lefthook) extended(local string) (string, bool) {
	info, err := os.Lstat(local)
	if extension := filepath.Ext(local); extension != ".yml" && extension != ".yaml" || err == nil && !info.Mode().IsRegular() {
		return "", false
	}
	text, existed := readText(local)
	before, body, after, _ := cutBlock(text)
	var heading string
	if !existed || strings.Contains(body, madeByCtx) {
		heading = madeByCtx + "\n"
	}
	return addExtends(before+after, heading, filepath.ToSlash(l.settings()))
}

// addExtends puts a block, which starts with heading, where it adds a file to
// the list "extends". It cannot if the YAML is invalid or in flow style.
func addExtends(text, heading, file string) (string, bool) {
	content := strings.TrimPrefix(text, byteOrderMark)
	var document yaml.Node
	if yaml.Unmarshal([]byte(content), &document) != nil {
		return "", false
	}
	insert := func(line int, indent string, additions ...string) string {
		lines, body := strings.SplitAfter(content, "\n"), heading+indent+strings.Join(additions, "\n"+indent)+"\n"
		return strings.TrimSuffix(text, content) + strings.Join(slices.Insert(lines, min(line, len(lines))-1, block(body)), "")
	}
	item := "- " + strconv.Quote(file)
	if len(document.Content) == 0 {
		return insert(1, "", "extends:", item), true
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode || root.Style == yaml.FlowStyle {
		return "", false
	}
	for member := range slices.Chunk(root.Content, 2) {
		if list := member[1]; member[0].Value == "extends" {
			return insert(list.Line, strings.Repeat(" ", list.Column-1), item), list.Kind == yaml.SequenceNode && list.Style == 0 && list.Anchor == ""
		}
	}
	return insert(root.Line, strings.Repeat(" ", root.Column-1), "extends:", item), true
}

// exclude keeps files that name this machine's paths from being committed.
func (l lefthook) exclude(local string) error {
	text, _ := readText(l.excludes())
	before, _, after, _ := cutBlock(text)
	return writeText(l.excludes(), block(filepath.Base(local)+"\n")+before+after, 0o644)
}

func (l lefthook) uninstall() error {
	errs := []error{removeBlock(l.excludes()), disk.Remove(l.settings())}
	for _, root := range l.repo.WorkTreeRoots() {
		errs = append(errs, removeBlock(findLefthook(root, "lefthook-local")))
	}
	return errors.Join(errs...)
}

// runs is false in a repository that has moved, whose local settings name the old place.
func (l lefthook) runs(h hook) bool {
	local, _ := readText(l.local())
	settings, _ := readText(l.settings())
	return strings.Contains(local, strconv.Quote(filepath.ToSlash(l.settings()))) && strings.Contains("\n"+settings, "\n"+h.name+":")
}
