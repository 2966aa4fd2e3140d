package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func mustWrite(t *testing.T, dir, location string) string {
	t.Helper()
	name, err := GitHub.Write(dir, location)
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWriteIsRepeatableAndKeepsEdits(t *testing.T) {
	dir := t.TempDir()
	first := mustWrite(t, dir, "acme/ctx@v1")
	if strings.Count(first, "uses: acme/ctx@v1 ") != 2 || strings.Contains(first, "OWNER") {
		t.Fatalf("the location is not filled in:\n%s", first)
	}
	if again := mustWrite(t, dir, "acme/ctx@v1"); again != first {
		t.Errorf("the second time gives:\n%s", again)
	}

	edited := first + "      - uses: acme/other@v1\n"
	testrepo.WriteFile(t, filepath.Join(dir, GitHub.file), edited)
	got := mustWrite(t, dir, "acme/tools/ctx@release/2")
	if want := strings.ReplaceAll(edited, "acme/ctx@v1", "acme/tools/ctx@release/2"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWriteRefusesBadLocations(t *testing.T) {
	for _, location := range []string{"", "acme/ctx", "ctx@v1", "acme/ctx@", "acme/../x@v1", "https://example.com/a/b@v1", "a/b@v1\nrun: x", "a/b@v1\n", "a/b@${{ x }}"} {
		dir := t.TempDir()
		if _, err := GitHub.Write(dir, location); err == nil || !strings.Contains(err.Error(), "OWNER/REPO@REF") {
			t.Errorf("Write(%q): error = %v", location, err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("Write(%q) left files behind", location)
		}
	}
}

func TestWriteLeavesSomeoneElsesFile(t *testing.T) {
	dir := t.TempDir()
	testrepo.WriteFile(t, filepath.Join(dir, GitHub.file), "name: mine\n")
	_, err := GitHub.Write(dir, "acme/ctx@v1")
	if text, _ := os.ReadFile(filepath.Join(dir, GitHub.file)); err == nil || string(text) != "name: mine\n" {
		t.Errorf("error = %v, file = %q", err, text)
	}
}

func TestWriteStaysInTheWorkTree(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, ".github")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	_, err := GitHub.Write(dir, "acme/ctx@v1")
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("error = %v, files outside = %v", err, entries)
	}
}
