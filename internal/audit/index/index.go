// Package index keeps the facts of all of a user's sessions in SQLite, and brings
// them up to date from where each log was last read.
//
// The index is a cache. It always says what a fresh reading of the logs and notes
// would, so whatever is wrong with it is cured by building it again.
package index

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/readonly"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
)

//go:embed schema.sql
var schema string

// revision goes up when the same logs would give other rows.
const revision = "3"

// A Source says whose sessions to index.
type Source struct {
	Env      []string
	Repo     *git.Repo             // the repository that the user is in, or nil
	Rebuild  bool                  // start from nothing
	Progress func(done, total int) // counts sessions; may be nil
}

// An Index is up to date, and no other process changes it while it is in use.
type Index struct {
	source   Source
	path     string
	db       *sql.DB
	projects *projects
	logs     []agent.Log // as the update found them
	problems []string    // with listing logs or reading notes
}

// A damage is an error that a new index may not have.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

func suspect(err error) error {
	if err == nil {
		return nil
	}
	return damage{fmt.Errorf("the audit index: %w", err)}
}

// Use updates the index and lends it to read. If the index proves to be damaged,
// it is built anew and read is called again. Where the cache folder cannot be
// written, as in a sandbox, a temporary index stands in.
func Use(ctx context.Context, source Source, read func(*Index) error) error {
	dir := folder(source.Env)
	unlock, err := lock(ctx, dir)
	if err == nil {
		defer unlock()
		if err = useIn(ctx, dir, source, read); isDamage(ctx, err) {
			source.Rebuild = true
			err = useIn(ctx, dir, source, read)
		}
		if !isDamage(ctx, err) {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	dir, tempErr := os.MkdirTemp(environ.Get(source.Env, "TMPDIR"), "ctx-audit-")
	if tempErr != nil {
		return errors.Join(err, tempErr)
	}
	defer os.RemoveAll(dir)
	return useIn(ctx, dir, source, read)
}

func isDamage(ctx context.Context, err error) bool {
	return ctx.Err() == nil && errors.As(err, new(damage))
}

func folder(env []string) string {
	if cache := environ.CacheDir(env); cache != "" {
		return filepath.Join(cache, "ctx", "audit")
	}
	return ""
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(0o600))
	if _, err := file.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = file.Close() }, nil
}

func useIn(ctx context.Context, dir string, source Source, read func(*Index) error) error {
	projects, err := newProjects(ctx, source.Env, dir)
	if err != nil {
		return err
	}
	x := &Index{source: source, path: databaseIn(dir), projects: projects}
	if err := x.open(); err != nil {
		return suspect(err)
	}
	defer x.db.Close()
	if err := x.update(ctx); err != nil {
		return err
	}
	return read(x)
}

func databaseIn(dir string) string { return filepath.Join(dir, "index.db") }

// open connects to an index of this edition, and replaces any other.
func (x *Index) open() (err error) {
	edition := x.edition()
	if info, err := os.Lstat(x.path); err == nil && info.Mode().IsRegular() && !x.source.Rebuild {
		if x.db, err = connect(x.path); err != nil {
			return err
		}
		var found int64
		if x.db.QueryRow("SELECT stamp FROM raw_edition").Scan(&found) == nil && found == edition {
			return nil
		}
		_ = x.db.Close()
	}
	if err := errors.Join(remove(x.path), os.WriteFile(x.path, nil, 0o600)); err != nil {
		return err
	}
	if x.db, err = connect(x.path); err != nil {
		return err
	}
	if _, err = x.db.Exec("BEGIN;"+schema+"INSERT INTO raw_edition VALUES (?); COMMIT", edition); err != nil {
		_ = x.db.Close()
	}
	return err
}

// edition changes with anything that makes every stored row doubtful.
func (x *Index) edition() int64 {
	return facts.Hash(slices.Concat([]string{revision, schema, build(), fmt.Sprint(x.projects.anywhere.stamp)}, x.projects.forgotten)...)
}

// build tells one ctx from another, whose readers may differ, even if it has no version.
func build() (name string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		name = info.Main.Version
	}
	program, _ := os.Executable() // without it, the version must do
	if info, err := os.Stat(program); err == nil {
		name += fmt.Sprint(" ", info.Size())
	}
	return name
}

// connect does not wait for the disk: after a power cut the index is rebuilt.
// Deleted rows are overwritten, so that what is gone from the logs is gone here.
func connect(path string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", readonly.URI(path)+
		"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)&_pragma=secure_delete(on)&_pragma=cache_size(-24000)")
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

func remove(database string) error {
	for _, path := range []string{database + "-journal", database} {
		if err := os.RemoveAll(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Query runs a user's statement, which can read the public tables and change nothing.
func (x *Index) Query(ctx context.Context, statement string, limits readonly.Limits) (*readonly.Result, error) {
	result, err := readonly.Query(ctx, x.path, statement, limits)
	if errors.Is(err, readonly.ErrDamaged) {
		return nil, suspect(err)
	} else if err != nil {
		return nil, err
	}
	return result, suspect(x.db.QueryRow("SELECT count(*) FROM session_rows WHERE from_notes AND turns + tool_calls > 0").Scan(&result.Slimmed))
}

// A querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// each scans every row of a query into the same targets, and calls use after each.
func each(q querier, query string, args, targets []any, use func() error) error {
	rows, err := q.Query(query, args...)
	if err != nil {
		return suspect(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return suspect(err)
		}
		if err := use(); err != nil {
			return err
		}
	}
	return suspect(rows.Err())
}

// all returns a query's rows, scanned into the fields that targets names.
func all[Row any](q querier, targets func(*Row) []any, query string, args ...any) (rows []Row, err error) {
	var row Row
	err = each(q, query, args, targets(&row), func() error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

func itself[Value any](value *Value) []any { return []any{value} }
