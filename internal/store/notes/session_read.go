package notes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Sessions returns the sessions behind the commit, earliest first. One whose
// prose was forgotten or not shared has no steps.
func (n *Note) Sessions() []provenance.Session { return sessionsIn(n.Records(), fields.step) }

// Outline is [Note.Sessions] for a list with a line a step, and is faster on a long
// transcript. Its failed calls have no output, and what the agent said may be cut.
func (n *Note) Outline() []provenance.Session {
	records := n.Records()
	idle := farFromWork(records)
	return sessionsIn(records, func(f fields, record Record) provenance.Step { return f.outlinedStep(record, idle[record.ID]) })
}

// farFromWork returns the ids of the closing messages in which no task is looked
// for: those that are far from the session's start and from every call.
func farFromWork(records []Record) map[string]bool {
	const reach = 32 // turns
	far, session := map[string]bool{}, ""
	var since []string // the closing messages since the last work
	for _, record := range records {
		if record.is(KindCall, KindStarted) {
			since = since[:0]
		} else if record.is(KindClosing) {
			if record.sessionKey() != session {
				since, session = since[:0], record.sessionKey()
			}
			if since = append(since, record.ID); len(since) > 2*reach {
				far[since[len(since)-reach-1]] = true
			}
		}
	}
	return far
}

func sessionsIn(records []Record, decodeStep func(fields, Record) provenance.Step) []provenance.Session {
	readers := map[string]*sessionReader{}
	for i, record := range records {
		if !record.is(KindSession, KindTitle, KindPrompt, KindMessage, KindClosing, KindReasoning,
			KindPlan, KindQuestion, KindAnswer, KindRefusal, KindOffer, KindBrief, KindTasks,
			KindStarted, KindCall, KindExcerpt, KindOmitted, KindUsage, KindUsageSum) {
			continue
		}
		key := record.sessionKey()
		if readers[key] == nil {
			agent, id := record.Session()
			readers[key] = &sessionReader{session: provenance.Session{Agent: agent, ID: id}, excerpts: map[string][]provenance.Excerpt{}}
		}
		readers[key].read(&records[i])
	}
	sessions := make([]provenance.Session, 0, len(readers))
	for _, key := range slices.Sorted(maps.Keys(readers)) {
		sessions = append(sessions, readers[key].finish(decodeStep))
	}
	slices.SortStableFunc(sessions, func(a, b provenance.Session) int { return startOf(a).Compare(startOf(b)) })
	return sessions
}

// Committers returns the sessions that ran git commit, but wrote none of the change.
func (n *Note) Committers() []Committer {
	var committers []Committer
	for _, record := range n.ofKind(KindCommitter) {
		agent, id := record.Session()
		if wrote := n.get(recordID(KindSession, record.sessionKey(), "")) != (Record{}); !wrote {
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
	// A long session has thousands of these, which are decoded together at the end.
	steps, usage []*Record
}

func (r *sessionReader) read(record *Record) {
	switch s := &r.session; record.Kind {
	case KindSession:
		f := fieldsOf(*record)
		s.Version, s.Headless = f.text("version"), f.Get("headless").Bool()
	case KindTitle:
		s.Title = fieldsOf(*record).text("text")
	case KindOmitted:
		f := fieldsOf(*record)
		s.Omitted = append(s.Omitted, provenance.Omission{Steps: int(f.number("steps")), Reason: f.text("reason")})
	case KindExcerpt:
		f := fieldsOf(*record)
		call := f.text("call")
		r.excerpts[call] = append(r.excerpts[call], provenance.Excerpt{Path: f.text("path"), Text: f.text("text")})
	case KindUsage, KindUsageSum:
		r.usage = append(r.usage, record)
	default:
		r.steps = append(r.steps, record)
	}
}

func (r *sessionReader) finish(decodeStep func(fields, Record) provenance.Step) provenance.Session {
	r.session.Steps, r.session.Usage = decodeAll(r.steps, decodeStep), decodeAll(r.usage, fields.usage)
	completeUsage(&r.session)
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

// decodeAll splits many records among the processors.
func decodeAll[T any](records []*Record, decode func(fields, Record) T) []T {
	const batchSize = 512
	values := make([]T, len(records))
	decodeBatch := func(start int) {
		var parser lazyjson.Parser
		for i := start; i < min(start+batchSize, len(records)); i++ {
			values[i] = decode(readFields(&parser, *records[i]), *records[i])
		}
	}
	var group sync.WaitGroup
	for start := batchSize; start < len(records); start += batchSize {
		group.Go(func() { decodeBatch(start) })
	}
	decodeBatch(0)
	group.Wait()
	return values
}

func (f fields) step(record Record) provenance.Step {
	return f.stepWith(record, f.text("text"), f.text("output"))
}

func (f fields) outlinedStep(record Record, idle bool) provenance.Step {
	const textLimit = 640                                                       // more than the task is looked for in
	if !record.is(KindCall, KindStarted, KindMessage, KindReasoning) && !idle { // the task may be anywhere in it
		return f.step(record)
	}
	output := ""
	if f.text("outcome") == string(provenance.Succeeded) { // it may tell of a failure that the status hides
		output = f.text("output")
	}
	return f.stepWith(record, f.start("text", textLimit), output)
}

func (f fields) stepWith(record Record, text, output string) provenance.Step {
	ord := f.text("ord")
	seq, _ := strconv.ParseInt(ord[strings.LastIndex(ord, "/")+1:], 10, 64) // without one, ids break ties
	step := provenance.Step{
		ID: record.name(), Kind: provenance.StepKind(record.Kind), Time: parseTime(f.text("time")), Seq: seq,
		Thread: f.text("thread"), Model: f.text("model"), Text: text, Whole: int(f.number("whole")),
	}
	if !record.is(KindCall, KindStarted) {
		return step
	}
	step.Kind = provenance.ToolCall
	step.Call = &provenance.Call{
		Tool: f.text("tool"), Action: provenance.Action(f.text("action")), Target: f.text("target"), Dir: f.text("dir"),
		Outcome:  cmp.Or(provenance.Outcome(f.text("outcome")), provenance.Pending),
		ExitCode: int(f.number("exit")), Output: output, Commit: f.text("commit"),
	}
	if millis := f.Get("ms"); millis.Exists() {
		step.Call.Ended = step.Time.Add(time.Duration(millis.Int()) * time.Millisecond)
	}
	return step
}
