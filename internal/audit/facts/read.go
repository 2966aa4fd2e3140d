package facts

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// maxTokens is far beyond any response, and small enough that sums cannot overflow.
const maxTokens = 1 << 36

// A Bookmark says how far a log has been read.
type Bookmark struct {
	Cursor  agent.Cursor `json:"cursor"`
	Damaged int          `json:"damaged,omitempty"` // records before the cursor
	Request string       `json:"request,omitempty"` // under way at the cursor
	// End is where the last reading stopped. Rows came from beyond the cursor too,
	// so the log must still be the same up to here.
	End agent.Cursor `json:"end"`
}

// A Reader gathers the rows of one session from its logs, the main one first.
// Their text is raw, and a row may be there more than once: see [Rows.Merge].
type Reader struct {
	// WorkTree returns the root of the work tree that holds a folder, or the
	// folder itself if there is none.
	WorkTree func(dir string) string

	Calls     []Call
	Usage     []provenance.Usage // see [Turns]
	Dir       string             // where the session started; set it if that is known
	FirstEdit string             // the first file that the session changed below Dir
	Headless  bool
	Charges   []provenance.Charge

	request string
}

// Read adds a log's rows from a bookmark on. It returns the next bookmark, and
// the number of damaged records in the whole log. The bookmark stays before any
// failure whose story is not over, so that a later reading judges it afresh.
func (r *Reader) Read(ctx context.Context, log agent.Log, from Bookmark) (next Bookmark, damaged int, err error) {
	log.Brief = true
	if from.End != (agent.Cursor{}) {
		if _, err := agent.Scan(log, from.End, func(agent.Segment) bool { return false }); errors.Is(err, agent.ErrReplaced) {
			return from, 0, err
		}
	}
	next, damaged, r.request = from, from.Damaged, from.Request
	watch := watcher{calls: &r.Calls}
	_, err = agent.Scan(log, from.Cursor, func(segment agent.Segment) bool {
		if steps := segment.Session.Steps; len(steps) > 0 && steps[0].Kind == provenance.Prompt {
			next.Cursor, next.Damaged = segment.Start, damaged
		}
		usage := plausible(segment.Session.Usage)
		damaged += segment.Damaged + len(segment.Session.Usage) - len(usage)
		r.Usage = append(r.Usage, usage...)
		r.addCalls(segment.Session, &watch)
		r.Charges = append(r.Charges, segment.Session.Charges...)
		if !segment.Open && watch.idle() {
			next.Cursor, next.Damaged, next.Request = segment.End, damaged, r.request
		}
		next.End = segment.End
		return ctx.Err() == nil
	})
	watch.endTurn()
	return next, damaged, cmp.Or(ctx.Err(), err)
}

func plausible(usage []provenance.Usage) []provenance.Usage {
	return slices.DeleteFunc(usage, func(u provenance.Usage) bool { return max(u.Input, u.Output, u.CacheRead, u.CacheWrite) > maxTokens })
}

// Turns prices a session's responses, which must wait until its project is known.
func Turns(usage []provenance.Usage, prices *cost.Prices) []Turn {
	turns := make([]Turn, 0, len(usage))
	for _, u := range usage {
		turns = append(turns, Turn{
			Event: Event{u.ID, milliseconds(u.Time), u.Thread},
			Model: u.Model, Requested: u.Requested, Mismatch: modelsDiffer(u.Requested, u.Model), Trace: u.Trace,
			Responses: int64(max(u.Responses, 1)), Tokens: u.Tokens, Price: prices.Of(u),
		})
	}
	return turns
}

func (r *Reader) addCalls(session provenance.Session, watch *watcher) {
	r.Dir = cmp.Or(r.Dir, session.Dir)
	r.Headless = r.Headless || session.Headless
	for _, step := range session.Steps {
		if step.Kind == provenance.Prompt && step.Thread == "" {
			r.request = slim.ShortID(step.ID)
		}
		if step.Call != nil {
			call := newCall(step, session.Headless)
			call.Model, call.Request = step.Model, r.request
			r.placeEdit(&call, step.Call, session.Dir)
			r.Calls = append(r.Calls, call)
		}
		watch.see(step)
	}
}

func newCall(step provenance.Step, headless bool) Call {
	logged := step.Call
	call := Call{
		Event: Event{step.ID, milliseconds(step.Time), step.Thread},
		Tool:  logged.Tool, Action: logged.Action, Outcome: logged.Outcome, ExitCode: int64(logged.ExitCode), Headless: headless,
	}
	if logged.Failed() {
		call.Outcome = provenance.Failed
		call.Category, call.Cause = failure.Classify(logged)
	}
	switch {
	case call.Cause == failure.MissingProgram:
		call.Target = missingProgram(logged)
	case logged.Action == provenance.ActionCommand:
		call.Target = Program(logged.Target)
	case logged.Outcome == provenance.Failed && (logged.Action == provenance.ActionRead || logged.Action == provenance.ActionEdit):
		call.Target = logged.Target
	}
	if ended := milliseconds(logged.Ended); 0 < call.Time && call.Time < ended && !waitedForPerson(call, ended-call.Time) {
		call.Duration = ended - call.Time
	}
	return call
}

// waitedForPerson reports whether a call's time is a person's, not a tool's.
// Logs do not mark the wait for approval, but some calls are never slow themselves.
func waitedForPerson(call Call, duration int64) bool {
	switch {
	case call.Category == failure.UserRejected:
		return true
	case call.Action == provenance.ActionRead || call.Action == provenance.ActionEdit,
		call.Action == provenance.ActionCommand && isQuick(call.Target):
		return !call.Headless && duration >= SlowCall
	case call.Action != provenance.ActionOther:
		return false
	}
	tool := strings.ToLower(strings.ReplaceAll(call.Tool, "_", ""))
	return strings.HasPrefix(tool, "ask") || tool == "question" || tool == "requestuserinput" || strings.HasSuffix(tool, "planmode")
}

// placeEdit looks at where a successful edit went. A subagent may have a folder of its own.
func (r *Reader) placeEdit(call *Call, logged *provenance.Call, logDir string) {
	if logged.Action != provenance.ActionEdit || logged.Outcome != provenance.Succeeded || r.Dir == "" {
		return
	}
	for _, edit := range logged.Edits {
		switch {
		case Within(edit.Path, r.Dir):
			r.FirstEdit = cmp.Or(r.FirstEdit, edit.Path)
		case r.strays(edit.Path, r.Dir) && r.strays(edit.Path, cmp.Or(logDir, r.Dir)):
			call.Outside, call.Target = true, path.Dir(edit.Path)
		}
	}
}

func (r *Reader) strays(file, dir string) bool {
	tree := r.WorkTree(dir)
	return pathname.IsAbsolute(file) && !Within(file, tree) && !isScratch(file, dir) && r.WorkTree(path.Dir(file)) != tree
}

// milliseconds returns 0 for a time that no log can really have.
func milliseconds(t time.Time) int64 {
	if year := t.Year(); year < 2000 || year > 2200 {
		return 0
	}
	return t.UnixMilli()
}
