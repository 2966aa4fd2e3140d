// Package droid reads the session logs of Factory Droid. A subagent has a log of
// its own, which names the session that called it.
package droid

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/agent/projects"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Reader returns the reader for Factory Droid.
func Reader() source.Reader {
	return source.Reader{
		Name: "droid", DisplayName: "Factory Droid", Settings: ".factory/settings.json",
		MarkerVars: []string{"FACTORY_DISABLE_SETTINGS_PERSISTENCE"},

		Locate: locate, Identify: projects.Flat(originOf).Identify, Scan: source.Lines(newDecoder),
		Companions: func(log source.Log) []string { return source.Existing(settingsOf(log)) },
	}
}

func originOf(header lazyjson.Value) source.Origin {
	if !header.Get("type").Is("session_start") || !header.Any("owner", "title").IsString() {
		return source.Origin{}
	}
	origin := source.Origin{Session: header.Get("id").String(), Dir: source.AbsPath("", header.Get("cwd").String())}
	if caller := header.Get("callingSessionId").String(); caller != "" {
		origin.Session, origin.Thread = caller, origin.Session
	}
	return origin
}

func locate(s *source.Search) []source.Log {
	s.Sessions = nil // Droid names none to its shell, so they are other agents'
	return projects.Flat(originOf).Locate(s, source.Under(s.Dir("FACTORY_HOME_OVERRIDE"), ".factory", "sessions"))
}

// settingsOf names a session's own settings. The user's, which hold keys, are elsewhere.
func settingsOf(log source.Log) string {
	stem, _ := source.Stem(log.Path, ".jsonl")
	return stem + ".settings.json"
}

type decoder struct {
	b        *source.Builder
	settings func() lazyjson.Value

	Time     time.Time `json:"time,omitzero"` // of the last message; nothing else has one
	Prompted bool      `json:"prompted,omitempty"`
}

func newDecoder(b *source.Builder) decoder {
	return decoder{b: b, settings: sync.OnceValue(func() lazyjson.Value { return source.ReadJSON(settingsOf(b.Log), 1<<20) })}
}

func (d *decoder) Decode(record lazyjson.Value) (known bool) {
	switch string(record.Get("type").Word()) {
	case "session_start":
		origin := originOf(record)
		d.b.ID, d.b.Dir = cmp.Or(d.b.ID, origin.Session), origin.Dir
		for tag := range d.settings().Get("tags").Items() {
			d.b.Headless = d.b.Headless || tag.Get("name").Is("exec") && d.b.Thread == ""
		}
	case "message":
		d.Time = cmp.Or(record.Get("timestamp").Time(), d.Time)
		d.b.Time = d.Time
		switch id, message := record.Get("id").String(), record.Get("message"); {
		case message.Get("role").Is("assistant"):
			d.response(id, message)
		case message.Get("role").Is("user"):
			d.userMessage(id, message)
		default:
			return false
		}
	case "agent_turn_outcome":
		d.totals()
	case "todo_state", "compaction_state", "session_end":
	default:
		return false
	}
	return true
}

// isMachines reports whether a message is one that only the model or only the person sees.
func isMachines(message lazyjson.Value) bool {
	return message.Get("visibility").Is("llm_only") || message.Get("visibility").Is("user_only")
}

