package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A Header is what a log says about its session. It carries over from each
// segment to the next.
type Header struct {
	ID       string `json:"id,omitempty"` // starts as the log's Session
	Version  string `json:"version,omitempty"`
	Dir      string `json:"dir,omitempty"`
	Headless bool   `json:"headless,omitempty"`
}

// A Builder gathers the steps of a segment. A [Decoder] sets its fields and
// then calls its methods. Where a method's id is empty, the line's number is
// used. A step or response whose id is already in the segment counts once.
type Builder struct {
	Header
	Log   Log    // that is being read
	Title string // set by the record that gives it

	// These apply to what is added next, and are reset for each record.
	Time   time.Time
	Thread string // starts as the log's Thread
	Model  string
	// Follows is the id of the record that this one came after, in a log that can branch.
	Follows string

	beforePrompt func() // ends the segment before the current line

	title     string
	steps     []provenance.Step
	usage     []provenance.Usage
	charges   []provenance.Charge
	stepIndex map[string]int
	useIndex  map[string]int
	ids       callIDs
	renamed   map[string]string // from a logged id to the latest call that had it
	awaited   map[string]awaitedCall
	inputs    map[string][]byte
	early     earlyResults
	size      int
	prompts   int

	line    int64 // finished lines so far
	offset  int64 // of the current line
	added   int64 // ids and steps given out in the current line
	midLine bool  // the current line has had another record, or usage
	touched []int // steps that the current line added or changed
}

// NewBuilder returns a builder for a log. Unless that is in JSON Lines, the reader
// calls [Builder.StartRecord] before each record, and gives every step an id.
func NewBuilder(log Log) *Builder {
	return &Builder{
		Header: Header{ID: log.Session}, Log: log, Thread: log.Thread, beforePrompt: func() {},
		stepIndex: map[string]int{}, useIndex: map[string]int{}, renamed: map[string]string{},
		awaited: map[string]awaitedCall{}, inputs: map[string][]byte{}, early: earlyResults{held: map[string][]byte{}},
	}
}

// StartRecord says which of the log's records is added next.
func (b *Builder) StartRecord(index int64) {
	const stepsInRecord = 1 << 16
	b.line, b.touched = index, b.touched[:0]
	b.startLine(index * stepsInRecord)
}

// EndRecord returns about how much memory the steps take that [Builder.Session] would return.
func (b *Builder) EndRecord() int {
	b.endLine(false)
	return b.size
}

// Session returns what was added since it was last called.
func (b *Builder) Session() provenance.Session {
	b.endLine(false)
	return b.flush(b.Header)
}

// Say adds a step that is only text, unless the text is blank. If the step is
// there already, its text is replaced.
func (b *Builder) Say(kind provenance.StepKind, id, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if _, seen := b.stepIndex[id]; kind == provenance.Prompt && !seen {
		b.awaitEdits()
		if b.prompts++; !b.midLine && len(b.touched) == 0 && len(b.steps) > 0 && b.canEnd() {
			b.beforePrompt()
		}
	}
	if step, _ := b.step(kind, id); step.Call == nil {
		if step.Text = text; kind == provenance.Prompt {
			step.Follows = b.Follows
		}
	}
}

// Call adds a call that awaits its result, and returns its step, which is valid
// until the next is added. If the call is there already, it stays as it is. If
// another call had the id, this one gets a suffix, and the id now stands for it.
func (b *Builder) Call(id, description string, call provenance.Call) *provenance.Step {
	latest := b.latest(id)
	_, awaited := b.awaited[latest]
	if awaited = awaited && b.steps[b.stepIndex[latest]].Call.Target == call.Target; !awaited {
		latest = b.ids.name(id, call)
	}
	if b.ids.Reused {
		b.renamed[id] = latest
	}
	step, added := b.step(provenance.ToolCall, latest)
	if added {
		call.Outcome = provenance.Pending
		step.Text, step.Call = description, &call
		b.awaited[step.ID] = awaitedCall{}
		b.early.called(id)
	}
	return step
}

func (b *Builder) latest(id string) string { return cmp.Or(b.renamed[id], id) }

// Lookup returns the call with an id, for the caller to add to, or nil if the
// segment has none.
func (b *Builder) Lookup(id string) *provenance.Call {
	i, seen := b.stepIndex[b.latest(id)]
	if !seen {
		return nil
	}
	b.touched = append(b.touched, i)
	return b.steps[i].Call
}

