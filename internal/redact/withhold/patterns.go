package withhold

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// Patterns are written as in .gitignore.
type Patterns []string

// Match reports whether the last pattern that covers a file, given by its path
// from the repository's root, selects it.
func (p Patterns) Match(file string) bool {
	for _, text := range slices.Backward(p) {
		if r := parseRule("", text); r.matches(file, false) || doublestar.MatchUnvalidated(r.glob+"/**/*", file) {
			return !r.negated
		}
	}
	return false
}

// A rule is one pattern, made to start at the root.
type rule struct {
	glob                 string
	negated, onlyFolders bool
}

// parseRule takes the folder of the pattern's file, empty or with a final slash.
func parseRule(folder, text string) (r rule) {
	text, r.negated = strings.CutPrefix(text, "!")
	if text, r.onlyFolders = strings.CutSuffix(text, "/"); !strings.Contains(text, "/") {
		text = "**/" + text
	}
	r.glob = folder + strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	return r
}

func (r rule) matches(name string, isFolder bool) bool {
	return (isFolder || !r.onlyFolders) && doublestar.MatchUnvalidated(r.glob, name)
}

// A folder has what git's ignore files say within it. They are read here because
// git can answer for ignored files or for untracked ones in one process, but not both.
type folder struct {
	rules   []rule
	ignored bool
	foreign bool // it is in another repository
}

// ignored reports whether git would ignore a path, were it not tracked.
func (p *Paths) ignored(name string, isFolder bool) bool {
	parent := p.folder(path.Dir(name))
	if parent.ignored {
		return true
	}
	name = p.fold(name)
	for _, r := range slices.Backward(parent.rules) {
		// To git, a/** is what is in a, and not a itself.
		if r.matches(name, isFolder) && r.glob != name+"/**" {
			return !r.negated
		}
	}
	return false
}

func (p *Paths) folder(name string) folder {
	f, known := p.folders[name]
	if known {
		return f
	}
	if name == "." {
		f.rules = slices.Concat(p.readRules("", p.userIgnoreFile()),
			p.readRules("", filepath.Join(p.repo.CommonDir, "info", "exclude")), p.readRules("", p.onDisk(".gitignore")))
	} else {
		f = p.folder(path.Dir(name))
		if f.ignored = p.ignored(name, true); !f.ignored {
			f.rules = append(slices.Clip(f.rules), p.readRules(globEscaper.Replace(name)+"/", p.onDisk(name+"/.gitignore"))...)
		}
		f.foreign = f.foreign || p.ForArchive && p.stat(name+"/.git") != nil
	}
	p.folders[name] = f
	return f
}

var (
	globEscaper  = strings.NewReplacer(`[`, `\[`, `*`, `\*`, `?`, `\?`, `{`, `\{`)
	braceEscaper = strings.NewReplacer(`{`, `\{`)
)

func (p *Paths) readRules(folder, file string) (rules []rule) {
	text, _ := plaintext.Decode(readSmall(file)) // git matches bytes, so a line in another encoding still counts
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			rules = append(rules, parseRule(p.fold(folder), p.fold(braceEscaper.Replace(line))))
		}
	}
	return rules
}

func (p *Paths) userIgnoreFile() string {
	home := environ.Home(p.repo.Env)
	file := p.config.Get("core.excludesFile")
	switch rest, inHome := strings.CutPrefix(file, "~/"); {
	case file == "":
		return filepath.Join(cmp.Or(p.repo.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	case inHome:
		return filepath.Join(home, rest)
	case filepath.IsAbs(file):
		return file
	}
	return p.onDisk(file)
}

// readSmall returns nothing for a file that is missing, special or huge.
func readSmall(file string) []byte {
	const largest = 4 << 20
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}
