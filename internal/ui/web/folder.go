package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/git-ctx/ctx/internal/system/hint"
)

const (
	assetPrefix = "ctx-"
	// marker tells an export's folder from one of the user's.
	marker = ".ctx-web"
	// exportedName matches every other file that an export writes.
	exportedName = `^((index|files|search)\.html|(commit|session|file)-[0-9a-f]+\.html|pane-[0-9a-f]+\.js|search-data\.js|ctx-\w+\.(css|js|svg))$`
)

// A folder is where an export goes.
type folder struct{ dir string }

// openFolder takes a folder that is new, empty or an earlier export. It removes the
// earlier pages, which may have text that has since been forgotten.
func openFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == marker }) {
		return nil, hint.Wrap(fmt.Errorf("%s has files that ctx web did not write", dir), "give a new or empty folder")
	}
	f, ours := &folder{dir}, regexp.MustCompile(exportedName)
	for _, entry := range entries {
		if entry.Name() == marker || ours.MatchString(entry.Name()) {
			if err := os.Remove(f.path(entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return f, f.write(marker, []byte("ctx web --out wrote this folder, and may replace its pages.\n"))
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) write(name string, content []byte) error {
	return os.WriteFile(f.path(name), content, 0o666)
}

// writeScript writes data as a script that announces it, since a page that was
// opened from a file may load scripts but not fetch.
func (f *folder) writeScript(name string, data any) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return f.write(name, fmt.Appendf(nil, "document.currentScript.dispatchEvent(new CustomEvent(\"data\", { bubbles: true, detail: %s }));\n", encoded))
}

func (f *folder) copyAssets() error {
	assets, err := embedded.ReadDir("assets")
	for _, asset := range assets {
		content, readErr := embedded.ReadFile("assets/" + asset.Name())
		err = cmp.Or(err, readErr, f.write(assetPrefix+asset.Name(), content))
	}
	return err
}
