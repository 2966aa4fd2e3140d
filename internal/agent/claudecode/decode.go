package claudecode

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type decoder struct {
	b        *source.Builder
	isCopyOf func(session lazyjson.Value) bool

	Dir         string  `json:"dir,omitempty"`
	PastCopies  bool    `json:"pastCopies,omitempty"`  // a fork's copies are all at its start
	Named       bool    `json:"named,omitempty"`       // a person gave the session its title
	Attachments bool    `json:"attachments,omitempty"` // this version logs attachments
	Queue       []int64 `json:"queue,omitempty"`       // offsets of prompts that wait to be sent
	Command     int64   `json:"command,omitempty"`     // 1 more than the offset of a command that may be a prompt
	Answered    int64   `json:"answered,omitempty"`    // when the latest response came, in Unix milliseconds
}

func (d *decoder) Decode(record lazyjson.Value) bool {
	switch kind := record.Get("type"); string(kind.Word()) {
	case "user", "assistant":
		d.enter(record)
		if !d.skipCopy(record) {
			if kind.Is("assistant") && !isSynthetic(record) {
				d.takeCommand()
			}
			d.conversation(record)
		}
		return record.Get("message", "content").Exists()
	case "progress":
		// The echo of a subagent's record, which can be its only copy.
		if data := record.Get("data"); data.Get("type").Is("agent_progress") {
			d.enter(record)
			d.b.Thread = cmp.Or(data.Get("agentId").String(), unnamedThread)
			d.b.Time = cmp.Or(data.Get("message", "timestamp").Time(), d.b.Time)
			d.conversation(data.Get("message"))
		}
	case "call-started":
		// It reaches the disk before the response that it is a part of.
		d.enter(record)
		d.takeCommand()
		d.call(record.Get("toolUseId").String(), record)
	case "attachment":
		d.Attachments = true
		if attachment := record.Get("attachment"); attachment.Get("type").Is("queued_command") {
			d.enter(record)
			d.notices(attachment.Get("prompt"))
			d.queuedPrompt(record.Get("uuid").String(), attachment)
		}
	case "queue-operation":
		d.b.Time = record.Get("timestamp").Time()
		d.notices(record.Get("content"))
		d.queueOperation(record)
	case "custom-title":
		d.b.Title, d.Named = record.Get("customTitle").String(), true
	case "ai-title", "summary":
		// A summary that precedes the conversation describes an earlier session.
		if !d.Named && (kind.Is("ai-title") || d.PastCopies) {
			d.b.Title = record.Any("aiTitle", "summary").String()
		}
	case "system":
		if record.Get("subtype").Is("local_command") {
			d.Command = 0
		}
	case "cost-state":
		d.charges(record)
	case "file-history-snapshot", "mode", "permission-mode", "last-prompt":
	default:
		return false
	}
	return true
}

// unnamedThread stands for a subagent in versions that gave it no id.
const unnamedThread = "subagent"

// enter reads the fields that all records of the conversation have.
func (d *decoder) enter(record lazyjson.Value) {
	d.b.ReadHeader(record, &d.Dir)
	d.b.Time = record.Get("timestamp").Time()
	if d.b.Thread == "" && record.Get("isSidechain").Bool() {
		d.b.Thread = cmp.Or(record.Get("agentId").String(), unnamedThread)
	}
	if via := record.Any("entrypoint", "promptSource"); via.IsString() {
		d.b.Headless = bytes.HasPrefix(via.Word(), []byte("sdk"))
	}
}

// skipCopy reports whether a fork copied the record from another session.
// Copied prompts have no mark, so a copied response takes them with it.
func (d *decoder) skipCopy(record lazyjson.Value) bool {
	if d.PastCopies {
		return false
	}
	if d.isCopyOf(record.Get("forkedFrom", "sessionId")) {
		return true
	}
	if !record.Get("type").Is("assistant") || isSynthetic(record) {
		return false
	}
	if d.isCopyOf(record.Any("requestSessionId", "sessionId")) {
		d.b.Discard()
		d.Command = 0
		return true
	}
	d.PastCopies = true
	return false
}

// isSynthetic reports whether the program, not a model, wrote a response.
func isSynthetic(record lazyjson.Value) bool { return record.Get("message", "model").Is("<synthetic>") }

func (d *decoder) conversation(record lazyjson.Value) {
	switch kind := record.Get("type"); {
	case kind.Is("user"):
		d.notices(record.Get("message", "content"))
		d.userMessage(record)
	case kind.Is("assistant") && !isSynthetic(record):
		d.response(record)
	}
}

func (d *decoder) response(record lazyjson.Value) {
	message := record.Get("message")
	d.b.Model = message.Get("model").String()
	if !isHousekeeping(d.b.Thread) {
		d.blocks(record.Get("uuid").String(), message.Get("content"))
	}
	d.b.Use(usage(record))
	d.Answered = max(d.Answered, d.b.Time.UnixMilli())
}

// isHousekeeping reports whether a subagent only compacts the conversation or
// suggests the next prompt. It costs tokens, but is no part of the work.
func isHousekeeping(thread string) bool {
	return strings.HasPrefix(thread, "acompact") || strings.HasPrefix(thread, "aprompt_suggestion")
}

func (d *decoder) blocks(uuid string, content lazyjson.Value) {
	d.b.Say(provenance.Message, uuid, content.String())
	id, count := uuid, 0
	for block := range content.Items() {
		if count++; count > 1 {
			id = source.PartID(uuid, strconv.Itoa(count))
		}
		switch string(block.Get("type").Word()) {
		case "text":
			if text := block.Get("text"); !text.Is("(no content)") {
				d.b.Say(provenance.Message, id, text.String())
			}
		case "thinking":
			d.b.Say(provenance.Reasoning, id, block.Get("thinking").String())
		case "tool_use":
			d.call(block.Get("id").String(), block)
		}
	}
}

func (d *decoder) call(id string, use lazyjson.Value) {
	toolcall.Parse(use.Get("name").String(), use.Get("input"), d.Dir).Start(d.b, id)
}
