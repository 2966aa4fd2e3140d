package facts

import (
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

// Noted returns the rows of the part of a session that one note holds. A note has
// no times for its turns, so they get that of its last step, or else its commit's.
func Noted(session provenance.Session, committed time.Time) Rows {
	when := committed
	for _, step := range session.Steps {
		if !step.Time.IsZero() {
			when = step.Time
		}
	}
	usage := slices.Clone(session.Usage)
	for i, u := range usage {
		if u.Time.IsZero() {
			usage[i].Time = when
		}
		// Shortened, the id of a running total would pass for a random one, which sessions may share.
		for _, of := range []string{u.Model, u.Thread, session.ID} {
			if u.ID == slim.ShortID(totalPrefix+of) {
				usage[i].ID = totalPrefix + of
			}
		}
	}
	r := Reader{WorkTree: func(dir string) string { return dir }}
	r.addTurns(usage)
	r.addCalls(session, &watcher{calls: &r.Calls})
	for i := range r.Calls {
		r.Calls[i].ReportedDone = false // the repair may have been left out
	}
	return r.Rows
}

// totalPrefix starts the id of the usage that an agent logs only as a sum.
const totalPrefix = "total:"
