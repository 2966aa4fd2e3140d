package vscode

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A use is a call as the model made it.
type use struct {
	id, tool, model string
	input           []byte
	time            int64
	result          lazyjson.Value
}

// rounds are the uses of a turn that is over, until each is matched with a part of the response.
type rounds struct {
	byID   map[string][]use
	byTool map[string][]use // those whose ids no part has; older versions gave the parts their own
	last   int64            // the time of the last response
}

func readRounds(metadata lazyjson.Value, parts []lazyjson.Value) *rounds {
	r, shown, results := &rounds{byID: map[string][]use{}, byTool: map[string][]use{}}, map[string]bool{}, map[string]lazyjson.Value{}
	for _, part := range parts {
		shown[plainID(part.Get("toolCallId").String())] = true
	}
	for id, result := range metadata.Get("toolCallResults").Fields() {
		results[id] = result
	}
	for round := range metadata.Get("toolCallRounds").Items() {
		r.last = round.Get("timestamp").Int()
		for logged := range round.Get("toolCalls").Items() {
			id := logged.Get("id").String()
			u := use{plainID(id), logged.Get("name").String(), round.Get("modelId").String(), inputOf(logged), r.last, results[id]}
			if shown[u.id] {
				r.byID[u.id] = append(r.byID[u.id], u)
			} else {
				r.byTool[u.tool] = append(r.byTool[u.tool], u)
			}
		}
	}
	return r
}

func plainID(id string) string {
	id, _, _ = strings.Cut(id, "__vscode-")
	return id
}

func inputOf(logged lazyjson.Value) []byte {
	return bytes.Clone(logged.Get("arguments").Embedded().Raw())
}

// take returns the use that a part shows, which is zero if there is none.
func (r *rounds) take(id, tool string) (u use) {
	if queue := r.byID[id]; len(queue) > 0 {
		u, r.byID[id] = queue[0], queue[1:]
	} else if queue := r.byTool[tool]; len(queue) > 0 {
		u, r.byTool[tool] = queue[0], queue[1:]
	}
	return u
}

// unshown returns the uses that the panel never had, such as those with bad arguments.
func (r *rounds) unshown() (uses []use) {
	for _, queue := range r.byTool {
		uses = append(uses, queue...)
	}
	slices.SortStableFunc(uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id, b.id), cmp.Compare(a.tool, b.tool))
	})
	return uses
}

// transcribed returns a way to look up a use in Copilot's own transcript, which has a
// subagent's too, and those of a turn that is under way. Its outcomes cannot be trusted.
func transcribed(path string) func(id string) use {
	read := sync.OnceValue(func() map[string]use {
		uses := map[string]use{}
		_, _, _ = source.EachRecord(path, func(record lazyjson.Value) bool { // only the newest transcripts are kept
			for logged := range record.Get("data", "toolRequests").Items() {
				u := use{id: plainID(logged.Get("toolCallId").String()), tool: logged.Get("name").String(), input: inputOf(logged)}
				u.time = max(0, record.Get("timestamp").Time().UnixMilli())
				if _, repeated := uses[u.id]; repeated {
					u = use{id: u.id} // there is no telling which is meant
				}
				uses[u.id] = u
			}
			return true
		})
		return uses
	})
	return func(id string) use { return read()[id] }
}

// toolNamed returns the model's name for the tool that the panel knows by an id.
func toolNamed(id string) string {
	return cmp.Or(map[string]string{
		"copilot_readFile": "read_file", "copilot_listDirectory": "list_dir", "copilot_findFiles": "file_search",
		"copilot_findTextInFiles": "grep_search", "copilot_searchCodebase": "semantic_search", "copilot_getErrors": "get_errors",
		"copilot_createFile": "create_file", "copilot_replaceString": "replace_string_in_file", "copilot_applyPatch": "apply_patch",
		"copilot_multiReplaceString": "multi_replace_string_in_file", "copilot_insertEdit": "insert_edit_into_file",
		"copilot_editNotebook": "edit_notebook_file", "copilot_runInTerminal": "run_in_terminal", "copilot_memory": "memory",
		"copilot_createDirectory": "create_directory", "copilot_fetchWebPage": "fetch_webpage", "copilot_askQuestions": "ask_questions",
		"copilot_getChangedFiles": "get_changed_files",
	}[id], id)
}

// resultText returns what the model was told: strings, or the leaves of a tree.
func resultText(result lazyjson.Value) string {
	var text strings.Builder
	var walk func(node lazyjson.Value)
	walk = func(node lazyjson.Value) {
		if node.Get("lineBreakBefore").Bool() && text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(node.Get("text").String())
		for child := range node.Get("children").Items() {
			walk(child)
		}
	}
	for part := range result.Any("content", "output").Items() {
		text.WriteString(part.Get("value").String())
		walk(part.Get("value", "node"))
	}
	return text.String()
}
