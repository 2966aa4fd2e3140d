package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReplaceLeavesOnlyTheFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "file")
	for _, mode := range []os.FileMode{0o755, Private} {
		if err := Replace(path, []byte(mode.String()), mode); err != nil {
			t.Fatal(err)
		}
		if content, _ := os.ReadFile(path); string(content) != mode.String() {
			t.Errorf("the file holds %q, want %q", content, mode)
		}
		if got := ModeOr(path, 0); got != mode && runtime.GOOS != "windows" {
			t.Errorf("the mode is %v, want %v", got, mode)
		}
	}
	if Replace(dir, nil, Private) == nil {
		t.Error("a folder was replaced")
	}
	for _, folder := range []string{dir, filepath.Dir(dir)} {
		if entries, _ := os.ReadDir(folder); len(entries) != 1 {
			t.Errorf("%s holds %v", folder, entries)
		}
	}
	if Remove(path) != nil || Exists(path) || Remove(path) != nil {
		t.Error("removing a file twice must leave none, without an error")
	}
}

func TestBelow(t *testing.T) {
	for path, want := range map[string]bool{"/a/b": true, "/a/b/c": true, "/a/b/..c": true, "/a/bc": false, "/a": false, "/a/b/../c": false, "b": false} {
		if _, inside := Below(filepath.FromSlash("/a/b"), filepath.FromSlash(path)); inside != want {
			t.Errorf("Below(/a/b, %s) = %v", path, inside)
		}
	}
}

func TestReplaceCacheLeavesOnlyTheNewFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "file")
	for _, want := range []string{"the first", "next"} {
		err := ReplaceCache(path, []byte(want))
		content, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); err != nil || string(content) != want || len(entries) != 1 {
			t.Errorf("got %q in %v, and the error %v; want %q alone", content, entries, err, want)
		}
	}
}
