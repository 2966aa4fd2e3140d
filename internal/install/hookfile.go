package install

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

const (
	shebang = "#!/bin/sh\n"
	// asideSuffix names the folder, beside the hooks' own, of hooks that cannot
	// take a block. There a hook keeps its name and its depth, on which many rely.
	asideSuffix = ".before-ctx"
)

// A hookFile is a script into which one hook's block goes.
type hookFile struct {
	hook
	path    string
	program string // empty if the file may be committed or serves other repositories
	husky   bool   // husky runs the file with sh -e, whatever its first line and mode
}

func (f hookFile) install() error {
	text, _ := readText(f.path)
	before, body, after, found := cutBlock(text)
	made := strings.Contains(body, madeByCtx)
	switch {
	case found && !f.isRun():
		if err := os.Chmod(f.path, 0o755); err != nil {
			return err
		}
	case found:
	case !disk.Exists(f.path):
		before, made = shebang, true
	case f.takesBlock(text):
		before, after = cutShebang(text)
	default:
		if err := f.moveAside(); err != nil {
			return err
		}
		before, made = shebang, true
	}
	if disk.Exists(f.aside()) {
		f.linkSiblings()
	}
	return writeText(f.path, before+block(f.body(made, isEmptyScript(before+after)))+after, 0o755)
}

// hasUsersHook reports whether the file runs anything but ctx.
func (f hookFile) hasUsersHook() bool {
	text, _ := readText(f.path)
	before, _, after, _ := cutBlock(text)
	return f.isRun() && !isEmptyScript(before+after) || isExecutable(f.aside())
}

// inFolder returns the hook as it must be beside the user's own hooks in a folder.
func (f hookFile) inFolder() hook {
	commitMsg := hookFile{hook: hook{name: "commit-msg"}, path: filepath.Join(filepath.Dir(f.path), "commit-msg"), husky: f.husky}
	// A manager's file is not known to reach ctx's block, or to do so last.
	if text, _ := readText(commitMsg.path); commitMsg.hasUsersHook() && !strings.Contains(text, preCommitMark) && !strings.Contains(text, lefthookMark) {
		return f.afterUsersCommitMsg()
	}
	return f.hook
}

func (f hookFile) body(made, empty bool) string {
	rerun, chained := `"$0"`, disk.Exists(f.aside())
	if f.husky {
		rerun = `sh -e "$0"`
	}
	body := f.inFolder().script(f.program, rerun, made && !chained && !f.husky, empty && !chained)
	if made {
		body = madeByCtx + "\n" + body
	}
	if chained {
		// The path has no "..", since a hook may count the folders above it.
		body += fmt.Sprintf("ctx_next=$(CDPATH='' cd -P -- \"$(dirname -- \"$0\")/..\" && pwd)/%s\nif [ -x \"$ctx_next\" ]; then \"$ctx_next\" \"$@\" || exit; fi\n",
			quote(filepath.Base(filepath.Dir(f.aside()))+"/"+f.name))
	}
	return body
}

// takesBlock reports whether the file is a shell script of its own that runs.
func (f hookFile) takesBlock(text string) bool {
	if info, err := os.Lstat(f.path); err != nil || !info.Mode().IsRegular() || !f.isRun() {
		return false
	}
	first, _ := cutShebang(text)
	// With a carriage return in its first line, the system finds no shell to run it.
	return f.husky || !strings.Contains(first, "\r") && slices.ContainsFunc(strings.Fields(strings.TrimPrefix(first, "#!")), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(word))
	})
}

func (f hookFile) isRun() bool { return f.husky || isExecutable(f.path) }

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

func cutShebang(text string) (first, rest string) {
	if line, rest, ended := strings.Cut(text, "\n"); ended && strings.HasPrefix(line, "#!") {
		return line + "\n", rest
	}
	return "", text
}

func (f hookFile) aside() string { return filepath.Join(filepath.Dir(f.path)+asideSuffix, f.name) }

func (f hookFile) moveAside() error {
	if disk.Exists(f.aside()) {
		return fmt.Errorf("cannot move %s aside: %s exists, so remove the one that you no longer use", f.path, f.aside())
	}
	if err := os.MkdirAll(filepath.Dir(f.aside()), 0o755); err != nil {
		return err
	}
	return os.Rename(f.path, f.aside())
}

// linkSiblings serves a hook that uses, or is a link to, a file beside it.
func (f hookFile) linkSiblings() {
	hooksDir, asideDir := filepath.Dir(f.path), filepath.Dir(f.aside())
	entries, _ := os.ReadDir(hooksDir)
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, ".sample") && !isOurs(name) {
			_ = os.Symlink(siblingLink(hooksDir, name), filepath.Join(asideDir, name)) // Windows may refuse
		}
	}
}

func isOurs(name string) bool {
	return slices.ContainsFunc(hooks, func(h hook) bool { return h.name == name })
}

func siblingLink(hooksDir, name string) string {
	return filepath.Join("..", filepath.Base(hooksDir), name)
}

// uninstallFiles takes ctx out of a folder of hooks, and out of the copies that
// pre-commit and lefthook make of a hook that they displace.
func uninstallFiles(dir string) error {
	var errs []error
	for _, h := range hooks {
		for _, suffix := range []string{"", ".legacy", ".old"} {
			file := hookFile{hook: h, path: filepath.Join(dir, h.name+suffix)}
			if !hasBlock(file.path) {
				continue
			}
			errs = append(errs, removeBlock(file.path))
			if disk.Exists(file.aside()) && !disk.Exists(file.path) {
				errs = append(errs, os.Rename(file.aside(), file.path))
			}
		}
	}
	entries, _ := os.ReadDir(dir + asideSuffix)
	for _, entry := range entries {
		link := filepath.Join(dir+asideSuffix, entry.Name())
		if target, _ := os.Readlink(link); target == siblingLink(dir, entry.Name()) {
			errs = append(errs, os.Remove(link))
		}
	}
	_ = os.Remove(dir + asideSuffix) // only if it is empty
	return errors.Join(errs...)
}
