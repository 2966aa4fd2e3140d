package vscode

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const maxSmallFile = 1 << 20

// A workspace is what VS Code stores for one window.
type workspace struct {
	chats   string   // the folder of its logs
	folders []string // that it has open; none if they are unknown
}

// workspacesIn lists the workspaces in VS Code's storage. One that was made for a
// single folder never stands for another, so among many that is remembered.
func workspacesIn(storage string, scope source.Scope) (all []workspace, err error) {
	const many = 16
	ids, err := source.Scope{}.List(storage)
	cache := scope.CachePath("workspaces-" + filepath.Base(filepath.Dir(filepath.Dir(storage))))
	var known map[string]string
	remembers, learnt := cache != "" && len(ids) >= many, false
	if remembers {
		known = disk.LoadCache[map[string]string](cache)
	}
	kept := make(map[string]string, len(ids))
	for _, id := range ids {
		dir := storage + string(filepath.Separator) + id
		w, folder := workspace{chats: dir + string(filepath.Separator) + "chatSessions"}, known[id]
		if folder == "" {
			folder, w.folders = foldersOf(dir)
			learnt = learnt || folder != ""
		}
		if folder != "" {
			w.folders, kept[id] = []string{folder}, folder
		}
		all = append(all, w)
	}
	if remembers && learnt {
		_ = disk.SaveCache(cache, kept) // it is only a cache
	}
	return all, err
}

// foldersOf returns a workspace's only folder, or else those that its file lists.
func foldersOf(dir string) (only string, several []string) {
	text, _ := source.ReadFile(filepath.Join(dir, "workspace.json"), maxSmallFile) // not every edition writes it
	about := lazyjson.Parse(text)
	file := pathOf(about.Any("workspace", "configuration"))
	if path.Ext(file) != ".code-workspace" && path.Base(file) != "workspace.json" {
		return pathOf(about.Get("folder")), nil
	}
	// The file may have comments, and a folder too many does no harm.
	text, _ = source.ReadFile(file, maxSmallFile)
	for _, match := range regexp.MustCompile(`"path"\s*:\s*("(?:[^"\\]|\\.)*")`).FindAllSubmatch(text, -1) {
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
