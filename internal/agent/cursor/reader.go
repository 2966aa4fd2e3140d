// Package cursor reads Cursor's agent transcripts. It follows public
// descriptions of them, and has not been tried against the program.
package cursor

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

const transcripts = "agent-transcripts"

// Reader returns the reader for Cursor.
func Reader() source.Reader {
	return source.Reader{
		Name: "cursor", DisplayName: "Cursor", SessionVars: []string{"CURSOR_CONVERSATION_ID"}, MarkerVars: []string{"CURSOR_AGENT"},

		Locate: locate, Identify: layout.Identify, Scan: source.Lines(func(b *source.Builder) decoder { return decoder{b: b} }),
	}
}

// Loose names match whether or not Cursor merges runs of dashes.
var layout = projects.Layout{Name: projects.LooseName, Sessions: transcripts, Nested: true, Subagents: projects.BesideSession, Recognises: isMessage}

func isMessage(record lazyjson.Value) bool {
	return record.Get("role").IsString() && record.Get("message", "content").Exists()
}

func locate(s *source.Search) []source.Log {
	logs := layout.Locate(s, s.Dir("CURSOR_CONFIG_DIR", ".cursor"))
	for i := range logs {
		logs[i].Dir = workspace(logs[i].Path, s.Dirs)
	}
	return logs
}

// workspace returns the one of dirs that a log's project is named after. The
// log itself does not say where commands ran.
func workspace(path string, dirs []string) string {
	project, _, _ := strings.Cut(filepath.ToSlash(path), "/"+transcripts+"/")
	for _, dir := range dirs {
		if strings.EqualFold(projects.LooseName(dir), projects.LooseName(filepath.Base(project))) {
			return dir
		}
	}
	return ""
}

type decoder struct {
	b *source.Builder

	Time time.Time `json:"time,omitzero"` // of the last prompt; nothing else has one
}

// Decode reads one record. Records have no ids, so steps are named by their
// place, and no results, so every call stays pending.
func (d *decoder) Decode(record lazyjson.Value) bool {
	if !isMessage(record) {
		return record.Get("type").Is("turn_ended")
	}
	content := record.Get("message", "content")
	text := source.Text(content)
	d.b.Dir = source.AbsPath("", d.b.Log.Dir)
	if record.Get("role").Is("user") {
		if sent := sentAt(text); sent.After(d.Time) {
			d.Time = sent
		}
		d.b.Time = d.Time
		d.b.Hear("", typed(text))
		return true
	}
	d.b.Time = d.Time
	d.b.Say(provenance.Message, "", strings.ReplaceAll(text, "[REDACTED]", ""))
	for block := range content.Items() {
		if block.Get("type").Is("tool_use") {
			id := toolcall.Parse(block.Get("name").String(), block.Get("input"), d.b.Dir).Start(d.b, "")
			d.b.Release(id)
		}
	}
	return true
}

// typed skips whatever precedes the query, such as a note about an image.
func typed(text string) string {
	if start := strings.Index(text, "<user_query>"); start >= 0 {
		text = text[start:]
	}
	return source.Typed(text)
}

// sentAt reads a prompt's time, as in "Monday, Aug 3, 2026, 9:05 PM (UTC+5:30)".
func sentAt(prompt string) time.Time {
	header, _, _ := strings.Cut(prompt, "<user_query>")
	stamp, _ := source.Element(header, "timestamp")
	local, zone, _ := strings.Cut(wording.OneLine(stamp), " (UTC")
	for _, layout := range [...]string{"Monday, Jan 2, 2006, 3:04 PM", "Monday, January 2, 2006, 3:04 PM"} {
		if t, err := time.Parse(layout, local); err == nil {
			return t.Add(-zoneOffset(strings.TrimSuffix(zone, ")")))
		}
	}
	return time.Time{}
}

func zoneOffset(zone string) time.Duration {
	hoursText, minutesText, _ := strings.Cut(zone, ":")
	hours, _ := strconv.Atoi(hoursText)
	minutes, _ := strconv.Atoi(minutesText)
	if strings.HasPrefix(zone, "-") {
		minutes = -minutes
	}
	return time.Duration(hours%24)*time.Hour + time.Duration(minutes%60)*time.Minute
}
