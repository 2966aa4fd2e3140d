package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

type decoder struct {
	b *source.Builder

	Thread   string `json:"thread,omitempty"` // the log's own id
	Model    string `json:"model,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
	Prompted bool   `json:"prompted,omitempty"`

	// A subagent's log, and an older fork's, starts with a copy of its parent's.
	// Newer logs say where the copy ends, and older ones only when it was made.
	FirstOrdinal int64     `json:"firstOrdinal,omitempty"`
	CopiedAt     time.Time `json:"copiedAt,omitzero"`

	PerResponse bool  `json:"perResponse,omitempty"` // usage has records of its own
	TotalTokens int64 `json:"totalTokens,omitempty"`

	Turns source.Rollbacks `json:"turns,omitzero"`

	Scripts   []script  `json:"scripts,omitempty"`
	Processes []process `json:"processes,omitempty"`
}

func (d *decoder) Decode(record lazyjson.Value) (known bool) {
	kind, payload := record.Get("type"), record.Get("payload")
	if !kind.IsString() || !payload.IsObject() {
		return false
	}
	d.b.Time, d.b.Model = record.Get("timestamp").Time(), d.Model
	if d.isCopy(record) {
		return true
	}
	switch string(kind.Word()) {
	case "session_meta":
		d.start(payload)
	case "turn_context":
		d.Model = cmp.Or(payload.Get("model").String(), d.Model)
		d.Cwd = cmp.Or(source.AbsPath("", payload.Get("cwd").String()), d.Cwd)
	case "token_usage_record":
		d.PerResponse = true
		d.b.Use(provenance.Usage{
			ID: payload.Get("response_id").String(), Model: payload.Get("model").String(), Tokens: tokens(payload.Get("usage")),
		})
	case "response_item":
		d.responseItem(payload)
	case "event_msg":
		d.event(payload, record.Get("ordinal").Int())
	default:
		return false
	}
	return true
}

func (d *decoder) start(payload lazyjson.Value) {
	if d.Thread != "" {
		return
	}
	origin := parseOrigin(payload)
	d.Thread, d.Cwd = origin.Thread, origin.Dir
	d.b.Header = source.Header{
		ID: cmp.Or(d.b.ID, origin.Session), Dir: origin.Dir,
		Version: payload.Get("cli_version").String(), Headless: payload.Get("originator").Is("codex_exec"),
	}
	d.FirstOrdinal = payload.Get("subagent_history_start_ordinal").Int()
	// A fork that points into its parent's log would count the parent's last
	// response again in its first running total.
	d.PerResponse = payload.Get("history_base").Exists()
	if payload.Get("forked_from_id").Exists() && d.FirstOrdinal == 0 && !d.PerResponse {
		d.CopiedAt = d.b.Time
	}
}

// isCopy reports whether a record repeats one of the parent's. Ids of threads
// and turns sort by time, so a thread's own turns have ids above its own.
func (d *decoder) isCopy(record lazyjson.Value) bool {
	const longestCopy = 5 * time.Second
	if d.CopiedAt.IsZero() {
		ordinal := record.Get("ordinal")
		return ordinal.Exists() && ordinal.Int() < d.FirstOrdinal
	}
	payload := record.Get("payload")
	ownTurn := payload.Get("type").Is("task_started") && payload.Get("turn_id").String() > d.Thread
	if ownTurn || d.b.Time.Sub(d.CopiedAt) > longestCopy {
		d.CopiedAt = time.Time{}
		return false
	}
	d.TotalTokens = cmp.Or(payload.Get("info", "total_token_usage", "total_tokens").Int(), d.TotalTokens)
	return true
}

// event reads what Codex showed its user. Text is taken from here and not from
// the model's context, which has injected text in the user's role.
func (d *decoder) event(event lazyjson.Value, ordinal int64) {
	switch string(event.Get("type").Word()) {
	case "item_completed":
		d.item(event.Get("item"), ordinal)
	case "user_message":
		d.prompt("", event.Get("message").String())
	case "agent_message":
		d.b.Say(provenance.Message, "", event.Get("message").String())
	case "agent_reasoning", "agent_reasoning_raw_content":
		d.b.Say(provenance.Reasoning, "", event.Get("text").String())
	case "patch_apply_end":
		d.fileChange(event.Get("call_id").String(), event, event.Get("success").Bool())
	case "token_count":
		d.runningTotal(event.Get("info"))
	case "thread_name_updated":
		d.b.Title = event.Get("thread_name").String()
	case "thread_rolled_back":
		d.Turns.Back(event.Get("num_turns").Int())
	case "task_complete", "turn_aborted":
		d.abandonScripts()
	}
}

func (d *decoder) item(item lazyjson.Value, ordinal int64) {
	id := item.Get("id").String()
	// Some providers give every message the same id.
	textID := id + "@" + strconv.FormatInt(ordinal, 10)
	switch string(item.Get("type").Word()) {
	case "UserMessage":
		d.prompt(textID, strings.Join(texts(item.Get("content")), "\n"))
	case "AgentMessage":
		d.b.Say(provenance.Message, textID, strings.Join(texts(item.Get("content")), ""))
	case "Plan":
		d.b.Say(provenance.Plan, textID, item.Get("text").String())
	case "Reasoning":
		thoughts := slices.Concat(texts(item.Get("summary_text")), texts(item.Get("raw_content")))
		d.b.Say(provenance.Reasoning, textID, strings.Join(thoughts, "\n\n"))
	case "FileChange":
		d.fileChange(id, item, item.Get("status").Is("completed"))
	case "CommandExecution":
		d.commandExecution(id, item)
	case "McpToolCall", "DynamicToolCall", "CollabAgentToolCall":
		if item.Get("server").IsString() {
			id = d.servedCall(id, item)
		}
		if item.Get("status").Is("failed") {
			d.b.Finish(id, source.Result{Failed: true, Output: func() string {
				return cmp.Or(item.Get("error", "message").String(), strings.Join(texts(item.Get("result", "content")), "\n"))
			}})
		}
	}
}

func (d *decoder) prompt(id, text string) {
	if d.b.Thread != "" {
		d.b.Instruct(source.Typed(text))
		return
	}
	// Editors put open files and selections before what the person typed.
	if _, typed, wrapped := strings.Cut(text, "## My request for Codex:"); wrapped {
		text = typed
	}
	d.b.Follows = d.Turns.Next()
	d.b.Hear(id, source.Typed(text))
	if !d.Prompted {
		d.Prompted, d.b.Title = true, source.OwnTitle(threadName(homeOf(d.b.Log.Path), d.Thread), text)
	}
}

// runningTotal counts usage in logs that have only totals. A total is repeated
// until the next response, and may start again when the session is resumed.
func (d *decoder) runningTotal(info lazyjson.Value) {
	total := info.Get("total_token_usage", "total_tokens").Int()
	if d.PerResponse || total == 0 || total == d.TotalTokens {
		return
	}
	d.TotalTokens = total
	d.b.Use(provenance.Usage{Tokens: tokens(info.Get("last_token_usage"))})
}

func tokens(usage lazyjson.Value) provenance.Tokens {
	return source.Uncached(source.Tokens(usage, "input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens"))
}

// texts returns the text of a string, or of a list of strings or parts.
func texts(value lazyjson.Value) []string {
	if value.IsString() {
		return []string{value.String()}
	}
	var found []string
	for part := range value.Items() {
		if part.IsObject() {
			part = part.Get("text")
		}
		if part.IsString() {
			found = append(found, part.String())
		}
	}
	return found
}

// brief reads a message between agents, if it is one from above to this subagent.
func (d *decoder) brief(message lazyjson.Value) {
	if d.b.Thread == "" || !strings.HasPrefix(message.Get("recipient").String(), message.Get("author").String()+"/") {
		return
	}
	var text strings.Builder
	for part := range message.Get("content").Items() {
		text.WriteString(part.Get("text").String() + readable(part.Get("encrypted_content").String()))
	}
	task := text.String()
	if _, payload, headed := strings.Cut(task, "\nPayload:\n"); headed {
		task = payload
	}
	d.b.Instruct(task)
}
