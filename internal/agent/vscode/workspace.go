package vscode

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const maxSmallFile = 1 << 20

// A workspace is what VS Code stores for one window.
type workspace struct {
	chats  string // the folder of its logs
	placed bool   // it is known to have a folder in scope open
}

// elsewhere lists, in order, the workspaces that are out of scope for some work trees.
type elsewhere struct{ Dirs, IDs []string }

// workspacesIn lists the workspaces in VS Code's storage that may be in scope. One that
// was made for a single folder never stands for another, so among many it is read once.
func workspacesIn(s *source.Search, storage string) (near []workspace) {
	const many = 16
	ids := s.ListAll(storage)
	cache := s.CachePath("workspaces-" + filepath.Base(filepath.Dir(filepath.Dir(storage))))
	known, far := elsewhere{}, elsewhere{Dirs: slices.Sorted(slices.Values(s.Dirs))}
	remembers := cache != "" && len(ids) >= many
	if remembers {
		if known = disk.LoadCache[elsewhere](cache); !slices.Equal(known.Dirs, far.Dirs) {
			known = elsewhere{}
		}
	}
	for _, id := range ids {
		if _, found := slices.BinarySearch(known.IDs, id); found {
			far.IDs = append(far.IDs, id)
			continue
		}
		w := workspace{chats: filepath.Join(storage, id, "chatSessions")}
		switch only, several := foldersOf(filepath.Dir(w.chats)); {
		case only != "" && !s.Near(only):
			far.IDs = append(far.IDs, id)
		case only != "" || slices.ContainsFunc(several, s.Near):
			w.placed = true
			near = append(near, w)
		case len(several) == 0 && isDir(w.chats):
			near = append(near, w)
		}
	}
	if remembers && !slices.Equal(known.IDs, far.IDs) {
		_ = disk.SaveCache(cache, far) // it is only a cache
	}
	return near
}

var folderEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"path"\s*:\s*("(?:[^"\\]|\\.)*")`) })

// foldersOf returns a workspace's only folder, or else those that its file lists.
func foldersOf(dir string) (only string, several []string) {
	about := source.ReadJSON(filepath.Join(dir, "workspace.json"), maxSmallFile) // without it, the logs must tell
	file := pathOf(about.Any("workspace", "configuration"))
	if path.Ext(file) != ".code-workspace" && path.Base(file) != "workspace.json" {
		return pathOf(about.Get("folder")), nil
	}
	// The file may have comments, and a folder too many does no harm.
	text, _ := source.ReadFile(file, maxSmallFile)
	for _, match := range folderEntry().FindAllSubmatch(text, -1) {
		if folder, err := strconv.Unquote(string(match[1])); err == nil {
			several = append(several, source.AbsPath(path.Dir(file), folder))
		}
	}
	return "", several
}

// pathOf returns the path in a URI, which is an object or a string. The scheme and
// the host say only how the window reached it.
func pathOf(uri lazyjson.Value) string {
	if uri.IsObject() {
		return source.AbsPath("", uri.Get("path").String())
	}
	_, rest, _ := strings.Cut(uri.String(), "://")
	_, rest, rooted := strings.Cut(rest, "/")
	if name, err := url.PathUnescape(rest); rooted && err == nil {
		return source.AbsPath("", "/"+name)
	}
	return ""
}
