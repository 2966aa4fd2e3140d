package projects

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

var layout = Layout{Name: source.Dashed, Subagents: BesideSession}

// A store is an agent's folder.
type store struct {
	*testing.T
	root string
}

func (s store) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// add writes a log of a session that started in dir.
func (s store) add(dir, name string, age time.Duration) {
	path := filepath.Join(s.root, "projects", source.Dashed(dir), name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(`{"sessionId":"named"}`), 0o600))
	s.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func (s store) want(scope source.Scope, want ...string) {
	s.Helper()
	reader := source.Reader{Locate: func(search *source.Search) []source.Log { return layout.Locate(search, s.root) }}
	logs, err := reader.Find(source.Env{}, scope)
	s.must(err)
	var got []string
	for _, log := range logs {
		got = append(got, strings.TrimSuffix(log.Session+"/"+log.Thread, "/"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		s.Errorf("found %q, want %q", got, want)
	}
}

func TestFindByPlace(t *testing.T) {
	s := store{t, t.TempDir()}
	for dir, id := range map[string]string{
		"/": "root", "/w": "parent", "/w/shop": "same", "/w/shop/api": "below", "/trees/fix": "tree", "/w/shopping": "neighbour", "/x": "far",
	} {
		s.add(dir, id+".jsonl", 0)
	}
	s.add("/w/shop", "memory/notes.md", 0)
	s.want(source.Scope{Dirs: []string{"/w/shop", "/trees/fix"}}, "below", "parent", "root", "same", "tree")
	s.want(source.Scope{Dirs: []string{"/trees/fix"}, Sessions: []string{"far", "tree", "../-w/parent"}}, "far", "root", "tree")
}

func TestFindThroughSymbolicLinks(t *testing.T) {
	s, base := store{t, t.TempDir()}, t.TempDir()
	base, err := filepath.EvalSymlinks(base)
	s.must(err)
	in := func(name string) string { return filepath.Join(base, name) }
	s.must(os.MkdirAll(in("disk/shop/api"), 0o700))
	s.must(os.MkdirAll(in("other"), 0o700))
	for link, target := range map[string]string{"to.shop": "disk/shop", "to-disk": "disk", "to-api": "disk/shop/api", "to-other": "other", "loop": "loop"} {
		if err := os.Symlink(in(target), in(link)); err != nil {
			t.Skipf("symbolic links are not allowed here: %v", err)
		}
	}
	for dir, id := range map[string]string{
		"disk/shop": "direct", "to.shop": "link", "to-disk/shop": "parent-link", "to-api": "child-link",
		"to-other": "unrelated", "to-disk/blog": "sibling", "loop/a": "loop",
	} {
		s.add(in(dir), id+".jsonl", 0)
	}
	for _, tree := range []string{"disk/shop", "to.shop"} {
		s.want(source.Scope{Dirs: []string{in(tree)}}, "child-link", "direct", "link", "parent-link")
	}
}

func TestFindByTime(t *testing.T) {
	s := store{t, t.TempDir()}
	for name, hours := range map[string]time.Duration{
		"old.jsonl": 5, "new.jsonl": 0, "new.jsonl.zst": 0, "archived.jsonl.zst": 0, "agent-legacy.jsonl": 0,
		"new/subagents/agent-old.jsonl": 5, "new/subagents/agent-a.meta.json": 0, "new/subagents/flow/agent-deep.jsonl": 0,
		"idle.jsonl": 5, "idle/subagents/agent-busy.jsonl": 0,
	} {
		s.add("/w", name, hours*time.Hour)
	}
	s.want(source.Scope{Since: time.Now().Add(-time.Hour)}, "archived", "idle", "idle/busy", "named/legacy", "new", "new/deep")
}
