package notes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/provenance"
)

// Sessions returns the sessions behind the commit, earliest first. One whose
// prose was forgotten or not shared has no steps.
func (n *Note) Sessions() []provenance.Session {
	readers := map[string]*sessionReader{}
	for _, record := range n.Records() {
		if !record.is(KindSession, KindTitle, KindPrompt, KindMessage, KindClosing, KindReasoning,
			KindStarted, KindCall, KindExcerpt, KindOmitted, KindUsage) {
			continue
		}
		key := record.sessionKey()
		if readers[key] == nil {
			agent, id := record.Session()
			readers[key] = &sessionReader{session: provenance.Session{Agent: agent, ID: id}, excerpts: map[string][]provenance.Excerpt{}}
		}
		readers[key].read(record)
	}
	sessions := make([]provenance.Session, 0, len(readers))
	for _, key := range slices.Sorted(maps.Keys(readers)) {
		sessions = append(sessions, readers[key].finish())
	}
	slices.SortStableFunc(sessions, func(a, b provenance.Session) int { return startOf(a).Compare(startOf(b)) })
	return sessions
}

// Committers returns the sessions that ran git commit, but wrote none of the change.
func (n *Note) Committers() []Committer {
	var committers []Committer
	for _, record := range n.ofKind(KindCommitter) {
		agent, id := record.Session()
		if _, wrote := n.records[recordID(KindSession, record.sessionKey(), "")]; !wrote {
			committers = append(committers, Committer{agent, id, record.Time()})
		}
	}
	return committers
}

func startOf(session provenance.Session) time.Time {
	if len(session.Steps) == 0 {
		return time.Time{}
	}
	return session.Steps[0].Time
}

type sessionReader struct {
	session  provenance.Session
	excerpts map[string][]provenance.Excerpt // by call
	steps    []Record                        // decoded together, at the end
	fields   fields                          // of the last record; kept for its memory
}

func (r *sessionReader) read(record Record) {
	if !record.is(KindSession, KindTitle, KindOmitted, KindExcerpt, KindUsage) {
		r.steps = append(r.steps, record)
		return
	}
	r.fields = appendFields(r.fields[:0], record)
	f, s := r.fields, &r.session
	switch record.Kind {
	case KindSession:
		s.Version, s.Headless = f.text("version"), f.get("headless").Bool()
	case KindTitle:
		s.Title = f.text("text")
	case KindOmitted:
		s.Omitted = append(s.Omitted, provenance.Omission{Steps: int(f.number("steps")), Reason: f.text("reason")})
	case KindExcerpt:
		call := f.text("call")
		r.excerpts[call] = append(r.excerpts[call], provenance.Excerpt{Path: f.text("path"), Text: f.text("text")})
	case KindUsage:
		s.Usage = append(s.Usage, f.usage(record.name()))
	default:
	}
}

func (r *sessionReader) finish() provenance.Session {
	r.session.Steps = make([]provenance.Step, len(r.steps))
	decodeSteps(r.session.Steps, r.steps)
	// Merging folds a started call into its outcome, and a message into its closing form.
	session := provenance.Merge(r.session)
	for _, step := range session.Steps {
		if step.Call != nil {
			step.Call.Excerpts = r.excerpts[step.ID]
		}
	}
	slices.SortStableFunc(session.Usage, func(a, b provenance.Usage) int { return a.Time.Compare(b.Time) })
	return session
}

// decodeSteps fills steps from as many records. A long session is split among the processors.
func decodeSteps(steps []provenance.Step, records []Record) {
	const batchSize = 512
	if half := len(records) / 2; len(records) > batchSize {
		var group sync.WaitGroup
		group.Go(func() { decodeSteps(steps[:half], records[:half]) })
		decodeSteps(steps[half:], records[half:])
		group.Wait()
		return
	}
	var f fields
	for i, record := range records {
		f = appendFields(f[:0], record)
		steps[i] = f.step(record.name(), record.Kind)
	}
}

func (f fields) step(id string, kind Kind) provenance.Step {
	ord := f.text("ord")
	seq, _ := strconv.ParseInt(ord[strings.LastIndex(ord, "/")+1:], 10, 64) // without one, ids break ties
	step := provenance.Step{
		ID: id, Kind: provenance.StepKind(kind), Time: parseTime(f.text("time")), Seq: seq,
		Thread: f.text("thread"), Model: f.text("model"), Text: f.text("text"),
	}
	if kind != KindCall && kind != KindStarted {
		return step
	}
	step.Kind = provenance.ToolCall
	step.Call = &provenance.Call{
		Tool: f.text("tool"), Action: provenance.Action(f.text("action")), Target: f.text("target"), Dir: f.text("dir"),
		Outcome:  cmp.Or(provenance.Outcome(f.text("outcome")), provenance.Pending),
		ExitCode: int(f.number("exit")), Output: f.text("output"), Commit: f.text("commit"),
	}
	if millis := f.get("ms"); millis.Exists() {
		step.Call.Ended = step.Time.Add(time.Duration(millis.Int()) * time.Millisecond)
	}
	return step
}

func (f fields) usage(id string) provenance.Usage {
	return provenance.Usage{
		ID: id, Time: parseTime(f.text("time")), Thread: f.text("thread"), Model: f.text("model"),
		Requested: f.text("requested"), Trace: f.text("trace"),
		Tokens: provenance.Tokens{
			Input: f.number("input"), Output: f.number("output"),
			CacheRead: f.number("cache_read"), CacheWrite: f.number("cache_write"),
		},
	}
}
