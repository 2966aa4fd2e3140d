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

const (
	workBuddy = "workbuddy"
	codeBuddy = "codebuddy"

	// Both keep their logs wherever this variable says.
	engineDirVar = "CODEBUDDY_CONFIG_DIR"
)

// Reader is the [source.Reader] for one of the two products.
type Reader struct{ name, displayName, settings string }

// WorkBuddy returns the reader for WorkBuddy.
func WorkBuddy() Reader { return Reader{workBuddy, "WorkBuddy", ""} }

// CodeBuddy returns the reader for CodeBuddy.
func CodeBuddy() Reader { return Reader{codeBuddy, "CodeBuddy", ".codebuddy/settings.json"} }

// Traits implements [source.Reader].
func (r Reader) Traits() source.Traits {
	return source.Traits{
		Name:        r.name,
		DisplayName: r.displayName,
		Retention:   30 * 24 * time.Hour,
		SessionVars: []string{"CODEBUDDY_SESSION_ID"},
		MarkerVars:  []string{"CODEBUDDY_PROJECT_DIR"},
		Claims:      func(env source.Env) bool { return engineOwner(env) == r.name },

		Instructions: "CODEBUDDY.md", Settings: r.settings,
	}
}

func engineDir(env source.Env) string    { return env.Dir(engineDirVar, ".codebuddy") }
func workBuddyDir(env source.Env) string { return env.Dir("WORKBUDDY_CONFIG_DIR", ".workbuddy") }

// engineOwner returns the product that the engine's folder belongs to.
func engineOwner(env source.Env) string {
	dir := filepath.Clean(engineDir(env))
	if dir == filepath.Clean(workBuddyDir(env)) || strings.Contains(strings.ToLower(filepath.Base(dir)), workBuddy) {
		return workBuddy
	}
	return codeBuddy
}

func (r Reader) roots(env source.Env) []string {
	switch owner := engineOwner(env); {
	case r.name == workBuddy && owner == workBuddy:
		return slices.Compact([]string{filepath.Join(workBuddyDir(env)), filepath.Join(engineDir(env))})
	case r.name == workBuddy:
		return []string{workBuddyDir(env)}
	case owner == codeBuddy:
		return []string{engineDir(env)}
	default:
		return []string{source.Env{Home: env.Home}.Dir(engineDirVar, ".codebuddy")}
	}
}

func (r Reader) layout() projects.Layout {
	return projects.Layout{Agent: r.name, Name: folderName, Subagents: projects.BesideSession}
}

func folderName(dir string) string {
	return strings.Join(strings.FieldsFunc(dir, func(r rune) bool { return strings.ContainsRune(`/\:-`, r) }), "-")
}

// Find implements [source.Reader].
func (r Reader) Find(env source.Env, scope source.Scope) (logs []source.Log, err error) {
	for _, root := range r.roots(env) {
		found, findErr := r.layout().Find(root, scope)
		if logs = append(logs, found...); err == nil {
			err = findErr
		}
	}
	return logs, err
}

// Open implements [source.Reader]. The records do not say which product wrote
// them, so a log is WorkBuddy's unless its path says otherwise.
func (r Reader) Open(path string) ([]source.Log, error) {
	if strings.Contains(filepath.ToSlash(path), "/.codebuddy/") != (r.name == codeBuddy) {
		return nil, nil
	}
	return r.layout().Open(path, func(record lazyjson.Value) bool {
		kind := record.Get("type")
		return kind.Is("message") && record.Get("content").IsArray() && record.Any("sessionId", "providerData").Exists() ||
			kind.Is("function_call") && record.Get("callId").Exists()
	})
}

// Scan implements [source.Reader].
func (r Reader) Scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	d := decoder{backups: backupDir(log), isCopyOf: r.layout().Originals(log)}
	return source.ScanLines(log, from, d.decode, yield)
}

// Companions implements [source.Accompanied].
func (r Reader) Companions(log source.Log) []string {
	if log.Thread != "" || log.Session == "" {
		return nil
	}
	return append(r.layout().Companions(log), projects.Files(backupDir(log))...)
}

// SharedFiles lists the traces, and the security audit's logs.
func (r Reader) SharedFiles(env source.Env) (paths []string) {
	for _, root := range r.roots(env) {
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