func (d *decoder) userMessage(id string, message lazyjson.Value) {
	texts := []string{source.Typed(message.Get("content").String())}
	for block := range message.Get("content").Items() {
		if block.Get("type").Is("tool_result") {
			d.result(block)
		} else if text := source.Typed(block.Get("text").String()); text != "" {
			texts = append(texts, text)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	if text == "" || isMachines(message) || text == "Request cancelled by user" || text == "Request interrupted by user" {
		return
	}
	if d.b.Hear(id, text); !d.Prompted && d.b.Thread == "" {
		d.Prompted, d.b.Title = true, source.OwnTitle(d.title(), text)
	}
}

// title reads the first record again, since a cursor may hold none of its text.
func (d *decoder) title() string {
	title := source.RecordAt(d.b.Log.Path, 0).Any("sessionTitle", "title").String()
	if title == "New Session" {
		return ""
	}
	return title
}

func (d *decoder) response(id string, message lazyjson.Value) {
	if isMachines(message) {
		return
	}
	if d.b.Model = message.Get("modelId").String(); d.b.Model == "" {
		d.b.Model = d.settings().Get("model").String()
	}
	goesOn := false
	d.b.SayBlocks(provenance.Message, id, message.Get("content"), func(_ string, block lazyjson.Value) {
		use := toolcall.Parse(block.Get("name").String(), block.Get("input"), d.b.Dir)
		if use.Action == provenance.ActionCommand {
			use.Description = cmp.Or(use.Description, use.Input.Get("summary").String())
		}
		use.Start(d.b, block.Get("id").String())
		goesOn = true
	})
	if !goesOn {
		d.totals()
	}
}

// totals counts the session's tokens, which are logged only as sums.
func (d *decoder) totals() {
	d.b.Use(provenance.Usage{
		ID: provenance.RunningTotal + cmp.Or(d.b.Thread, d.b.ID), Time: d.Time, Model: d.settings().Get("model").String(),
		Tokens: source.Tokens(d.settings().Get("tokenUsage"), "inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens"),
	})
}

func (d *decoder) result(block lazyjson.Value) {
	id := block.Get("tool_use_id").String()
	call := d.b.Answered(id)
	if call == nil {
		return
	}
	text := source.Text(block.Get("content"))
	result := source.Result{Failed: block.Get("is_error").Bool(), Output: func() string { return text }}
	var detail lazyjson.Value
	switch call.Action {
	case provenance.ActionCommand:
		if firstLine, _, _ := strings.Cut(text, "\n"); result.Failed {
			result.ExitCode = source.ExitCodeAfter("(exit code: ", firstLine)
		}
		text = strings.TrimSpace(strings.TrimSuffix(text, "[Process exited with code 0]"))
	case provenance.ActionEdit:
		detail = lazyjson.Parse([]byte(text))
		result.Failed = result.Failed || detail.Get("success").Exists() && !detail.Get("success").Bool()
	}
	toolcall.Finish(d.b, id, result)
	if len(call.Edits) == 1 && call.Edits[0].Op == provenance.OpReplace && !d.b.Log.Brief {
		call.Edits[0].Hunks = hunks(detail)
	}
}

// hunks converts the lines of an edit's diff. It returns nil if some are missing.
func hunks(detail lazyjson.Value) (all []provenance.Hunk) {
	nextOld, nextNew, added := 1, 1, int64(0)
	for line := range detail.Get("diffLines").Items() {
		oldNumber, newNumber := int(line.Get("lineNumber", "old").Int()), int(line.Get("lineNumber", "new").Int())
		if oldNumber <= 0 && newNumber <= 0 {
			continue // it stands for lines that are left out
		}
		if skipped := max(oldNumber-nextOld, newNumber-nextNew, 0); skipped > 0 || all == nil {
			nextOld, nextNew = nextOld+skipped, nextNew+skipped
			all = append(all, provenance.Hunk{OldStart: nextOld, NewStart: nextNew})
		}
		sign := " "
		switch string(line.Get("type").Word()) {
		case "added":
			sign, nextNew, added = "+", nextNew+1, added+1
		case "removed":
			sign, nextOld = "-", nextOld+1
		default:
			nextOld, nextNew = nextOld+1, nextNew+1
		}
		last := &all[len(all)-1]
		last.Lines = append(last.Lines, sign+strings.TrimSuffix(line.Get("content").String(), "\r"))
	}
	if count := detail.Get("linesAdded"); count.Exists() && count.Int() != added {
		return nil
	}
	return all
}
