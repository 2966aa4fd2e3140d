package git

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Attribute returns what a commit's .gitattributes files give each path for one
// attribute: "set", "unset" or a value. Paths that they leave open are left out.
func (r *Repo) Attribute(ctx context.Context, commit, name string, paths []string) (map[string]string, error) {
	if mentioned, err := r.mentionsAttribute(ctx, commit, name, paths); err != nil || !mentioned {
		return nil, err
	}
	// check-attr --source needs git 2.40, so the commit is read into an index.
	dir, err := os.MkdirTemp("", "ctx-index")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	inIndex := func(args ...string) *Command {
		settings := []string{"-c", "core.attributesFile=", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}
		return r.Command(ctx, append(settings, args...)...).Env("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	}
	if _, err := inIndex("read-tree", "--end-of-options", commit).Output(); err != nil {
		return nil, err
	}
	return checkAttribute(inIndex("check-attr", "--cached", "-z", "--stdin", name), paths)
}

// WorkTreeAttribute is [Repo.Attribute] by all that git goes by in the work tree.
func (r *Repo) WorkTreeAttribute(ctx context.Context, name string, paths []string) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	return checkAttribute(r.Command(ctx, "check-attr", "-z", "--stdin", name), paths)
}

func checkAttribute(command *Command, paths []string) (map[string]string, error) {
	out, err := command.Input(strings.NewReader(strings.Join(paths, "\x00") + "\x00")).Output()
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for fields := range slices.Chunk(strings.Split(string(out), "\x00"), 3) {
		if len(fields) == 3 && fields[2] != "unspecified" {
			values[fields[0]] = fields[2]
		}
	}
	return values, nil
}

// mentionsAttribute spares most repositories the reading of a whole tree.
func (r *Repo) mentionsAttribute(ctx context.Context, commit, name string, paths []string) (bool, error) {
	files := map[string]bool{}
	for _, dir := range paths {
		if strings.Contains(dir, "\n") {
			return true, nil // cat-file could not be asked
		}
		for dir != "." && dir != "/" {
			dir = path.Dir(dir)
			files[commit+":"+path.Join(dir, ".gitattributes")] = true
		}
	}
	if len(files) == 0 {
		return false, nil
	}
	out, err := r.Command(ctx, "cat-file", "--batch").InputLines(slices.Collect(maps.Keys(files))).Output()
	return bytes.Contains(out, []byte(name)), err
}
