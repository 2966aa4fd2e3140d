package opencode

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/git-ctx/ctx/internal/agent/source"
)

// A database is one consistent view of OpenCode's SQLite file. That file also
// holds credentials, so only the tables session, message and part are queried.
type database struct {
	path       string
	db         *sql.DB
	view       *sql.Tx
	statements map[string]*sql.Stmt
}

func openDatabase(path string) (*database, error) {
	db, err := sql.Open("sqlite", readOnlyURL(path))
	if err != nil {
		return nil, err
	}
	view, err := db.BeginTx(context.Background(), nil)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &database{path: path, db: db, view: view, statements: map[string]*sql.Stmt{}}, nil
}

// readOnlyURL opens a database without creating any file beside it, so that it
// works where the home directory is read-only. A running agent's latest work is
// only in the write-ahead log.
func readOnlyURL(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	options := "mode=ro&_pragma=busy_timeout(500)"
	if _, err := os.Stat(path + "-wal"); err != nil {
		options = "mode=ro&immutable=1"
	} else if _, err := os.Stat(path + "-shm"); err != nil {
		// Nobody has it open. In this mode SQLite keeps the log's index in memory.
		system := "unix"
		if runtime.GOOS == "windows" {
			system = "win32"
		}
		options = "mode=ro&_pragma=locking_mode(exclusive)&vfs=" + system + "-none"
	}
	absolute, _ := filepath.Abs(path)
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options}
	return location.String()
}

func (d *database) Close() error { return errors.Join(d.view.Rollback(), d.db.Close()) }

// query scans each row into columns, and then calls visit.
func (d *database) query(text string, argument any, visit func(), columns ...any) (err error) {
	defer func() {
		if err != nil && strings.Contains(err.Error(), "no such ") {
			err = fmt.Errorf("%w: %w", source.ErrUnknownLayout, err)
		}
	}()
	if d.statements[text] == nil {
		// The view closes its statements.
		if d.statements[text], err = d.view.PrepareContext(context.Background(), text); err != nil {
			return err
		}
	}
	rows, err := d.statements[text].QueryContext(context.Background(), argument)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

func (d *database) sessions(condition string, argument any) (found []session, err error) {
	var s session
	var revert []byte
	// Where the table has no such column, the name means the outer query's.
	err = d.query(
		`SELECT id, coalesce(parent_id, ''), directory, title, version, time_created,
			(SELECT (SELECT revert FROM session AS own WHERE own.id = session.id) FROM (SELECT NULL AS revert)) FROM session WHERE `+condition, argument,
		func() {
			found = append(found, s)
			_ = json.Unmarshal(revert, &found[len(found)-1].Revert) // most sessions have none
		}, &s.ID, &s.Parent, &s.Directory, &s.Title, &s.Version, &s.Time.Created, &revert)
	return found, err
}

func (d *database) session(id string) (session, error) {
	found, err := d.sessions("id = ?", id)
	if err != nil {
		return session{}, err
	}
	if len(found) == 0 {
		return session{}, fmt.Errorf("session %s: %w", id, os.ErrNotExist)
	}
	return found[0], nil
}

func (d *database) messages(sessionID string) (refs []messageRef, err error) {
	ref := messageRef{sessionID: sessionID}
	err = d.query(`SELECT id, time_updated FROM message WHERE session_id = ? ORDER BY time_created, id`, sessionID,
		func() { refs = append(refs, ref) }, &ref.id, &ref.stamp)
	return refs, err
}

func (d *database) load(ref messageRef) (message, error) {
	loaded := message{id: ref.id}
	if err := d.query(`SELECT data FROM message WHERE id = ?`, ref.id, func() {}, &loaded.info); err != nil {
		return loaded, err
	}
	var p part
	err := d.query(`SELECT id, data FROM part WHERE message_id = ? ORDER BY id`, ref.id,
		func() { loaded.parts = append(loaded.parts, p) }, &p.id, &p.data)
	return loaded, err
}

// activityQuery tells when a session last changed, and gives a size that changes
// with it. Only its last few messages can still be changing.
const activityQuery = `
	WITH recent AS (
		SELECT id, time_updated, octet_length(data) AS size FROM message
		WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 8)
	SELECT coalesce(max(time_updated), 0), coalesce(sum(size), 0) FROM (
		SELECT time_updated, octet_length(title) AS size FROM session WHERE id = ?1
		UNION ALL SELECT time_updated, size FROM recent
		UNION ALL SELECT time_updated, octet_length(data) FROM part WHERE message_id IN (SELECT id FROM recent))`

// logs lists the sessions in scope.
func (d *database) logs(scope source.Scope) ([]source.Log, error) {
	sessions, err := d.sessions("time_updated >= ?", scope.Since.Add(-staleness).UnixMilli())
	if err != nil {
		return nil, err
	}
	parentOf := func(id string) string {
		parent, _ := d.session(id) // one that was deleted ends the line
		return parent.Parent
	}
	var logs []source.Log
	places := source.NewPlaces(scope)
	for _, s := range sessions {
		log := logOf(s, d.path, parentOf)
		if !inScope(s, log, scope, places) {
			continue
		}
		var modified int64
		if err := d.query(activityQuery, s.ID, func() {}, &modified, &log.Size); err != nil {
			return logs, err
		}
		if log.Modified = time.UnixMilli(modified); !log.Modified.Before(scope.Since) {
			logs = append(logs, log)
		}
	}
	return logs, nil
}

func logsInDatabase(path string, scope source.Scope) ([]source.Log, error) {
	main, _ := source.Stat(source.Log{Path: path})
	ahead, _ := source.Stat(source.Log{Path: path + "-wal"})
	if main.Size == 0 || main.Modified.Before(scope.Since) && ahead.Modified.Before(scope.Since) {
		return nil, nil
	}
	var logs []source.Log
	d, err := openDatabase(path)
	if err == nil {
		logs, err = d.logs(scope)
		err = errors.Join(err, d.Close())
	}
	if err != nil {
		return logs, fmt.Errorf("reading %s: %w", path, err)
	}
	return logs, nil
}
