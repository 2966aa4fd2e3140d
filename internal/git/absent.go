package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file rules things out from git's own files, to save a process. Whatever it
// cannot rule out, git is asked about.

// maxSearched bounds a file that is searched instead of asking git.
const maxSearched = 256 << 10

// mayMention reports whether a file may have one of the words, in any case.
func mayMention(path string, words ...string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() > maxSearched {
		return !errors.Is(err, fs.ErrNotExist)
	}
	content, err := os.ReadFile(path)
	text := strings.ToLower(string(content))
	return err != nil || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, strings.ToLower(word)) })
}

// MayHaveRefs reports whether there may be a ref of a name, or in a folder such as "refs/notes/".
func (r *Repo) MayHaveRefs(path string) bool {
	for _, name := range []string{"reftable", filepath.FromSlash(path)} {
		if _, err := os.Lstat(filepath.Join(r.CommonDir, name)); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return r.CommonDir == "" || mayMention(filepath.Join(r.CommonDir, "packed-refs"), path)
}

// setsAny reports whether one of the keys has a value. Of system settings outside
// /etc it knows only those that GIT_CONFIG_SYSTEM names.
func (r *Repo) setsAny(ctx context.Context, keys ...string) (bool, error) {
	words := []string{"[include"}
	for _, key := range keys {
		words = append(words, key[strings.LastIndex(key, ".")+1:])
	}
	home := r.Getenv("HOME")
	files := []string{
		filepath.Join(r.CommonDir, "config"),
		filepath.Join(r.GitDir, "config.worktree"),
		cmp.Or(r.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(r.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"),
	}
	if none, _ := ParseBool(r.Getenv("GIT_CONFIG_NOSYSTEM")); !none { // git refuses a bad value
		files = append(files, cmp.Or(r.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if r.Getenv("GIT_CONFIG_PARAMETERS")+r.Getenv("GIT_CONFIG_COUNT") == "" &&
		!slices.ContainsFunc(files, func(file string) bool { return !filepath.IsAbs(file) || mayMention(file, words...) }) {
		return false, nil
	}
	config, err := r.Config(ctx)
	return slices.ContainsFunc(keys, func(key string) bool { return config.All(key) != nil }), err
}
