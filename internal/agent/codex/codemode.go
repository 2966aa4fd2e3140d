package codex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// maxInnerCalls bounds the calls of one script that are followed by name.
const maxInnerCalls = 256

// A script is a call of the one tool that code mode has. Each tool that it uses
// becomes a step, because each has its own outcome. The first patch, or else the
// first use, has the script's id; the others add "#2", "#3" and so on.
type script struct {
	ID      string   `json:"id"`
	Calls   []string `json:"calls"`          // ids of its steps, in order
	Awaited string   `json:"awaited"`        // the call whose output will end it
	Cell    string   `json:"cell,omitempty"` // its name, once it runs on in the background
}

func (s script) nextID() string { return s.ID + "#" + strconv.Itoa(len(s.Calls)+1) }

func (d *decoder) startScript(id, code string) {
	uses, started := invocations(code), script{ID: id, Awaited: id}
	if len(uses) == 0 {
		started.Calls = []string{id}
		d.b.Call(id, "", provenance.Call{Tool: toolScript, Action: provenance.ActionOther, Target: code, Dir: d.Cwd})
	}
	uses = uses[:min(len(uses), maxInnerCalls)]
	principal := max(0, slices.IndexFunc(uses, func(use invocation) bool { return use.tool == toolPatch }))
	for i, use := range uses {
		inner := started.nextID()
		if i == principal {
			inner = id
		}
		d.startCall(inner, use)
		started.Calls = append(started.Calls, inner)
	}
	d.Scripts = append(slices.Clone(d.Scripts), started)
}

// A match says how well a script's call fits something that Codex logged as done.
type match int

const (
	matchNone    match = iota
	matchUnknown       // the call's argument is computed
	matchExact
)

func matchPatch(call *provenance.Call, edits []provenance.Edit) match {
	if len(call.Edits) > 0 && slices.ContainsFunc(edits, func(e provenance.Edit) bool { return e.Path == call.Edits[0].Path }) {
		return matchExact
	}
	if call.Action == provenance.ActionEdit && call.Edits == nil {
		return matchUnknown
	}
	return matchNone
}

func matchCommand(call *provenance.Call, command string) match {
	switch {
	case call.Action != provenance.ActionCommand:
		return matchNone
	case call.Target == command:
		return matchExact
	case call.Target == "":
		return matchUnknown
	}
	return matchNone
}

// innerCall returns the id of the step that a logged item belongs to. Nothing in
// the item names its script. One that no call fits, as in a loop, gets a new step.
func (d *decoder) innerCall(itemID, tool string, fit func(*provenance.Call) match) string {
	best, bestID := matchNone, ""
	for _, open := range d.Scripts {
		for _, id := range open.Calls {
			if call := d.pending(id); call != nil && fit(call) > best {
				best, bestID = fit(call), id
			}
		}
	}
	if best != matchNone {
		return bestID
	}
	if last := len(d.Scripts) - 1; last >= 0 && len(d.Scripts[last].Calls) < maxInnerCalls {
		itemID = d.Scripts[last].nextID()
		d.Scripts = slices.Clone(d.Scripts)
		d.Scripts[last].Calls = append(slices.Clone(d.Scripts[last].Calls), itemID)
	}
	return d.b.Call(itemID, "", invocation{tool: tool}.call(d.Cwd)).ID
}

// scriptOutput reads a call's output if it is a script's, and reports whether it was.
func (d *decoder) scriptOutput(id string, parts []string) bool {
	i := slices.IndexFunc(d.Scripts, func(s script) bool { return s.Awaited == id })
	if i < 0 {
		return false
	}
	ran, text := d.Scripts[i], strings.Join(parts, "\n")
	if id != ran.ID {
		d.b.Finish(id, output{}.result(false))
	}
	status, _, _ := strings.Cut(text, "\n")
	d.Scripts = slices.Clone(d.Scripts)
	if cell, running := strings.CutPrefix(status, "Script running with cell ID "); running {
		d.Scripts[i].Cell = strings.TrimSpace(cell)
		return true
	}
	d.Scripts = slices.Delete(d.Scripts, i, i+1)
	unanswered := d.assignOutputs(ran, parts)
	if out := parseOutput(text); status == "Script completed" {
		d.completeScript(unanswered, out)
	} else {
		d.failScript(ran, unanswered, out)
	}
	return true
}

// assignOutputs pairs the results that a script printed with its commands, which
// is all that older logs say about them. It returns the calls that got none.
func (d *decoder) assignOutputs(ran script, parts []string) (unanswered []string) {
	var printed []output
	for _, part := range parts {
		if out := parseOutput(part); out.started && !strings.HasPrefix(part, "Script ") {
			printed = append(printed, out)
		}
	}
	for _, id := range ran.Calls {
		call := d.b.Lookup(id)
		if call == nil {
			continue
		}
		if len(printed) > 0 && (call.Action == provenance.ActionCommand || call.Tool == toolStdin) {
			if call.Outcome == provenance.Pending {
				d.finish(id, printed[0], false)
			}
			printed = printed[1:]
		} else if call.Outcome == provenance.Pending {
			unanswered = append(unanswered, id)
		}
	}
	return unanswered
}

func (d *decoder) completeScript(unanswered []string, out output) {
	for _, id := range unanswered {
		// The script may have caught a patch's error and printed it.
		if call := d.pending(id); call != nil {
			d.end(id, out, call.Edits != nil && strings.Contains(out.text, patchRefused))
		}
	}
}

// failScript blames one call for a script's error. Those after it never ran.
func (d *decoder) failScript(ran script, unanswered []string, out output) {
	if _, cause, found := strings.Cut(out.text, "Script error:\n"); found {
		out.text = cause
	}
	if len(unanswered) == 0 {
		d.b.Call(ran.nextID(), "", invocation{tool: toolScript}.call(d.Cwd))
		d.end(ran.nextID(), out, true)
		return
	}
	culprit := max(0, slices.IndexFunc(unanswered, func(id string) bool {
		call := d.b.Lookup(id)
		return call != nil && call.Tool != "" && strings.Contains(out.text, call.Tool)
	}))
	d.completeScript(unanswered[:culprit], output{})
	d.end(unanswered[culprit], out, true)
	for _, id := range unanswered[culprit+1:] {
		d.b.Detach(id, "tasks")
		d.b.Withdraw(id)
	}
}

// abandonScripts stops waiting for scripts that their turn did not see end.
func (d *decoder) abandonScripts() {
	for _, open := range d.Scripts {
		for _, id := range open.Calls {
			d.b.Release(id)
		}
	}
	d.Scripts = nil
}
