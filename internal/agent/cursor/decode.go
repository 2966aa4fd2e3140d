package cursor

import (
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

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
