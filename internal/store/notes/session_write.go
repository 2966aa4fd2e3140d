package notes

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
)

type sessionRecord struct {
	header
	Version  string `json:"version,omitempty"`
	Headless bool   `json:"headless,omitempty"`
}

// textRecord is a title, a committer, or a step that is not a call.
type textRecord struct {
	header
	Time   string `json:"time,omitempty"`
	Thread string `json:"thread,omitempty"`
	Model  string `json:"model,omitempty"`
	// Coming before the text, this makes the line greater than a copy that was cut without it.
	Whole int    `json:"whole,omitempty"`
	Text  string `json:"text,omitempty"`
}

type callRecord struct {
	textRecord
	Tool     string             `json:"tool"`
	Action   provenance.Action  `json:"action"`
	Target   string             `json:"target,omitempty"`
	Dir      string             `json:"dir,omitempty"`
	Outcome  provenance.Outcome `json:"outcome"`
	Millis   *int64             `json:"ms,omitempty"`
	ExitCode int                `json:"exit,omitempty"`
	Output   string             `json:"output,omitempty"`
	Commit   string             `json:"commit,omitempty"`
}

type excerptRecord struct {
	textRecord
	Call string `json:"call"`
	Path string `json:"path"`
}

type omittedRecord struct {
	header
	Steps  int    `json:"steps"`
	Reason string `json:"reason"`
}

// AddSession adds a session, which the caller has slimmed and redacted. The text
// of edits is not stored, and times are kept to the millisecond.
func (n *Note) AddSession(session provenance.Session) {
	w := newSessionWriter(n, session.Agent, session.ID)
	n.add(sessionRecord{w.header(KindSession, "", sectionSessions, "0"), session.Version, session.Headless})
	if session.Title != "" {
		n.add(textRecord{header: w.header(KindTitle, "", sectionSessions, "1"), Text: session.Title})
	}
	part := "" // tells this part of the session from the others that a squash brings together
	for _, step := range session.Steps {
		part = cmp.Or(part, step.ID)
		w.addStep(step)
	}
	for _, omission := range session.Omitted {
		n.add(omittedRecord{w.header(KindOmitted, digest(part+omission.Reason), sectionSteps, "~"), omission.Steps, omission.Reason})
	}
	for _, usage := range session.Usage {
		w.addUsage(usage)
	}
	n.applyTombstones()
}

// A Committer is a session that ran git commit, but wrote none of the change.
type Committer struct {
	Agent, Session string
	Time           time.Time
}

// AddCommitter adds the one record that such a session gets.
func (n *Note) AddCommitter(c Committer) {
	w := newSessionWriter(n, c.Agent, c.Session)
	n.add(textRecord{header: w.header(KindCommitter, "", sectionSessions, "2"), Time: formatTime(c.Time)})
}

type sessionWriter struct {
	note           *Note
	agent, id, key string
}

func newSessionWriter(note *Note, agent, id string) sessionWriter {
	return sessionWriter{note, agent, id, SessionKey(agent, id)}
}

func (w sessionWriter) header(kind Kind, name, section, place string) header {
	return header{Version, section + w.key + "/" + place, recordID(kind, w.key, name), kind, w.agent, w.id}
}

func (w sessionWriter) addStep(step provenance.Step) {
	place := step.Time.UTC().Format(timeLayout)
	if step.Seq != 0 {
		place += fmt.Sprintf("/%012d", step.Seq)
	}
	text := textRecord{w.header(Kind(step.Kind), step.ID, sectionSteps, place), formatTime(step.Time), step.Thread, step.Model, step.Whole, step.Text}
	call := step.Call
	if call == nil {
		w.note.add(text)
		return
	}
	if call.Outcome == provenance.Pending {
		// Its own identity, so that the late outcome is a new record and not a changed one.
		text.header = w.header(KindStarted, step.ID, sectionSteps, place)
	}
	record := callRecord{text, call.Tool, call.Action, call.Target, call.Dir, call.Outcome, nil, call.ExitCode, call.Output, call.Commit}
	if !call.Ended.IsZero() && !step.Time.IsZero() {
		record.Millis = new(call.Ended.UnixMilli() - step.Time.UnixMilli())
	}
	w.note.add(record)
	for i, excerpt := range call.Excerpts {
		header := w.header(KindExcerpt, step.ID+"/"+strconv.Itoa(i), sectionSteps, fmt.Sprintf("%s/%03d", place, i))
		w.note.add(excerptRecord{textRecord{header: header, Time: text.Time, Text: excerpt.Text}, step.ID, excerpt.Path})
	}
}
