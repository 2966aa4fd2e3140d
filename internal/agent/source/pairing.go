package source

import (
	"bytes"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// This file pairs calls with their results where ids repeat, or a result comes early or late.

// maxRemembered is how many of a log's first calls are kept in its cursors. A
// provider that counts its calls starts again with one of those.
const maxRemembered = 12

// callIDs tells apart the calls of a provider that gives the same id to several,
// as in "call_0" for the first call of each response. It holds only checksums.
type callIDs struct {
	First  [][2]uint32 `json:"firstCalls,omitempty"` // of the id, and of what was asked
	Reused bool        `json:"reusedIDs,omitempty"`
}

// name returns the logged id until one is seen on two different calls. From then
// on it adds a checksum of the call, so that a copy of a record keeps its name.
func (c *callIDs) name(id string, call provenance.Call) string {
	if !isCounted(id) {
		return id
	}
	pair := [2]uint32{crc32.ChecksumIEEE([]byte(id)), checksum(call)}
	if slices.Contains(c.First, pair) {
		return id
	}
	if c.Reused = c.Reused || slices.ContainsFunc(c.First, func(p [2]uint32) bool { return p[0] == pair[0] }); c.Reused {
		return id + "~" + strconv.FormatUint(uint64(pair[1]), 36)
	}
	if len(c.First) < maxRemembered {
		c.First = append(slices.Clip(c.First), pair) // checkpoints share the old array
	}
	return id
}

// isCounted reports whether an id is too plain to be random.
func isCounted(id string) bool {
	const shortest = 9 // of random ids
	stem := strings.TrimRight(id, "0123456789")
	return id != "" && len(id) < shortest || stem != id && len(id)-len(stem) <= 3 && strings.ContainsAny(stem[len(stem)-1:], "_-:.")
}

func checksum(call provenance.Call) uint32 {
	parts := []string{call.Tool, call.Target}
	for _, edit := range call.Edits {
		parts = append(parts, edit.Old, edit.New)
		for _, hunk := range edit.Hunks {
			parts = append(parts, hunk.Lines...)
		}
	}
	return crc32.ChecksumIEEE([]byte(strings.Join(parts, "\x00")))
}

// patienceLines is how long a result that lacks its call keeps a segment open.
const patienceLines = 32

// earlyResults are records that were logged before the calls that they answer.
type earlyResults struct {
	current []byte            // the record being read; nil where records cannot be read again
	copied  bool              // current is no longer in the reader's buffer
	held    map[string][]byte // by the call's id
	until   int64             // the line up to which a call is expected
	due     [][]byte          // their calls have come
}

// Answered returns the call that the current record is a result of, as
// [Builder.Lookup] does. If there is none yet, the record is decoded again once there is.
func (b *Builder) Answered(id string) *provenance.Call {
	call := b.Lookup(id)
	if e := &b.early; call == nil && id != "" && e.current != nil {
		if !e.copied {
			e.current, e.copied = bytes.Clone(e.current), true
			b.size += len(e.current)
		}
		e.held[id], e.until = e.current, b.line+patienceLines
	}
	return call
}

func (e *earlyResults) called(id string) {
	if record, held := e.held[id]; held {
		delete(e.held, id)
		e.due = append(e.due, record)
	}
}

func (b *Builder) expectsCall() bool {
	return len(b.early.held) > 0 && b.line < b.early.until && b.size <= maxSegmentSize
}

// awaitEdits keeps a new prompt from ending the wait for recent edits. One whose
// refusal came later would stay pending, and could earn lines.
func (b *Builder) awaitEdits() {
	const recentSteps = 100
	for _, step := range b.steps[max(0, len(b.steps)-recentSteps):] {
		if call, awaited := b.awaited[step.ID]; awaited && step.Call != nil && len(step.Call.Edits) > 0 {
			call.prompts++
			b.awaited[step.ID] = call
		}
	}
}

// each calls decode with a record, and then with the results of its calls that came early.
func (e *earlyResults) each(record lazyjson.Value, decode func(lazyjson.Value)) {
	e.current, e.copied = record.Raw(), false
	decode(record)
	e.current = nil
	for i := 0; i < len(e.due); i++ {
		decode(lazyjson.Parse(e.due[i]))
	}
	e.due = nil
}

var (
	// runsOn is how agents say, in a result's first or last line, that a command has not ended.
	runsOn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:Output: )?(?:(?:Command|<command) .{0,120}?(?:(?:in|to) (?:the |detached )?background|backgrounded|is still running)|` +
			`Background (?:command|shell|process) started)`)
	})
	handleIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:\bP?ID|shellId|sessionId|task_id): ([\w-]+)`) })
)

// leavesRunning reports whether a result only says that a command goes on. The call then
// stays pending, for [Builder.FinishLate].
func (b *Builder) leavesRunning(id string, call *provenance.Call, result Result) bool {
	if call.Action != provenance.ActionCommand || call.Outcome != provenance.Pending || result.Failed || result.ExitCode != 0 || result.Output == nil {
		return false
	}
	output := strings.TrimSpace(result.Output())
	first, _, _ := strings.Cut(output, "\n")
	for _, line := range [...]string{first, output[strings.LastIndexByte(output, '\n')+1:]} {
		if !strings.Contains(line, "ackground") && !strings.Contains(line, "still running") || !runsOn().MatchString(line) {
			continue
		}
		if handle := handleIn().FindStringSubmatch(line); handle != nil {
			b.renamed[handleName(handle[1])] = b.latest(id)
		}
		if !testcommand.Checks(call.Target) { // a server would hold the segment open for nothing
			b.Release(id)
		}
		return true
	}
	return false
}

func handleName(handle string) string { return "\x00running " + handle }

// FinishLate gives its result to a command that ran on under a handle, such as a task's
// id. A bare notice is followed by the output if the agent asks for it; nothing else is changed later.
func (b *Builder) FinishLate(handle string, result Result) {
	if call := b.Lookup(handleName(handle)); call != nil && (call.Outcome == provenance.Pending || call.Output == "" && result.Output != nil) {
		if !call.Ended.IsZero() {
			result.Ended = call.Ended
		}
		b.Finish(handleName(handle), result)
	}
}
