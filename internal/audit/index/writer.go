package index

import (
	"cmp"
	"database/sql"
	"strings"
)

// A writer is a transaction. After the first error its methods do nothing.
type writer struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	rows     int // turns and calls so far
	err      error
}

func (x *Index) write(work func(*writer) error) error {
	tx, err := x.db.Begin()
	if err != nil {
		return suspect(err)
	}
	w := &writer{tx: tx, prepared: map[string]*sql.Stmt{}}
	if err := cmp.Or(work(w), w.err); err != nil {
		_ = tx.Rollback()
		return err
	}
	return suspect(tx.Commit())
}

// exec returns the number of rows that a statement changed, and the last rowid.
func (w *writer) exec(statement string, args ...any) (changed, rowid int64) {
	if w.err == nil && w.prepared[statement] == nil {
		prepared, err := w.tx.Prepare(statement)
		w.prepared[statement], w.err = prepared, suspect(err)
	}
	if w.err != nil {
		return 0, 0
	}
	result, err := w.prepared[statement].Exec(args...)
	if w.err = suspect(err); err != nil {
		return 0, 0
	}
	changed, _ = result.RowsAffected() // SQLite always knows both
	rowid, _ = result.LastInsertId()
	return changed, rowid
}

func (w *writer) check(err error) { w.err = cmp.Or(w.err, err) }

func placeholders(n int) string { return "(?" + strings.Repeat(", ?", n-1) + ")" }