// Finish gives a call its result, and returns it as [Builder.Answered] does. The
// call ends at the builder's Time unless the result says otherwise.
func (b *Builder) Finish(id string, result Result) *provenance.Call {
	call := b.Answered(id)
	if call == nil {
		return nil
	}
	result.Ended = cmp.Or(result.Ended, b.Time)
	if call.Action == provenance.ActionCommand && result.Output != nil {
		output := result.Output()
		result.Output = func() string { return output }
	}
	if b.leavesRunning(id, call, result) {
		return call
	}
	if b.Log.Brief && !result.Failed && result.ExitCode == 0 && !checksCode(call) {
		result.Output = nil
	}
	if result.Apply(call); b.Log.Reads && result.Output != nil && showedMore(call) {
		call.Shown = clip(result.Output(), shownOutput)
	}
	b.Release(id)
	return call
}

// Release stops waiting for a call whose result will not be logged.
func (b *Builder) Release(id string) { delete(b.awaited, b.latest(id)) }

// Use adds a response's usage, with the builder's Time, Thread and Model where
// it has none. Of two copies, the later wins unless it has less output.
func (b *Builder) Use(usage provenance.Usage) {
	for _, count := range []*int64{&usage.Input, &usage.Output, &usage.CacheRead, &usage.CacheWrite} {
		*count = max(*count, 0)
	}
	if usage.Tokens == (provenance.Tokens{}) {
		return
	}
	b.midLine = true
	if usage.ID == "" {
		usage.ID = b.lineID()
		b.added++
	}
	usage.Time, usage.Thread, usage.Model = cmp.Or(usage.Time, b.Time), cmp.Or(usage.Thread, b.Thread), cmp.Or(usage.Model, b.Model)
	if i, seen := b.useIndex[usage.ID]; !seen {
		b.useIndex[usage.ID] = len(b.usage)
		b.usage = append(b.usage, usage)
		b.size += stepOverhead
	} else {
		b.usage[i] = b.usage[i].Fuller(usage)
	}
}

// Charge adds the agent's own figure for many responses.
func (b *Builder) Charge(charge provenance.Charge) { b.charges = append(b.charges, charge) }

// Withdraw takes back a step of this segment that turned out not to be one.
func (b *Builder) Withdraw(id string) {
	at, seen := b.stepIndex[id]
	if !seen {
		return
	}
	delete(b.stepIndex, id)
	delete(b.awaited, id)
	b.steps = slices.Delete(b.steps, at, at+1)
	for i := at; i < len(b.steps); i++ {
		b.stepIndex[b.steps[i].ID] = i
	}
	b.touched = slices.DeleteFunc(b.touched, func(i int) bool { return i == at })
	for k, i := range b.touched {
		if i > at {
			b.touched[k]--
		}
	}
}

// Discard forgets the segment's steps so far, for when a record shows that they
// were copies. A prompt stays in the segment being built until it is answered.
func (b *Builder) Discard() {
	b.steps, b.usage, b.charges, b.touched, b.size = nil, nil, nil, b.touched[:0], 0
	clear(b.stepIndex)
	clear(b.useIndex)
	clear(b.awaited)
	clear(b.renamed)
	clear(b.inputs)
	clear(b.early.held)
}

// Offset returns where the current line starts, for [RecordAt] to read it again.
func (b *Builder) Offset() int64 { return b.offset }

// ReadHeader takes "cwd", "version" and "sessionId" from a record that has
// them, and keeps in dir the directory that the agent is in now.
func (b *Builder) ReadHeader(record lazyjson.Value, dir *string) {
	if cwd := record.Get("cwd"); cwd.IsString() && !cwd.Is(*dir) {
		*dir = AbsPath("", cwd.String())
		b.Dir = cmp.Or(b.Dir, *dir)
	}
	if version := record.Get("version"); version.IsString() && !version.Is(b.Version) {
		b.Version = version.String()
	}
	if b.ID == "" {
		b.ID = record.Get("sessionId").String()
	}
}

func (b *Builder) step(kind provenance.StepKind, id string) (step *provenance.Step, added bool) {
	if id == "" {
		id = b.lineID()
	}
	i, seen := b.stepIndex[id]
	if !seen {
		i, b.stepIndex[id] = len(b.steps), len(b.steps)
		b.steps = append(b.steps, provenance.Step{ID: id, Kind: kind, Time: b.Time, Seq: b.offset + b.added, Thread: b.Thread})
	}
	b.added++
	b.touched = append(b.touched, i)
	if step = &b.steps[i]; kind != provenance.Prompt {
		step.Model = cmp.Or(step.Model, b.Model)
	}
	return step, !seen
}

// lineID names a step by its place: "line-7", then "line-7.2".
func (b *Builder) lineID() string {
	id := "line-" + strconv.FormatInt(b.line+1, 10)
	if b.added > 0 {
		id += "." + strconv.FormatInt(b.added+1, 10)
	}
	if b.Log.Thread != "" {
		id = b.Log.Thread + ":" + id
	}
	return id
}
