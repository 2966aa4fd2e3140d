package vscode

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// undone is both the state of a file and the kind of an event, after a person has pressed Undo.
const undone = 2

type fileInTurn struct{ file, turn string }

// editing is what VS Code keeps in order to keep or undo a chat's edits.
type editing struct {
	dir       string
	state     lazyjson.Value
	baselines map[fileInTurn]string // a file's content before a turn's first edit of it
}

func readEditing(dir string) *editing {
	state := source.ReadJSON(filepath.Join(dir, "state.json"), maxDocument) // it goes when the edits are settled
	e := &editing{dir: dir, state: state, baselines: map[fileInTurn]string{}}
	for operation := range e.state.Get("timeline", "operations").Items() {
		if operation.Get("type").Is("create") {
			e.baselines[placeOf(operation)] = operation.Get("initialContent").String()
		}
	}
	for pair := range e.state.Get("timeline", "fileBaselines").Items() {
		for baseline := range pair.Items() {
			if baseline.Get("content").IsString() {
				e.baselines[placeOf(baseline)] = baseline.Get("content").String()
			}
		}
	}
	return e
}

func placeOf(record lazyjson.Value) fileInTurn {
	return fileInTurn{pathOf(record.Get("uri")), record.Get("requestId").String()}
}

// undo fails the edits that a person took back, which the log leaves as they were.
// What the agent had committed by then is in the history, and stands.
func (e *editing) undo(turns []*turn, live []*request) {
	gone := e.undoneIn(turns, live)
	for _, t := range slices.Backward(turns) {
		for _, c := range slices.Backward(t.calls) {
			if c.Status == provenance.Succeeded && c.commits() {
				return
			}
			standing := slices.DeleteFunc(slices.Clone(c.Edits), func(edit change) bool { return gone[fileInTurn{edit.Path, t.id}] })
			if len(standing) > 0 {
				c.Edits = standing
			} else if len(c.Edits) > 0 && c.Status != provenance.Failed {
				c.Status, c.Output = provenance.Failed, "The edit was undone."
			}
		}
	}
}

func (c *call) commits() bool {
	programs, _ := provenance.CommandOf(&provenance.Call{Action: provenance.ActionCommand, Target: lazyjson.Parse(c.Input).Get("command").String()}).Programs()
	return slices.ContainsFunc(programs, func(p *shell.Program) bool { return p.Runs("git", "commit") })
}

func (e *editing) undoneIn(turns []*turn, live []*request) map[fileInTurn]bool {
	gone, edited, standing := map[fileInTurn]bool{}, map[string][]*turn{}, map[*request]bool{}
	for _, r := range live {
		standing[r] = true
	}
	for _, t := range turns {
		// A prompt is told what became of the edits before it.
		for event := range t.get("editedFileEvents").Items() {
			if file := pathOf(event.Get("uri")); event.Get("eventKind").Int() == undone {
				var left *string
				if baseline, known := e.baselines[fileInTurn{file, t.id}]; known {
					left = &baseline
				}
				e.undoTo(left, file, edited[file], gone)
			}
		}
		for _, c := range t.calls {
			for file := range c.changed {
				edited[file] = slices.Compact(append(edited[file], t))
				gone[fileInTurn{file, t.id}] = !standing[t.request]
			}
		}
	}
	timeline := e.state.Get("timeline")
	for operation := range timeline.Get("operations").Items() { // a checkpoint was restored
		if now := timeline.Get("currentEpoch"); now.Exists() && operation.Get("epoch").Int() >= now.Int() {
			gone[placeOf(operation)] = true
		}
	}
	for entry := range e.state.Get("recentSnapshot", "entries").Items() {
		if file := pathOf(entry.Get("resource")); entry.Get("state").Int() == undone {
			var left *string
			// The name is a part of a hash, and so leads to no other file.
			if name := entry.Get("originalHash").String(); name != "" && strings.Trim(name, "0123456789abcdef") == "" {
				if text, err := source.ReadFile(filepath.Join(e.dir, "contents", name), maxDocument); err == nil {
					left = new(string(text))
				}
			}
			e.undoTo(left, file, edited[file], gone)
		}
	}
	return gone
}

// undoTo marks the turns whose edits a file has lost, given what it was left with, if
// that is known. Undo goes back to the last Keep, and some hunks may have been kept.
func (e *editing) undoTo(left *string, file string, turns []*turn, gone map[fileInTurn]bool) {
	for i, t := range slices.Backward(turns) {
		if baseline, known := e.baselines[fileInTurn{file, t.id}]; known && left != nil && baseline == *left {
			for _, t := range turns[i:] {
				gone[fileInTurn{file, t.id}] = true
			}
			return
		}
	}
	if last := len(turns) - 1; last >= 0 && (left == nil || !turns[last].isIn(file, *left)) {
		gone[fileInTurn{file, turns[last].id}] = true
	}
}

// isIn reports whether a file's content has a line that the turn brought in.
func (t *turn) isIn(file, content string) bool {
	d := t.texts[file]
	if d == nil {
		return false
	}
	old, now := lines.Count(lines.Split(t.files.baselines[fileInTurn{file, t.id}])), lines.Count(lines.Split(content))
	return slices.ContainsFunc(d.lines, func(line string) bool {
		line = strings.TrimSuffix(line, "\r")
		return !lines.Stock(line) && now[line] > old[line]
	})
}
