// Package workbuddy reads the session logs of WorkBuddy and CodeBuddy, which
// are one engine under two names.
package workbuddy

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A product is one of the two.
type product string

const (
	workBuddy product = "workbuddy"
	codeBuddy product = "codebuddy"

	// Both keep their logs wherever this variable says.
	engineDirVar = "CODEBUDDY_CONFIG_DIR"
)

// WorkBuddy returns the reader for WorkBuddy.
func WorkBuddy() source.Reader { return workBuddy.reader("WorkBuddy", "") }

// CodeBuddy returns the reader for CodeBuddy.
func CodeBuddy() source.Reader { return codeBuddy.reader("CodeBuddy", ".codebuddy/settings.json") }

func (p product) reader(displayName, settings string) source.Reader {
	return source.Reader{
		Name: string(p), DisplayName: displayName, Retention: 30 * 24 * time.Hour, Instructions: "CODEBUDDY.md", Settings: settings,
		SessionVars: []string{"CODEBUDDY_SESSION_ID"}, MarkerVars: []string{"CODEBUDDY_PROJECT_DIR"},
		Claims: func(env source.Env) bool { return engineOwner(env) == p },

		Locate: p.locate, Identify: p.identify, Companions: companions, SharedFiles: p.sharedFiles,
		Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b, isCopyOf: layout.Originals(b.Log)} }),
	}
}

func engineDir(env source.Env) string    { return env.Dir(engineDirVar, ".codebuddy") }
func workBuddyDir(env source.Env) string { return env.Dir("WORKBUDDY_CONFIG_DIR", ".workbuddy") }

// engineOwner returns the product that the engine's folder belongs to.
func engineOwner(env source.Env) product {
	dir := filepath.Clean(engineDir(env))
	if dir == filepath.Clean(workBuddyDir(env)) || strings.Contains(strings.ToLower(filepath.Base(dir)), string(workBuddy)) {
		return workBuddy
	}
	return codeBuddy
}

func (p product) roots(env source.Env) []string {
	switch owner := engineOwner(env); {
	case p == workBuddy && owner == workBuddy:
		return slices.Compact([]string{filepath.Join(workBuddyDir(env)), filepath.Join(engineDir(env))})
	case p == workBuddy:
		return []string{workBuddyDir(env)}
	case owner == codeBuddy:
		return []string{engineDir(env)}
	default:
		return []string{source.Env{Home: env.Home}.Dir(engineDirVar, ".codebuddy")}
	}
}

var layout = projects.Layout{Name: folderName, Subagents: projects.BesideSession, Recognises: isConversation}

func folderName(dir string) string {
	return strings.Join(strings.FieldsFunc(dir, func(r rune) bool { return strings.ContainsRune(`/\:-`, r) }), "-")
}

func isConversation(record lazyjson.Value) bool {
	kind := record.Get("type")
	return kind.Is("message") && record.Get("content").IsArray() && record.Any("sessionId", "providerData").Exists() ||
		kind.Is("function_call") && record.Get("callId").Exists()
}

func (p product) locate(s *source.Search) (logs []source.Log) {
	for _, root := range p.roots(s.Env) {
		logs = append(logs, layout.Locate(s, root)...)
	}
	return logs
}

// identify takes a log for WorkBuddy's unless its path says otherwise, since the
// records do not say which product wrote them.
func (p product) identify(s *source.Search, log source.Log) []source.Log {
	if strings.Contains(filepath.ToSlash(log.Path), "/.codebuddy/") != (p == codeBuddy) {
		return nil
	}
	return layout.Identify(s, log)
}

func companions(log source.Log) []string {
	if log.Thread != "" || log.Session == "" {
		return nil
	}
	return append(layout.Companions(log), projects.Files(backupDir(log))...)
}

// sharedFiles lists the traces, and the security audit's logs.
func (p product) sharedFiles(env source.Env) (paths []string) {
	for _, root := range p.roots(env) {
		if root != "" {
			paths = slices.Concat(paths, projects.Files(filepath.Join(root, "traces")), projects.Files(filepath.Join(root, "audit-log")))
		}
	}
	return paths
}

// backupDir returns the folder with the earlier versions of a session's files.
func backupDir(log source.Log) string {
	root := filepath.Join(log.Path, "..", "..", "..")
	if log.Thread != "" {
		root = filepath.Join(root, "..", "..")
	}
	return filepath.Join(root, "file-history", filepath.Base(log.Session))
}
