package capture

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// whereabouts are the places, beside its work trees, in which a clone's sessions ran.
type whereabouts struct {
	aliases  []evidence.Alias
	visitors map[string]time.Time // as in [outcome.Watch]
}

// whereabouts reads them once, and notices if the main work tree has moved.
func (r *Recorder) whereabouts() *whereabouts {
	if r.places != nil {
		return r.places
	}
	w, _ := r.history.Watch()
	tree := r.mainTree()
	if tree != "" && w.Tree != tree {
		former := slices.DeleteFunc(w.Former, func(former outcome.FormerPath) bool { return former.Name == filepath.ToSlash(tree) })
		if w.Tree != "" && !disk.Exists(w.Tree) { // or else this is a copy
			former = append(former, outcome.FormerPath{Name: filepath.ToSlash(w.Tree), Until: time.Now()})
		}
		w.Former = former
		_ = r.history.EditWatch(func(w *outcome.Watch) { w.Tree, w.Former = tree, former }) // the next run notices again
	}
	r.places = &whereabouts{r.alsoAt(), w.Visitors}
	for _, former := range w.Former {
		if tree != "" && !disk.Exists(former.Name) {
			r.places.aliases = append(r.places.aliases, evidence.Alias{Name: former.Name, Tree: tree, Until: former.Until})
		}
	}
	return r.places
}

// mainTree is empty for a bare repository.
func (r *Recorder) mainTree() string {
	switch {
	case r.repo.GitDir == r.repo.CommonDir:
		return r.repo.WorkTree
	case filepath.Base(r.repo.CommonDir) == ".git":
		return filepath.Dir(r.repo.CommonDir)
	}
	return ""
}

// alsoAt returns the paths in ctx.alsoAt. It spares a commit the process that lists the
// settings, unless the repository's own files mention the key.
func (r *Recorder) alsoAt() (aliases []evidence.Alias) {
	read := func(dir, name string) []byte {
		content, _ := os.ReadFile(filepath.Join(dir, name)) // a missing file sets nothing
		return bytes.ToLower(content)
	}
	key, shared, tree := []byte("alsoat"), read(r.repo.CommonDir, "config"), r.mainTree()
	own := bytes.Contains(shared, []byte("worktreeconfig")) && bytes.Contains(read(r.repo.GitDir, "config.worktree"), key)
	if own || tree == "" {
		tree = r.repo.WorkTree
	}
	if tree == "" || !own && !bytes.Contains(shared, key) {
		return nil
	}
	for _, name := range r.settings(context.Background()).AlsoAt {
		if name = pathname.Resolve("", name); pathname.IsAbsolute(name) && name != "/" {
			aliases = append(aliases, evidence.Alias{Name: name, Tree: tree})
		}
	}
	return aliases
}
