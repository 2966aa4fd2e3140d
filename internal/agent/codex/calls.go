package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/agent/toolcall"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A process is a command that ran on after its call returned.
type process struct {
	ID   string `json:"id"`
	Call string `json:"call"`           // that started it
	Poll string `json:"poll,omitempty"` // the latest call that asked after it
}

// responseItem reads the calls and results in the model's context.
func (d *decoder) responseItem(item lazyjson.Value) {
	id := item.Any("call_id", "id").String()
	switch string(item.Get("type").Word()) {
	case "custom_tool_call", "function_call", "local_shell_call":
		use := directInvocation(item)
		if use.tool == toolScript && use.text != "" {
			d.startScript(id, use.text)
			return
		}
		d.startCall(id, use)
	case "custom_tool_call_output", "function_call_output":
		parts := texts(item.Get("output"))
		if d.scriptOutput(id, parts) {
			return
		}
		if call := d.b.Answered(id); call != nil && call.Outcome == provenance.Pending {
			out := parseOutput(strings.Join(parts, "\n"))
			d.finish(id, out, out.failed(call))
		}
	case "agent_message":
		d.brief(item)
	case "web_search_call":
		query := item.Get("action").Any("query", "url").String()
		step := d.b.Call(id, "", provenance.Call{Tool: "web_search", Action: provenance.ActionOther, Target: query})
		d.b.Finish(step.ID, source.Result{Failed: item.Get("status").Is("failed")})
	}
}

func (d *decoder) startCall(id string, use invocation) {
	toolcall.Use{Call: use.call(d.Cwd), Description: use.fields["justification"], Input: lazyjson.Parse([]byte(use.input))}.Start(d.b, id)
	if i := slices.IndexFunc(d.Processes, func(p process) bool { return p.ID == use.fields["session_id"] }); i >= 0 {
		d.Processes = slices.Clone(d.Processes)
		d.Processes[i].Poll = id
	}
	if i := slices.IndexFunc(d.Scripts, func(s script) bool { return s.Cell != "" && s.Cell == use.fields["cell_id"] }); i >= 0 {
		d.Scripts = slices.Clone(d.Scripts)
		d.Scripts[i].Awaited = id
	}
}

// pending returns the call with an id, if it has no result yet.
func (d *decoder) pending(id string) *provenance.Call {
	if call := d.b.Lookup(id); call != nil && call.Outcome == provenance.Pending {
		return call
	}
	return nil
}

// finish gives a pending call its output. How a process ended goes to the call
// that started it, whichever call heard of it.
func (d *decoder) finish(id string, out output, failed bool) {
	if d.b.Lookup(id).Tool == toolStdin && out.started {
		polled := slices.IndexFunc(d.Processes, func(p process) bool { return p.Poll == id })
		if polled >= 0 && out.process == "" && d.pending(d.Processes[polled].Call) != nil {
			d.end(d.Processes[polled].Call, out, false)
		}
		out.exitCode, out.process = 0, ""
	}
	if out.process == "" {
		d.end(id, out, failed)
		return
	}
	running := slices.DeleteFunc(slices.Clone(d.Processes), func(p process) bool { return d.pending(p.Call) == nil })
	d.Processes = append(running, process{ID: out.process, Call: id})
}

// end records how a call ended. A patch among other commands has an outcome of
// its own, and becomes a call of its own where that differs.
func (d *decoder) end(id string, out output, failed bool) {
	call := toolcall.Finish(d.b, id, out.result(failed))
	if call == nil || call.Action != provenance.ActionCommand || call.Edits == nil {
		return
	}
	applied := strings.Contains(out.text, patchApplied)
	refused := !applied && (strings.Contains(out.text, patchRefused) || strings.Contains(out.text, "Failed to find"))
	if applied && call.Outcome == provenance.Failed || refused && call.Outcome == provenance.Succeeded {
		own := provenance.Call{Tool: toolPatch, Action: provenance.ActionEdit, Target: patch.Target(call.Edits), Dir: call.Dir, Edits: call.Edits}
		call.Edits = nil
		d.b.Call(id+"#patch", "", own)
		d.b.Finish(id+"#patch", output{text: out.text}.result(refused))
	}
}

// fileChange reads what a patch really did, which replaces what it asked for.
func (d *decoder) fileChange(id string, event lazyjson.Value, applied bool) {
	edits := appliedEdits(event.Get("changes"), d.Cwd)
	if d.b.Lookup(id) == nil {
		id = d.innerCall(id, toolPatch, func(call *provenance.Call) match { return matchPatch(call, edits) })
	}
	call := d.b.Lookup(id)
	if call == nil {
		return
	}
	if call.Edits = withEverySection(edits, call.Edits); call.Action == provenance.ActionEdit {
		call.Target = cmp.Or(call.Target, patch.Target(edits))
	}
	d.b.Finish(id, output{text: event.Get("stderr").String() + event.Get("stdout").String()}.result(!applied))
}

func (d *decoder) commandExecution(id string, item lazyjson.Value) {
	if item.Get("source").Is("user_shell") {
		return // the person's own command
	}
	command, shellName := commandLine(texts(item.Get("command")))
	running := item.Get("process_id").String()
	if i := slices.IndexFunc(d.Processes, func(p process) bool { return p.ID == running }); i >= 0 {
		id = d.Processes[i].Call
		d.Processes = slices.Delete(slices.Clone(d.Processes), i, i+1)
	} else if d.b.Lookup(id) == nil {
		if len(d.Scripts) == 0 {
			return // its call is in an earlier segment
		}
		id = d.innerCall(id, toolCommand, func(call *provenance.Call) match { return matchCommand(call, command) })
	}
	call := d.b.Lookup(id)
	if call == nil || call.Action != provenance.ActionCommand {
		return
	}
	call.Target, call.Dir = cmp.Or(command, call.Target), cmp.Or(localPath(item.Get("cwd").String()), call.Dir)
	call.Dialect = dialectOf(shellName, call.Dir)
	call.Edits = patchesIn(call)
	out := output{text: item.Get("aggregated_output").String(), exitCode: int(item.Get("exit_code").Int())}
	d.end(id, out, !item.Get("status").Is("completed"))
}

// servedCall reads the arguments that an MCP server really got, which a script may
// have computed. It returns the id of the call's step.
func (d *decoder) servedCall(id string, item lazyjson.Value) string {
	name := "__" + item.Get("tool").String()
	served := toolcall.Parse("mcp__"+item.Get("server").String()+name, item.Get("arguments"), d.Cwd)
	if d.b.Lookup(id) == nil && len(d.Scripts) > 0 {
		id = d.innerCall(id, served.Tool, func(call *provenance.Call) match {
			if strings.HasSuffix(call.Tool, name) {
				return matchExact
			}
			return matchNone
		})
	}
	if call := d.pending(id); call != nil {
		call.Action, call.Target, call.Edits = served.Action, served.Target, served.Edits
		if item.Get("status").Is("completed") {
			d.end(id, output{text: strings.Join(texts(item.Get("result", "content")), "\n")}, item.Get("result", "isError").Bool())
		}
	}
	return id
}
