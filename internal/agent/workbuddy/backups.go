package workbuddy

import (
	"maps"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// An edit's result does not show the file as it was, but a backup may. One is
// taken during a file's first edit, and of every edited file at each prompt.
const (
	maxBackups    = 100
	maxBackupSize = 4 << 20
)

// fileBackups maps a path to the name of a backup that is still current.
type fileBackups map[string]string

func (d *decoder) snapshot(record lazyjson.Value) {
	tracked := record.Get("snapshot", "trackedFileBackups")
	if record.Get("isSnapshotUpdate").Bool() {
		d.firstBackups(tracked)
		return
	}
	d.Backups = fileBackups{}
	for path, backup := range tracked.Fields() {
		if name := backup.Get("backupFileName").String(); name != "" && len(d.Backups) < maxBackups {
			d.Backups[source.AbsPath(d.b.Dir, path)] = name
		}
	}
}

// firstBackups gives each backup that was taken during a call to that call.
func (d *decoder) firstBackups(tracked lazyjson.Value) {
	running := map[string]openCall{}
	for _, open := range d.Waiting {
		if call := d.b.Lookup(open.ID); call != nil && call.Action == provenance.ActionEdit {
			if _, taken := running[call.Target]; !taken {
				running[call.Target] = open
			}
		}
	}
	for path, backup := range tracked.Fields() {
		open, found := running[source.AbsPath(d.b.Dir, path)]
		if !found || backup.Get("version").Int() != 1 || backup.Get("backupTime").Time().UnixMilli() < open.Time {
			continue
		}
		if edit := &d.b.Lookup(open.ID).Edits[0]; edit.Before == nil {
			d.restore(edit, backup.Get("backupFileName").String())
		}
	}
}

// useBackups gives an edit the backup from the last prompt, unless something
// may have changed the file since.
func (d *decoder) useBackups(call *provenance.Call) {
	switch call.Action {
	case provenance.ActionRead, provenance.ActionSearch:
	case provenance.ActionEdit:
		if name, found := d.Backups[call.Target]; found {
			d.restore(&call.Edits[0], name)
			d.Backups = maps.Clone(d.Backups)
			delete(d.Backups, call.Target)
		}
	case provenance.ActionOther:
		if strings.HasPrefix(call.Tool, "mcp") {
			d.Backups = nil
		}
	default:
		d.Backups = nil
	}
}

// restore sets an edit's Before from a backup. A new file's has no name.
func (d *decoder) restore(edit *provenance.Edit, name string) {
	var before string
	if name != "" {
		content, err := source.ReadFile(filepath.Join(backupDir(d.b.Log), filepath.Base(name)), maxBackupSize)
		if err != nil || !utf8.Valid(content) {
			return
		}
		before = strings.ReplaceAll(string(content), "\r\n", "\n")
	}
	if strings.Contains(before, edit.Old) {
		edit.Before = &before
	}
}
