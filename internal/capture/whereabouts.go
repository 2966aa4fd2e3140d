package capture

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// whereabouts is what a clone remembers of the places that its sessions ran in.
type whereabouts struct {
	Tree     string               `json:"tree"`               // where the main work tree was last seen
	Former   []evidence.Alias     `json:"former,omitempty"`   // where it was before
	Visitors map[string]time.Time `json:"visitors,omitempty"` // sessions from other projects, and when each was last seen
	Looked   time.Time            `json:"looked,omitzero"`    // for visitors
	Checked  string               `json:"checked,omitempty"`  // the last commit without a session at that time

	aliases []evidence.Alias // in force
}

func (r *Recorder) whereaboutsPath() string { return r.repo.StatePath("places") }

// whereabouts reads them once, and notices if the main work tree has moved.
func (r *Recorder) whereabouts() *whereabouts {
	if r.places != nil {
		return r.places
	}
	w, tree := &whereabouts{}, r.mainTree()
	r.places = w
	disk.LoadJSON(r.whereaboutsPath(), w)
	if tree != "" && w.Tree != tree {
		w.Former = slices.DeleteFunc(w.Former, func(former evidence.Alias) bool { return former.Name == filepath.ToSlash(tree) })
		if w.Tree != "" && !disk.Exists(w.Tree) { // or else this is a copy
			w.Former = append(w.Former, evidence.Alias{Name: filepath.ToSlash(w.Tree), Until: time.Now()})
		}
		if w.Tree = tree; r.Started() {
			_ = disk.SaveJSON(r.whereaboutsPath(), w) // the next run notices again
		}
	}
	w.aliases = r.alsoAt()
	for _, former := range w.Former {
		if former.Tree = tree; tree != "" && !disk.Exists(former.Name) {
			w.aliases = append(w.aliases, former)
		}
	}
	return w
}

// markPlace lets a move be noticed that comes before the first commit.
func (r *Recorder) markPlace() error {
	if disk.Exists(r.whereaboutsPath()) {
		return nil
	}
	return disk.SaveJSON(r.whereaboutsPath(), whereabouts{Tree: r.mainTree()})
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
