package archive

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// A standIn is a made-up folder that takes a real one's place in a copy.
// Redaction would leave "~", which cannot be told from a "~" that the agent
// wrote, or a marker in mid path. A stand-in can be put back, so that a copy's
// edits still lead to the repository.
type standIn struct{ real, name string }

// standIns has the deepest folders first.
type standIns []standIn

const homeStandIn = "__ctx_home__"

func (a *Archive) standIns(o outline) standIns {
	var all standIns
	for i, dir := range o.Masked {
		all = all.with(a.expand(dir), fmt.Sprintf("__ctx_dir%d__", i+1))
	}
	all = all.with(a.user.Home, homeStandIn)
	slices.SortStableFunc(all, func(a, b standIn) int { return len(b.real) - len(a.real) })
	return all
}

// with adds a folder in each way that text or JSON may spell it.
func (s standIns) with(dir, name string) standIns {
	if dir = filepath.Clean(dir); dir == filepath.Dir(dir) {
		return s
	}
	name = filepath.VolumeName(dir) + string(filepath.Separator) + name
	s = append(s, standIn{filepath.ToSlash(dir), filepath.ToSlash(name)})
	if filepath.Separator == '\\' {
		s = append(s, standIn{dir, name}, standIn{strings.ReplaceAll(dir, `\`, `\\`), strings.ReplaceAll(name, `\`, `\\`)})
	}
	return s
}

func (s standIns) apply(text []byte) []byte {
	for _, folder := range s {
		text = bytes.ReplaceAll(text, []byte(folder.real), []byte(folder.name))
	}
	return text
}

func (s standIns) restorer() *strings.Replacer {
	var pairs []string
	for _, folder := range s {
		pairs = append(pairs, folder.name, folder.real)
	}
	return strings.NewReplacer(pairs...)
}

// shorten writes a folder for a label, so that an archive can follow its user
// to another home.
func (a *Archive) shorten(dir string) string {
	if rest, inside := below(a.user.Home, dir); inside {
		return "~/" + rest
	}
	return filepath.ToSlash(dir)
}

func (a *Archive) expand(dir string) string {
	if rest, found := strings.CutPrefix(dir, "~/"); found {
		return filepath.Join(a.user.Home, rest)
	}
	return filepath.FromSlash(dir)
}

func (a *Archive) dirsOf(o outline) []string {
	dirs := make([]string, len(o.Dirs))
	for i, dir := range o.Dirs {
		dirs[i] = a.expand(dir)
	}
	return dirs
}

// below returns a path from dir, with forward slashes, if it is dir or in it.
func below(dir, path string) (string, bool) {
	rest, inside := disk.Below(dir, filepath.FromSlash(path))
	return filepath.ToSlash(rest), dir != "" && inside
}
