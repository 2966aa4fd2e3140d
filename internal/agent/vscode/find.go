package vscode

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const transcripts = "GitHub.copilot-chat/transcripts"

func locate(s *source.Search) (logs []source.Log) {
	var unplaced []source.Log
	for _, user := range userFolders(s.Env) {
		windowless := workspace{chats: filepath.Join(user, "globalStorage", "emptyWindowChatSessions")}
		for _, w := range append(workspacesIn(s, filepath.Join(user, "workspaceStorage")), windowless) {
			if found := chatsIn(s, w.chats); w.placed || len(s.Dirs) == 0 {
				logs = append(logs, found...)
			} else {
				unplaced = append(unplaced, found...)
			}
		}
	}
	return append(logs, s.Select(unplaced, originOf)...)
}

// userFolders lists the folder "User" of each edition that is installed.
func userFolders(env source.Env) (users []string) {
	parents := []string{env.Dir("XDG_CONFIG_HOME", ".config")}
	switch {
	case env.Var("VSCODE_APPDATA") != "" || runtime.GOOS == "darwin":
		parents = append(parents, env.Dir("VSCODE_APPDATA", "Library", "Application Support"))
	case runtime.GOOS == "windows":
		parents = append(parents, env.Dir("APPDATA", "AppData", "Roaming"))
	}
	for _, parent := range slices.Compact(parents) {
		for _, edition := range source.Names(parent) {
			if slices.Contains([]string{"Code", "Code - Insiders", "Code - OSS", "VSCodium"}, edition) {
				users = append(users, filepath.Join(parent, edition, "User"))
			}
		}
	}
	if portable := env.Var("VSCODE_PORTABLE"); portable != "" {
		users = append(users, filepath.Join(portable, "user-data", "User"))
	}
	if server := source.Under(env.Dir("XDG_DATA_HOME", ".local", "share"), "code-server", "User"); runtime.GOOS == "linux" && isDir(server) {
		users = append(users, server)
	}
	return users
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// chatsIn lists the recent chats in a folder. Copilot's own transcript of a chat is
// written at once, so its time tells of work that the log has yet to get.
func chatsIn(s *source.Search, dir string) (logs []source.Log) {
	place := map[string]int{}
	for _, file := range s.List(dir) {
		id, isLog := stem(file)
		if !isLog {
			continue
		}
		log, found := source.Stat(source.Log{Path: filepath.Join(dir, file), Session: id})
		if i, converted := place[id]; found && !converted {
			place[id], logs = len(logs), append(logs, log)
		} else if found && !log.Modified.Before(logs[i].Modified) {
			logs[i] = log
		}
	}
	prompt := filepath.Join(filepath.Dir(dir), transcripts)
	for _, file := range source.Names(prompt) {
		id, _ := stem(file)
		transcript, _ := source.Stat(source.Log{Path: filepath.Join(prompt, file)})
		if time.Since(transcript.Modified) > lag {
			continue
		}
		if _, saved := place[id]; !saved {
			log, _ := source.Stat(source.Log{Path: filepath.Join(dir, id+".jsonl"), Session: id})
			place[id], logs = len(logs), append(logs, log)
		}
		if log := &logs[place[id]]; transcript.Modified.After(log.Modified) {
			log.Modified = transcript.Modified
		}
	}
	return slices.DeleteFunc(logs, func(log source.Log) bool { return log.Modified.Before(s.Since) })
}

func originOf(log source.Log) source.Origin {
	record := source.Sniff(log.Path, func(record lazyjson.Value) bool { return folderIn(record, 0) != "" })
	return source.Origin{Dir: folderIn(record, 0)}
}

// folderIn returns the first folder that a part of a chat gives as the one it works in.
func folderIn(value lazyjson.Value, depth int) string {
	const maxDepth = 8
	if depth > maxDepth {
		return ""
	}
	if dir := cmp.Or(pathOf(value.Get("baseUri")), pathOf(value.Get("cacheKey")), pathOf(value.Get("toolSpecificData", "cwd"))); dir != "" {
		return dir
	}
	for item := range value.Items() {
		if dir := folderIn(item, depth+1); dir != "" {
			return dir
		}
	}
	for _, key := range [...]string{"v", "requests", "result", "metadata", "response"} {
		if inner := value.Get(key); inner.Exists() {
			if dir := folderIn(inner, depth+1); dir != "" {
				return dir
			}
		}
	}
	return ""
}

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
