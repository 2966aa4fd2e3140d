package agenthooks

import (
	"encoding/json"
	"io"
	"path/filepath"
)

// An Edit is what Claude Code tells its hook before it changes a file.
type Edit struct {
	Listener string // the session, or a subagent of it, which starts with no memory
	Path     string
	Changes  []Change
	// Reading marks the look that must come before an edit. What a hook says reaches the
	// model with the call's result, so only this is in time to shape the edit.
	Reading bool
	Window
}

// A Window is the part of a file that is read: Limit lines from line Offset. Zero sets no bound.
type Window struct {
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
}

// A Change replaces Old, once or All, or else the Whole file.
type Change struct {
	Old   string `json:"old_string"`
	New   string `json:"new_string"`
	All   bool   `json:"replace_all"`
	Whole bool   `json:"-"`
}

// ReadEdit reads the hook's input.
func ReadEdit(in io.Reader) (Edit, error) {
	const maxPayload = 32 << 20
	var payload struct {
		Session  string `json:"session_id"`
		Subagent string `json:"agent_id"`
		Dir      string `json:"cwd"`
		Tool     string `json:"tool_name"`
		Input    struct {
			Change
			Window
			Path    string   `json:"file_path"`
			Content *string  `json:"content"`
			Edits   []Change `json:"edits"`
		} `json:"tool_input"`
	}
	err := json.NewDecoder(io.LimitReader(in, maxPayload)).Decode(&payload)
	input := payload.Input
	if input.Content != nil {
		input.Change = Change{New: *input.Content, Whole: true}
	}
	if !filepath.IsAbs(input.Path) {
		input.Path = filepath.Join(payload.Dir, input.Path)
	}
	return Edit{payload.Session + payload.Subagent, input.Path, append(input.Edits, input.Change), payload.Tool == "Read", input.Window}, err
}

// Reply returns the hook's output that adds text to the agent's context, and decides nothing.
func Reply(text string) any {
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": recallEvent, "additionalContext": text}}
}
