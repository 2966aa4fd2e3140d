// Package facts turns an agent's log into the rows that an audit counts: a
// [Turn] for each model response and a [Call] for each use of a tool. Every
// judgement is made here, once, so that whatever reads the rows only adds them up.
package facts

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/slim"
)

// A Name identifies a session.
type Name struct {
	Agent, ID string
}

// Compare orders names by agent and then by id.
func (n Name) Compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Agent, other.Agent), cmp.Compare(n.ID, other.ID))
}

// An Event is what turns and calls have in common.
type Event struct {
	ID     string
	Time   int64 // in Unix milliseconds; 0 if the log has none
	Thread string
}

// A Turn is one response of a model.
type Turn struct {
	Event
	Model, Requested string
	Mismatch         bool // Model is not the one that was requested
	Trace            string
	Responses        int64 // more than 1 if a note has summed them
	provenance.Tokens
	cost.Price
}

// A Call is one use of a tool.
type Call struct {
	Event
	Model   string
	Request string // the id of the prompt that it served, as notes have it
	Tool    string
	Action  provenance.Action
	// Target is a command's program, or the path of a call that failed, or the
	// folder of an edit that went outside. It is the only text taken from a call.
	Target   string
	Outcome  provenance.Outcome
	Category failure.Category
	Cause    failure.Cause
	ExitCode int64
	Duration int64 // in milliseconds; 0 if unknown
	Attempt  int64 // how often in a row this call has now failed
	Headless bool
	// ReportedDone marks a failed edit that was not made good, in a turn that
	// ended with a claim of success.
	ReportedDone bool
	Outside      bool // an edit that succeeded outside the session's work tree
}

// Rank grows with how complete a copy of the turn is. A sum has the id of its first
// response, and gives way to it: whoever has that one is likely to have the others.
func (t Turn) Rank() int64 {
	if t.Responses > 1 {
		return -1
	}
	return t.Output
}

// Rank grows with how complete a copy of the call is.
func (c Call) Rank() int64 {
	if c.Outcome == provenance.Pending {
		return 0
	}
	return 1
}

func (e Event) event() Event { return e }

// Key returns a number that all copies of the event share, in any session and on
// any machine. A random id is enough. A counter, such as "call_1", needs the time
// as well, and a place in a log, such as "line-7", means nothing in another session.
func (e Event) Key(session Name) int64 {
	scope := ""
	switch {
	case strings.HasPrefix(e.ID, "line-") || strings.Contains(e.ID, ":"):
		scope = session.ID
	case looksRandom(e.ID):
		e.ID = slim.ShortID(e.ID) // as in a note
	case e.Time == 0:
		scope = session.ID
	default:
		scope = strconv.FormatInt(e.Time, 10)
	}
	return Hash(session.Agent, scope, e.ID)
}

// Hash returns a number that stands for a list of texts.
func Hash(texts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// looksRandom reports whether id has a long run of letters and digits.
func looksRandom(id string) bool {
	const long = 12
	run := 0
	for _, r := range id {
		if run++; !isAlphanumeric(r) {
			run = 0
		}
		if run == long {
			return true
		}
	}
	return false
}

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// Rows are the facts of one session.
type Rows struct {
	Turns []Turn
	Calls []Call
}

// Charge gives the turns that an agent's own totals include their shares of those.
func (r Rows) Charge(charges []provenance.Charge) {
	if len(charges) == 0 {
		return
	}
	session := provenance.Session{Charges: charges}
	for _, turn := range r.Turns {
		session.Usage = append(session.Usage, provenance.Usage{Model: turn.Model, Time: time.UnixMilli(turn.Time), Tokens: turn.Tokens, Understated: turn.AtLeast})
	}
	for i, usage := range session.WithShortfall().Usage {
		if price, ok := cost.Stated(usage.Charged(charges)); ok && r.Turns[i].Basis != cost.Logged {
			price.AtLeast = usage.Understated
			r.Turns[i].Price = price
		}
	}
}

// Merge returns the rows of r and later in order of time, with each id once. Of
// two copies the later wins, unless it is less complete.
func (r Rows) Merge(later Rows) Rows {
	merged := Rows{distinct(slices.Concat(r.Turns, later.Turns)), distinct(slices.Concat(r.Calls, later.Calls))}
	// A subagent's log has no prompts. It serves the request of the main agent's latest call.
	request := ""
	for i, call := range merged.Calls {
		if call.Thread == "" {
			request = call.Request
		}
		merged.Calls[i].Request = request
	}
	return merged
}

func distinct[Row interface {
	event() Event
	Rank() int64
}](rows []Row) []Row {
	places := make(map[string]int, len(rows))
	kept := rows[:0]
	for _, row := range rows {
		if i, seen := places[row.event().ID]; !seen {
			places[row.event().ID] = len(kept)
			kept = append(kept, row)
		} else if row.Rank() >= kept[i].Rank() {
			kept[i] = row
		}
	}
	slices.SortStableFunc(kept, func(a, b Row) int { return cmp.Compare(a.event().Time, b.event().Time) })
	return kept
}
