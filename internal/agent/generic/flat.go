package generic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A decoder reads the flat form.
type decoder struct {
	b *source.Builder

	Dir      string    `json:"dir,omitempty"`
	Time     time.Time `json:"time,omitzero"` // the latest so far, for records that have none
	LastCall string    `json:"lastCall,omitempty"`
}

func isFlat(record lazyjson.Value) bool {
	switch string(record.Get("type").Word()) {
	case "user", "assistant":
		return record.Any("message", "content").Exists()
	case "tool_use":
		return record.Get("name").IsString()
	case "tool_result":
		return true
	}
	return false
}

func flatSessionID(first lazyjson.Value) string {
	return cmp.Or(first.Any("sessionId", "session_id").String(), "flat-"+contentID(first.Raw()))
}

func (d *decoder) Decode(record lazyjson.Value) bool {
	if !isFlat(record) {
		return false
	}
	start := source.AbsPath("", d.b.Log.Dir)
	d.b.ReadHeader(record, &d.Dir)
	d.b.Dir = cmp.Or(d.b.Dir, start)
	d.Time = cmp.Or(record.Get("timestamp").Time(), d.Time)
	d.b.Time, d.b.Model = d.Time, record.Get("model").String()
	switch string(record.Get("type").Word()) {
	case "user":
		d.b.Say(provenance.Prompt, "", flatText(record))
	case "assistant":
		d.b.Say(provenance.Message, "", flatText(record))
	case "tool_use":
		use := flatCall(record, cmp.Or(d.Dir, start))
		d.LastCall = d.b.Call(callID(record), use.Description, use.Call).ID
	case "tool_result":
		d.flatResult(record)
	}
	return true
}

func callID(record lazyjson.Value) string {
	return record.Any("tool_use_id", "call_id", "id").String()
}

func flatText(record lazyjson.Value) string {
	return cmp.Or(source.Text(record.Get("message")), source.Text(record.Get("message", "content")), source.Text(record.Get("content")))
}

// flatCall goes by the input's shape where the tool's name is unfamiliar.
func flatCall(record lazyjson.Value, dir string) toolcall.Use {
	input := record.Get("input").Embedded()
	if !input.IsObject() {
		input = record.Get("input")
	}
	call := toolcall.Parse(record.Get("name").String(), input, dir)
	if call.Action != provenance.ActionOther {
		return call
	}
	if input.Any("file_path", "path").IsString() && call.Target != "" {
		if call.Edits = toolcall.Edits(input, call.Target); len(call.Edits) > 0 {
			call.Action = provenance.ActionEdit
		}
	} else if command := input.Get("command").String(); command != "" {
		call.Action, call.Target = provenance.ActionCommand, command
	}
	return call
}

func (d *decoder) flatResult(record lazyjson.Value) {
	id := callID(record)
	if id == "" || d.b.Lookup(id) == nil && !record.Any("tool_use_id", "call_id").Exists() {
		id = d.LastCall // a plain "id" may be the result's own
	}
	if id == d.LastCall {
		d.LastCall = ""
	}
	problem := record.Get("error")
	failed, exitCode := failure(record)
	d.b.Finish(id, source.Result{
		Failed: failed, ExitCode: exitCode,
		Output: func() string { return cmp.Or(flatText(record), problem.String(), problem.Get("message").String()) },
	})
}

// failure reports whether a result says in any way that its call failed. Scripts
// write numbers and truth values as text, so each field is judged by how it reads.
func failure(result lazyjson.Value) (failed bool, exitCode int) {
	for key, value := range result.Fields() {
		word := wordOf(value)
		switch strings.ReplaceAll(strings.ToLower(key), "_", "") {
		case "exitcode", "returncode":
			code, _ := strconv.ParseFloat(word, 32) // a signal's name fails with no code
			failed, exitCode = failed || !isNo(word), int(int32(code))
		case "iserror", "failed":
			failed = failed || !isNo(word)
		case "error": // a message, which may be as short as "No"
			failed = failed || !isNo(word) || word == "no"
		case "success", "ok":
			failed = failed || value.Exists() && isNo(word)
		case "status":
			failed = failed || isFailingStatus(word)
		}
	}
	return failed, exitCode
}

func wordOf(value lazyjson.Value) string {
	if value.IsString() {
		return strings.ToLower(strings.TrimSpace(value.String()))
	}
	return string(value.Raw())
}

func isNo(word string) bool {
	return slices.Contains([]string{"", "0", "0.0", "false", "no", "null", "none", "nil", "[]"}, word)
}

// isFailingStatus takes a word, an exit status or an HTTP status.
func isFailingStatus(word string) bool {
	if code, err := strconv.Atoi(word); err == nil {
		return code != 0 && code/100 != 2
	}
	stems := []string{"err", "fail", "false", "denied", "declin", "reject", "refus", "cancel", "abort", "timeout", "timed", "skip"}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}
