package workbuddy

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type decoder struct {
	b        *source.Builder
	isCopyOf func(session lazyjson.Value) bool

	Dir     string      `json:"dir,omitempty"`
	Copying bool        `json:"copying,omitempty"` // among the records that a fork copied
	Named   bool        `json:"named,omitempty"`   // a person gave the session its title
	Last    string      `json:"last,omitempty"`    // the id of the latest record of the conversation
	Asked   string      `json:"asked,omitempty"`   // the parentId of the latest message in the user's role
	Waiting []openCall  `json:"waiting,omitempty"`
	Backups fileBackups `json:"backups,omitempty"`
}

// An openCall has no result yet.
type openCall struct {
	Record string `json:"record"` // what its result has as parentId
	ID     string `json:"id"`
	Time   int64  `json:"time"`
}

func (d *decoder) Decode(record lazyjson.Value) bool {
	if session := record.Get("sessionId"); session.Exists() {
		d.Copying = d.isCopyOf(session)
	}
	if d.Copying {
		return true
	}
	d.b.ReadHeader(record, &d.Dir)
	provider := record.Get("providerData")
	d.b.Time, d.b.Model = record.Get("timestamp").Time(), provider.Any("model", "requestModelName", "requestModelId").String()
	d.b.Follows = d.follow(record)
	switch kind := record.Get("type"); string(kind.Word()) {
	case "message":
		d.message(record)
	case "reasoning":
		if !provider.Get("agent").Is("compact") {
			d.b.Say(provenance.Reasoning, stepID(record), cmp.Or(source.Text(record.Get("rawContent")), source.Text(record.Get("content"))))
		}
	case "function_call":
		d.call(record)
	case "function_call_result":
		d.result(record)
		return true
	case "file-history-snapshot":
		d.snapshot(record)
	case "custom-title":
		d.b.Title, d.Named = record.Get("customTitle").String(), true
	case "ai-title":
		if !d.Named {
			d.b.Title = record.Get("aiTitle").String()
		}
	case "summary", "topic", "session-meta":
	default:
		return false
	}
	d.usage(record)
	return true
}

// follow returns the parent of a message in the user's role. Where a provider
// repeats its ids, two messages can have the same one without being branches.
func (d *decoder) follow(record lazyjson.Value) (parent string) {
	if record.Get("role").Is("user") {
		asked := record.Get("parentId").String()
		if asked != d.Asked || asked != d.Last {
			parent = asked
		}
		d.Asked = asked
	}
	if record.Get("parentId").Exists() {
		d.Last = record.Get("id").String()
	}
	return parent
}

// stepID names a step of text. A record's id is its provider's id for the
// response, which some providers repeat, so the record's time is a part of it.
func stepID(record lazyjson.Value) string {
	id := record.Get("id").String()
	if id == "" || record.Get("role").Is("user") {
		return id
	}
	return record.Get("type").String() + "-" + id + "-" + strings.Trim(string(record.Get("timestamp").Raw()), `"`)
}

func (d *decoder) message(record lazyjson.Value) {
	provider := record.Get("providerData")
	if provider.Get("agent").Is("compact") {
		return
	}
	for _, flag := range [...]string{"isMeta", "isSummary", "isCompactInternal", "skipRun"} {
		if provider.Get(flag).Bool() || record.Get(flag).Bool() {
			return
		}
	}
	switch role := record.Get("role"); {
	case role.Is("assistant"):
		d.b.Say(provenance.Message, stepID(record), source.Text(record.Get("content")))
	case role.Is("user"):
		d.b.Hear(stepID(record), typed(record.Get("content")))
	}
}

// typed returns a slash command as it was typed, not the text it stands for.
func typed(content lazyjson.Value) string {
	for block := range content.Items() {
		if command := block.Get("providerData", "content").String(); strings.HasPrefix(command, "/") {
			return command
		}
	}
	return source.Typed(source.Text(content))
}

func (d *decoder) call(record lazyjson.Value) {
	const maxWaiting = 32
	use := toolcall.Parse(record.Get("name").String(), record.Get("arguments").Embedded(), d.Dir)
	d.useBackups(&use.Call)
	id := use.Start(d.b, record.Get("callId").String())
	recent := d.Waiting[max(0, len(d.Waiting)-maxWaiting):]
	d.Waiting = append(recent[:len(recent):len(recent)], openCall{record.Get("id").String(), id, d.b.Time.UnixMilli()})
}

// result finishes a call. Its status is "completed" even after a failure, and
// its timestamp is the call's, so it does not say when the call ended.
func (d *decoder) result(record lazyjson.Value) {
	detail := record.Get("providerData", "toolResult")
	raw, status := detail.Get("rawResponse"), record.Get("status")
	outcome := source.Result{
		Failed: detail.Get("error").Exists() && !detail.Get("error").Is("") || status.Exists() && !status.Is("completed") ||
			raw.Get("is_error").Bool() || raw.Get("interrupted").Bool() || raw.Get("sandboxDenied").Bool(),
		ExitCode: int(raw.Get("exitCode").Int()),
		Output:   func() string { return cmp.Or(source.Text(record.Get("output")), detail.Get("error").String()) },
		Detail:   raw,
	}
	id := d.answered(record)
	if call := d.b.Answered(id); call != nil {
		outcome = outcome.AfterEcho(call, raw.Exists())
		outcome.Failed = outcome.Failed || !detail.Exists() && strings.HasPrefix(outcome.Output(), "Error: ")
		d.b.Time = time.Time{}
		toolcall.Finish(d.b, id, outcome)
	}
}

// answered returns the id of the call that a result is for, and stops waiting
// for it. A result without a callId belongs to its parent record.
func (d *decoder) answered(result lazyjson.Value) string {
	id := result.Get("callId").String()
	for i, call := range d.Waiting {
		if call.ID == id || id == "" && result.Get("parentId").Is(call.Record) {
			d.Waiting = append(d.Waiting[:i:i], d.Waiting[i+1:]...)
			return call.ID
		}
	}
	return id
}

// usage adds a response's tokens, which its last record has in three forms.
func (d *decoder) usage(record lazyjson.Value) {
	provider := record.Get("providerData")
	own, raw, common := provider.Get("usage"), provider.Get("rawUsage"), record.Get("message", "usage")
	if !own.Exists() && !raw.Exists() && !common.Exists() {
		return
	}
	var cached int64
	for details := range own.Get("inputTokensDetails").Items() {
		cached += details.Get("cached_tokens").Int()
	}
	tokens := provenance.Tokens{
		Input:  cmp.Or(own.Get("inputTokens").Int(), raw.Get("prompt_tokens").Int(), common.Get("input_tokens").Int()),
		Output: cmp.Or(own.Get("outputTokens").Int(), raw.Get("completion_tokens").Int(), common.Get("output_tokens").Int()),
		CacheRead: cmp.Or(cached, common.Get("cache_read_input_tokens").Int(),
			raw.Get("prompt_tokens_details", "cached_tokens").Int(), raw.Get("prompt_cache_hit_tokens").Int()),
		CacheWrite: cmp.Or(common.Get("cache_creation_input_tokens").Int(), raw.Get("cache_creation_input_tokens").Int()),
	}
	d.b.Use(provenance.Usage{
		ID:        cmp.Or(provider.Get("messageId").String(), record.Get("id").String()),
		Requested: provider.Get("requestModelId").String(),
		Trace:     provider.Get("traceId").String(),
		Tokens:    source.Uncached(tokens),
	})
}
