package notes

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Kind says what a record holds. A note may have kinds that are not listed here.
type Kind string

// The kinds of record.
const (
	KindSession   Kind = "session"
	KindCommitter Kind = "committer"
	KindTitle     Kind = "title"
	KindPrompt    Kind = "prompt"
	KindMessage   Kind = "message"
	KindClosing   Kind = "closing"
	KindReasoning Kind = "reasoning"
	KindPlan      Kind = "plan"
	KindQuestion  Kind = "question"
	KindAnswer    Kind = "answer"
	KindRefusal   Kind = "refusal"
	KindOffer     Kind = "offer"
	KindBrief     Kind = "brief"
	KindTasks     Kind = "tasks"
	KindStarted   Kind = "started"
	KindCall      Kind = "call"
	KindExcerpt   Kind = "excerpt"
	KindOmitted   Kind = "omitted"
	KindFile      Kind = "file"
	KindUsage     Kind = "usage"
	KindUsageSum  Kind = "usage_sum"
	KindTombstone Kind = "tombstone"
)

// A Record is one line of a note.
type Record struct {
	Version int
	ID      string
	Kind    Kind
	Line    string // the JSON object, without a newline
}

// Session returns the agent and the id of the session that the record is part
// of, if any.
func (r Record) Session() (agent, id string) {
	return gjson.Get(r.Line, "agent").Str, gjson.Get(r.Line, "session").Str
}

// Path returns the file that a file or excerpt record is about.
func (r Record) Path() string { return gjson.Get(r.Line, "path").Str }

// Time returns when the record's event happened, or the zero time.
func (r Record) Time() time.Time { return parseTime(gjson.Get(r.Line, "time").Str) }

// IsProse reports whether the record may hold a session's text. What is not
// understood counts as prose.
func (r Record) IsProse() bool {
	return !r.is(KindSession, KindCommitter, KindFile, KindUsage, KindTombstone)
}

func (r Record) is(kinds ...Kind) bool {
	return r.Version <= Version && slices.Contains(kinds, r.Kind)
}

func (r Record) identity() string {
	if r.Version > Version {
		return r.Line // a later version may have other rules of identity
	}
	return r.ID
}

// sessionKey returns the middle part of the record's id.
func (r Record) sessionKey() string {
	_, rest, _ := strings.Cut(r.ID, "/")
	key, _, _ := strings.Cut(rest, "/")
	return key
}

// name returns the last part of the record's id.
func (r Record) name() string {
	return strings.TrimPrefix(r.ID, recordID(r.Kind, r.sessionKey(), ""))
}

func parseRecord(line string) (Record, bool) {
	if !strings.HasPrefix(line, "{") || !utf8.ValidString(line) || !isJSON(line) {
		return Record{}, false
	}
	record := Record{Version: int(gjson.Get(line, "v").Int()), ID: gjson.Get(line, "id").Str, Kind: Kind(gjson.Get(line, "kind").Str), Line: line}
	// With the kind in the id, prose can never displace attribution of the same identity.
	wellFormed := record.Version == Version && record.Kind != "" && strings.HasPrefix(record.ID, string(record.Kind)+"/")
	return record, wellFormed || record.Version > Version
}

// isJSON uses the faster validator where it can. That one recurses without bound.
func isJSON(line string) bool {
	const safeDepth = 10000
	if len(line) > safeDepth && strings.Count(line, "[")+strings.Count(line, "{") > safeDepth {
		return json.Valid([]byte(line))
	}
	return gjson.Valid(line)
}

// header starts every record. Ord comes before all that varies, so that lines
// sort by it.
type header struct {
	V       int    `json:"v"`
	Ord     string `json:"ord"`
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Agent   string `json:"agent,omitempty"`
	Session string `json:"session,omitempty"`
}

// The sections of a note, with which each ord starts.
const (
	sectionSessions   = "0/"
	sectionSteps      = "1/"
	sectionFiles      = "2/"
	sectionUsage      = "3/"
	sectionTombstones = "9/"
)

// noSession stands in the id of a record that belongs to no one session.
const noSession = "-"

func recordID(kind Kind, key, name string) string { return string(kind) + "/" + key + "/" + name }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// add stores a struct that embeds a header.
func (n *Note) add(fields any) {
	// Parsed back, the record is what a reader will see: invalid UTF-8 is replaced.
	if record, ok := parseRecord(encode(fields)); ok {
		n.put(record)
	}
}

func encode(fields any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		panic(err) // records hold only strings, finite numbers and lists of them
	}
	return strings.TrimSuffix(line.String(), "\n")
}

const timeLayout = "2006-01-02T15:04:05.000Z"

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(timeLayout)
}

func parseTime(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text) // zero if absent or damaged
	return t
}

// SessionKey returns the short digest that stands for a session in the ids of its records.
func SessionKey(agent, id string) string { return digest(agent + ":" + id)[:12] }
