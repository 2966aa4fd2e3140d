package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A ledger says, by a session's key, before what time its text is forgotten. A
// zero time stands for all of it. The archive has its own, since the repository
// that asked may be gone when the session is next seen. It also has the marks of
// forgotten steps.
type ledger map[string]time.Time

func (l ledger) add(key string, before time.Time) {
	if !l.hasAll(key) && (before.IsZero() || before.After(l[key])) {
		l[key] = before.UTC()
	}
}

// bury takes a whole session for any of its records: a log repeats its text in
// too many places to cut one commit's part out.
func (l ledger) bury(tombstones []notes.Tombstone) {
	for _, t := range tombstones {
		if t.Session != "" {
			l.add(notes.SessionKey(t.Agent, t.Session), t.Before)
		}
		for _, key := range (notes.Tombstone{Records: t.Records}).SessionKeys() {
			l.add(key, time.Time{})
		}
		for _, id := range t.Records {
			if notes.IsStepMark(id) {
				l.add(id, time.Time{})
			}
		}
	}
}

// dooms reports whether nothing may be kept of a file.
func (l ledger) dooms(file label) bool {
	cut, named := l[file.key()]
	switch {
	case !named || file.Kind == kindProject:
		return false
	case file.Kind == kindLog:
		return cut.IsZero() || file.Modified.Before(cut)
	}
	// Only a log can be cut at a time.
	return cut.IsZero() || file.First.Before(cut)
}

// digest changes whenever a copy has to be sifted again.
func (l ledger) digest(file label) string {
	var cuts []int64
	for _, key := range append([]string{file.key()}, file.Quotes...) {
		if cut, named := l[key]; named && file.Kind == kindLog {
			cuts = append(cuts, cut.UnixMilli())
		}
	}
	if cuts == nil {
		return ""
	}
	return digest(fmt.Sprint(cuts))
}

func (a *Archive) readLedger() (ledger, error) {
	l := ledger{}
	text, err := os.ReadFile(a.path(ledgerFile))
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err == nil {
		err = json.Unmarshal(text, &l)
	}
	if err != nil || l == nil {
		return ledger{}, hint.Wrap(errors.Join(fmt.Errorf("cannot tell what was forgotten from %s", a.path(ledgerFile)), err),
			"delete that file; each repository still knows what was forgotten in it")
	}
	return l, nil
}

func (a *Archive) writeJSON(name string, value any) error {
	return a.replace(a.path(name), func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

func (l ledger) hasAll(key string) bool {
	cut, named := l[key]
	return named && cut.IsZero()
}
