package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/git-ctx/ctx/internal/audit/readonly"
)

// format must grow whenever the schema, words or documents change.
const format = 2

// The table words keeps no text, only the stems that [words] makes. They hold no
// ASCII but letters and digits, so its tokenizer splits at spaces alone.
const schema = `
CREATE TABLE notes (id INTEGER PRIMARY KEY, commit_id TEXT, version INTEGER, newer INTEGER, documents INTEGER, length INTEGER);
CREATE TABLE documents (id INTEGER PRIMARY KEY, note INTEGER, key INTEGER, kind TEXT, agent TEXT, time INTEGER, length INTEGER);
CREATE VIRTUAL TABLE words USING fts5(stems, content='', contentless_delete=1, tokenize=ascii);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance);
INSERT INTO words (words, rank) VALUES ('hashsize', 33554432);`

// Deleted rows are overwritten, so that forgotten words leave the file. Nothing waits
// for the disk, because a damaged index is built again.
const settings = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=secure_delete(on)&_pragma=synchronous(off)&_pragma=temp_store(memory)"

// A refusal is an error that is not the index's fault.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// use calls work in a transaction on the saved index. If that fails, it tries a new one.
// Where none can be saved, or another process keeps it for long, one in memory stands in.
func (x *Index) use(ctx context.Context, work func(*sql.Tx) error) error {
	failed := func(err error) bool { return err != nil && ctx.Err() == nil && !errors.As(err, new(refusal)) }
	path := filepath.Join(x.dir, "index.db")
	onDisk := func() error {
		_ = os.MkdirAll(x.dir, 0o700) // without it, the index does not open
		return transact(ctx, readonly.URI(path), work)
	}
	if _, err := os.Stat(path); err != nil {
		_ = os.RemoveAll(x.dir) // an older index may hold words that have been forgotten since
	}
	err := onDisk()
	if failed(err) && !isBusy(err) && os.RemoveAll(x.dir) == nil {
		err = onDisk()
	}
	if failed(err) {
		err = transact(ctx, ":memory:", work)
	}
	return err
}

func isBusy(err error) bool {
	cause, is := errors.AsType[*sqlite.Error](err)
	return is && cause.Code() == sqlite3.SQLITE_BUSY
}

func transact(ctx context.Context, uri string, work func(*sql.Tx) error) error {
	db, err := sql.Open("sqlite", uri+settings)
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	var found int
	if err = tx.QueryRow("PRAGMA user_version").Scan(&found); err == nil && found != format {
		_, err = tx.Exec(fmt.Sprint(schema, "PRAGMA user_version = ", format)) // it fails on another format's tables
	}
	if err == nil {
		err = work(tx)
	}
	if err != nil {
		_ = tx.Rollback() // the first error says more
		return err
	}
	return tx.Commit()
}

// each scans every row of a query into the same targets, and calls use after each.
func each(tx *sql.Tx, query string, args, targets []any, use func()) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		use()
	}
	return rows.Err()
}

// list returns ids as the argument of json_each.
func list(ids []int64) string {
	text, _ := json.Marshal(ids) // numbers cannot fail
	return string(text)
}
