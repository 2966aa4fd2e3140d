package cline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type decoder struct {
	b *source.Builder

	Time     time.Time `json:"time,omitzero"` // not every message has one
	Planning bool      `json:"planning,omitempty"`
	Batches  []batch   `json:"batches,omitempty"` // of the latest response
}

func (d *decoder) Decode(record lazyjson.Value) (known bool) {
	if h := record.Get(headerKey); h.IsObject() {
		d.b.ID, d.b.Version, d.b.Title = cmp.Or(d.b.ID, h.Get("id").String()), h.Get("version").String(), h.Get("title").String()
		d.b.Dir, d.b.Headless, d.Time = source.AbsPath("", h.Get("cwd").String()), h.Get("headless").Bool(), h.Get("startTime").Time()
		return true
	}
	d.Time = cmp.Or(record.Get("ts").Time(), d.Time)
	d.b.Time = d.Time
	switch role := record.Get("role"); {
	case role.Is("user"):
		d.user(record)
	case role.Is("assistant"):
		d.response(record)
	default:
		return false
	}
	return true
}

func (d *decoder) user(message lazyjson.Value) {
	d.b.Hear(message.Get("id").String(), typed(message))
	for block := range message.Get("content").Items() {
		if block.Get("type").Is("tool_result") {
			d.result(block)
		} else if mode, wrapped := strings.CutPrefix(block.Get("text").String(), `<user_input mode="`); wrapped {
			d.Planning = strings.HasPrefix(mode, `plan"`)
		}
	}
}

func (d *decoder) response(message lazyjson.Value) {
	id, content, metrics := message.Get("id").String(), message.Get("content"), message.Get("metrics")
	d.b.Model, d.Batches = message.Get("modelInfo", "id").String(), nil
	tokens := source.Uncached(source.Tokens(metrics, "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"))
	d.b.Use(provenance.Usage{ID: id, Tokens: tokens, USD: metrics.Get("cost").Float()})
	if isInjected(message) {
		return
	}
	// There is no tool for proposing a plan: it is the reply that ends a turn in plan mode.
	says := provenance.Message
	isCall := func(block lazyjson.Value) bool { return block.Get("type").Is("tool_use") }
	if d.Planning && !slices.ContainsFunc(slices.Collect(content.Items()), isCall) {
		says = provenance.Plan
	}
	d.b.SayBlocks(says, id, content, func(part string, use lazyjson.Value) {
		if use.Get("name").Is("submit_and_exit") {
			d.b.Say(provenance.Message, part, use.Get("input", "summary").String())
		} else {
			d.call(use)
		}
	})
}

// isInjected reports whether Cline has marked a message as its own.
func isInjected(message lazyjson.Value) bool {
	metadata := message.Get("metadata")
	shownAs, span := metadata.Get("displayRole"), metadata.Get("userRunSpan")
	return shownAs.Is("system") || shownAs.Is("status") || shownAs.Is("error") ||
		message.Get("role").Is("user") && (metadata.Get("kind").Exists() || span.Exists() && span.Int() == 0)
}

// typed returns what a person typed in a message, or "" if Cline wrote it.
func typed(message lazyjson.Value) string {
	if isInjected(message) {
		return ""
	}
	text := source.Text(message.Get("content"))
	if before, _, inner, _, wrapped := cutElement(text, "user_input"); wrapped && source.Typed(before) == "" {
		text = inner
	}
	if before, _, _, after, found := cutElement(text, "mode_notice"); found {
		text = before + after
	}
	// A slash command is replaced by its instructions.
	if before, attributes, _, after, found := cutElement(text, "user_command"); found {
		text = before + "/" + strings.Trim(strings.TrimPrefix(attributes, " slash="), `"`) + after
	}
	text = source.Typed(text)
	for _, start := range [...]string{"[SYSTEM]", "[TASK RESUMPTION]", "The user approved switching to act mode."} {
		if strings.HasPrefix(text, start) {
			return ""
		}
	}
	return text
}

// cutElement splits text around an element, from its first start to its last end.
func cutElement(text, tag string) (before, attributes, inner, after string, found bool) {
	before, rest, _ := strings.Cut(text, "<"+tag)
	attributes, rest, _ = strings.Cut(rest, ">")
	end := strings.LastIndex(rest, "</"+tag+">")
	if end < 0 {
		return "", "", "", "", false
	}
	return before, attributes, rest[:end], rest[end+len("</"+tag+">"):], true
}
