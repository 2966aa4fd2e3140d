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

type state struct {
	Dir         string  `json:"dir,omitempty"`
	PastCopies  bool    `json:"pastCopies,omitempty"`  // a fork's copies are all at its start
	Named       bool    `json:"named,omitempty"`       // a person gave the session its title
	Attachments bool    `json:"attachments,omitempty"` // this version logs attachments
	Queue       []int64 `json:"queue,omitempty"`       // offsets of prompts that wait to be sent
	Command     int64   `json:"command,omitempty"`     // 1 more than the offset of a command that may be a prompt
	Answered    int64   `json:"answered,omitempty"`    // when the latest response came, in Unix milliseconds
}

type decoder struct {
	path     string
	isCopyOf func(session lazyjson.Value) bool
}

func (d decoder) decode(s *state, record lazyjson.Value, b *source.Builder) bool {
	switch kind := record.Get("type"); string(kind.Word()) {
	case "user", "assistant":
		enter(s, record, b)
		if !d.skipCopy(s, record, b) {
			if kind.Is("assistant") && !isSynthetic(record) {
				d.takeCommand(s, b)
			}
			conversation(s, record, b)
		}
		return record.Get("message", "content").Exists()
	case "progress":
		// The echo of a subagent's record, which can be its only copy.
		if data := record.Get("data"); data.Get("type").Is("agent_progress") {
			enter(s, record, b)
			b.Thread = cmp.Or(data.Get("agentId").String(), unnamedThread)
			b.Time = cmp.Or(data.Get("message", "timestamp").Time(), b.Time)
			conversation(s, data.Get("message"), b)
		}
	case "call-started":
		// It reaches the disk before the response that it is a part of.
		enter(s, record, b)
		d.takeCommand(s, b)
		call(s, record.Get("toolUseId").String(), record, b)
	case "attachment":
		s.Attachments = true
		if attachment := record.Get("attachment"); attachment.Get("type").Is("queued_command") {
			enter(s, record, b)
			notices(attachment.Get("prompt"), b)
			queuedPrompt(record.Get("uuid").String(), attachment, b)
		}
	case "queue-operation":
		b.Time = record.Get("timestamp").Time()
		notices(record.Get("content"), b)
		d.queueOperation(s, record, b)
	case "custom-title":
		b.Title, s.Named = record.Get("customTitle").String(), true
	case "ai-title", "summary":
		// A summary that precedes the conversation describes an earlier session.
		if !s.Named && (kind.Is("ai-title") || s.PastCopies) {
			b.Title = record.Any("aiTitle", "summary").String()
		}
	case "system":
		if record.Get("subtype").Is("local_command") {
			s.Command = 0
		}
	case "cost-state":
		charges(s, record, b)
	case "file-history-snapshot", "mode", "permission-mode", "last-prompt":
	default:
		return false
	}
	return true
}

// unnamedThread stands for a subagent in versions that gave it no id.
const unnamedThread = "subagent"

// enter reads the fields that all records of the conversation have.
func enter(s *state, record lazyjson.Value, b *source.Builder) {
	b.ReadHeader(record, &s.Dir)
	b.Time = record.Get("timestamp").Time()
	if b.Thread == "" && record.Get("isSidechain").Bool() {
		b.Thread = cmp.Or(record.Get("agentId").String(), unnamedThread)
	}
	if via := record.Any("entrypoint", "promptSource"); via.IsString() {
		b.Headless = bytes.HasPrefix(via.Word(), []byte("sdk"))
	}
}

// skipCopy reports whether a fork copied the record from another session.
// Copied prompts have no mark, so a copied response takes them with it.
func (d decoder) skipCopy(s *state, record lazyjson.Value, b *source.Builder) bool {
	if s.PastCopies {
		return false
	}
	if d.isCopyOf(record.Get("forkedFrom", "sessionId")) {
		return true
	}
	if !record.Get("type").Is("assistant") || isSynthetic(record) {
		return false
	}
	if d.isCopyOf(record.Any("requestSessionId", "sessionId")) {
		b.Discard()
		s.Command = 0
		return true
	}
	s.PastCopies = true
	return false
}

// isSynthetic reports whether the program, not a model, wrote a response.
func isSynthetic(record lazyjson.Value) bool { return record.Get("message", "model").Is("<synthetic>") }

func conversation(s *state, record lazyjson.Value, b *source.Builder) {
	switch kind := record.Get("type"); {
	case kind.Is("user"):
		notices(record.Get("message", "content"), b)
		userMessage(s, record, b)
	case kind.Is("assistant") && !isSynthetic(record):
		response(s, record, b)
	}
}

func response(s *state, record lazyjson.Value, b *source.Builder) {
	message := record.Get("message")
	b.Model = message.Get("model").String()
	if !isHousekeeping(b.Thread) {
		blocks(s, record.Get("uuid").String(), message.Get("content"), b)
	}
	b.Use(usage(record))
	s.Answered = max(s.Answered, b.Time.UnixMilli())
}

// isHousekeeping reports whether a subagent only compacts the conversation or
// suggests the next prompt. It costs tokens, but is no part of the work.
func isHousekeeping(thread string) bool {
	return strings.HasPrefix(thread, "acompact") || strings.HasPrefix(thread, "aprompt_suggestion")
}

func blocks(s *state, uuid string, content lazyjson.Value, b *source.Builder) {
	b.Say(provenance.Message, uuid, content.String())
	id, count := uuid, 0
	for block := range content.Items() {
		if count++; count > 1 {
			id = source.PartID(uuid, strconv.Itoa(count))
		}
		switch string(block.Get("type").Word()) {
		case "text":
			if text := block.Get("text"); !text.Is("(no content)") {
				b.Say(provenance.Message, id, text.String())
			}
		case "thinking":
			b.Say(provenance.Reasoning, id, block.Get("thinking").String())
		case "tool_use":
			call(s, block.Get("id").String(), block, b)
		}
	}
}

func call(s *state, id string, use lazyjson.Value, b *source.Builder) {
	description, parsed := toolcall.Parse(use.Get("name").String(), use.Get("input"), s.Dir)
	toolcall.Started(b, b.Call(id, description, parsed).ID, use.Get("input"))
}
