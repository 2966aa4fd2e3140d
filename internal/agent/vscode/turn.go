package vscode

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A turn converts one request. The response has what the panel showed, and the
// result, once the turn is over, has what the model asked for and was told.
type turn struct {
	*request
	id, dir, model string
	now            int64 // the latest time that is known
	over           bool

	events []*event
	calls  []*call
	rounds *rounds
	asked  func(id string) use // in the transcript
	files  *editing
	texts  map[string]*document // of the files that it has edited
}

func (r *request) folder() string {
	dir := folderIn(r.get("result"), 0)
	for i := 0; i < len(r.parts) && dir == ""; i++ {
		dir = folderIn(lazyjson.Parse(r.parts[i]), 0)
	}
	return dir
}

func newTurn(r *request, dir string, files *editing, asked func(string) use) *turn {
	result, parts := r.get("result"), make([]lazyjson.Value, len(r.parts))
	for i, part := range r.parts {
		parts[i] = lazyjson.Parse(part)
	}
	metadata, chosen := result.Get("metadata"), r.get("modelId").String()
	t := &turn{
		request: r, id: r.get("requestId").String(), dir: dir, now: r.get("timestamp").Int(), over: result.Exists(),
		model:  cmp.Or(metadata.Get("resolvedModel").String(), chosen[strings.LastIndexByte(chosen, '/')+1:]),
		rounds: readRounds(metadata, parts), asked: asked, files: files, texts: map[string]*document{},
	}
	// A button, or a command that has ended, also starts a turn.
	if !r.get("isSystemInitiated").Bool() && !r.get("hiddenFromTranscript").Bool() && !r.get("confirmation").Exists() {
		t.add(&event{Type: string(provenance.Prompt), ID: t.id, Time: t.now, Follows: r.follows, Text: source.Typed(source.Text(r.get("message")))})
	}
	t.read(parts)
	for _, u := range t.rounds.unshown() {
		t.startCall(u, lazyjson.Value{})
	}
	for _, c := range t.calls {
		c.conclude(t.over || c.Time < t.calls[len(t.calls)-1].Time)
	}
	t.now = max(t.now, t.rounds.last, r.get("modelState").Get("completedAt").Int())
	t.add(&event{
		Type: eventUsage, ID: t.id, Time: t.now,
		InputTokens:  cmp.Or(r.get("promptTokens"), metadata.Get("promptTokens"), result.Get("usage", "promptTokens")).Int(),
		OutputTokens: cmp.Or(r.get("completionTokens"), metadata.Get("outputTokens"), result.Get("usage", "completionTokens")).Int(),
	})
	// Words have no time of their own, and come with the call that follows them.
	for i, e := range slices.Backward(t.events[:len(t.events)-1]) {
		e.Time = cmp.Or(e.Time, t.events[i+1].Time)
	}
	return t
}

func (t *turn) add(e *event) {
	e.Model = cmp.Or(e.Model, t.model)
	t.events = append(t.events, e)
}

func (t *turn) read(parts []lazyjson.Value) {
	var text strings.Builder
	kind, start := provenance.Message, 0
	flush := func(next provenance.StepKind, at int) {
		if said := text.String(); strings.Trim(said, "`\n ") != "" {
			t.add(&event{Type: string(kind), ID: t.id + "." + strconv.Itoa(start+1), Text: said})
		}
		text.Reset()
		kind, start = next, at
	}
	say := func(as provenance.StepKind, at int, words string) {
		if words != "" && as != kind {
			flush(as, at)
		}
		text.WriteString(words)
	}
	for i, part := range parts {
		switch string(part.Get("kind").Word()) {
		case "", "markdownContent", "markdownVuln":
			if words := cmp.Or(part.Get("value"), part.Get("content", "value")).String(); !isFence(words, parts, i) {
				say(provenance.Message, i, words)
			}
		case "inlineReference":
			target := part.Get("inlineReference")
			file := path.Base(cmp.Or(pathOf(target), pathOf(target.Get("uri"))))
			say(provenance.Message, i, "`"+cmp.Or(part.Get("name").String(), target.Get("name").String(), file)+"`")
		case "thinking":
			say(provenance.Reasoning, i, source.Text(part.Get("value")))
		case "toolInvocationSerialized":
			flush(provenance.Message, i+1)
			t.invocation(part)
		case "textEditGroup", "notebookEditGroup":
			flush(provenance.Message, i+1)
			t.editGroup(part, t.id+"."+strconv.Itoa(i+1))
		}
	}
	flush(provenance.Message, 0)
}

// isFence reports whether the words at i only open or close the block in which an edit is shown.
func isFence(words string, parts []lazyjson.Value, i int) bool {
	if bare := strings.TrimSpace(words); !strings.HasPrefix(bare, "```") || strings.ContainsAny(bare, " \n") {
		return false
	}
	return slices.ContainsFunc(parts[max(0, i-1):min(len(parts), i+2)], func(part lazyjson.Value) bool {
		return slices.Contains([]string{"undoStop", "codeblockUri", "textEditGroup", "notebookEditGroup"}, part.Get("kind").String())
	})
}
