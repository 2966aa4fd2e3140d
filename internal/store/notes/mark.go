package notes

import (
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/slim"
)

const markPrefix = "step/" + noSession + "/"

// StepMark returns a name for a step that is the same in every session that has a
// copy of it, as a fork does. Among a tombstone's Records it stands for all of them.
// Some agents only count their steps, so the time is part of it.
func StepMark(agent, id string, when time.Time) string {
	return markPrefix + digest(agent+" "+slim.ShortID(id)+" "+formatTime(when))
}

// IsStepMark tells what [StepMark] returns from the id of a record.
func IsStepMark(id string) bool { return strings.HasPrefix(id, markPrefix) }

// StepMark returns the mark of the record's step, or "" if it has no time.
func (r Record) StepMark() string {
	f, id := fieldsOf(r), r.name()
	when := parseTime(f.text("time"))
	if when.IsZero() {
		return ""
	}
	if r.Kind == KindExcerpt {
		id = f.text("call")
	}
	return StepMark(f.text("agent"), id, when)
}
