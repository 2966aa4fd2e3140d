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
// holds credentials, so only the tables of sessions, messages and parts are queried.
type database struct {
	path       string
	db         *sql.DB
	view       *sql.Tx
	statements map[string]*sql.Stmt
	tables     map[string]bool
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
	d := &database{path: path, db: db, view: view, statements: map[string]*sql.Stmt{}, tables: map[string]bool{}}
	var table string
	if err := d.query(`SELECT name FROM sqlite_schema WHERE type = ?`, "table", func() { d.tables[table] = true }, &table); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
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

// close cannot lose anything, since nothing was written.
func (d *database) close() { _, _ = d.view.Rollback(), d.db.Close() }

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

// hasOld and hasNew report whether there are the tables of OpenCode 1 and 2. An
// upgrade copies sessions under their ids, and leaves the old tables in place.
func (d *database) hasOld() bool { return d.tables["session"] || !d.hasNew() }
func (d *database) hasNew() bool { return d.tables["session_v2"] }

// sessions returns those that meet a condition. Of two copies, it takes the later.
func (d *database) sessions(condition string, argument any) (found []session, err error) {
	var rows []string
	add := func(wanted bool, table string) {
		if wanted {
			// Where the table has no column revert, the name means the outer query's.
			rows = append(rows, fmt.Sprintf(`SELECT id, coalesce(parent_id, ''), directory, coalesce(title, ''), version, time_created,
				(SELECT (SELECT revert FROM %[1]s AS own WHERE own.id = %[1]s.id) FROM (SELECT NULL AS revert)), time_updated
				FROM %[1]s WHERE %[2]s`, table, condition))
		}
	}
	add(d.hasOld(), "session")
	add(d.hasNew(), "session_v2")
	var s session
	var revert []byte
	var updated int64
	type copyAt struct {
		index   int
		updated int64
	}
	seen := map[string]copyAt{}
	err = d.query(strings.Join(rows, " UNION ALL "), argument, func() {
		other, twice := seen[s.ID]
		if !twice {
			other.index, found = len(found), append(found, session{})
		} else if updated < other.updated {
			return
		}
		found[other.index], seen[s.ID] = s, copyAt{other.index, updated}
		_ = json.Unmarshal(revert, &found[other.index].Revert) // most sessions have none
	}, &s.ID, &s.Parent, &s.Directory, &s.Title, &s.Version, &s.Time.Created, &revert, &updated)
	return found, err
}

func (d *database) session(id string) (session, error) {
	found, err := d.sessions("id = ?1", id)
	if err != nil {
		return session{}, err
	}
	if len(found) == 0 {
		return session{}, fmt.Errorf("session %s: %w", id, os.ErrNotExist)
	}
	return found[0], nil
}

func (d *database) conversation(id string) (c conversation, err error) {
	c.load = d.load
	if c.session, err = d.session(id); err == nil && d.hasOld() {
		var ref messageRef
		err = d.query(`SELECT id, time_updated, time_created FROM message WHERE session_id = ? ORDER BY time_created, id`, id,
			func() { c.refs = append(c.refs, ref) }, &ref.id, &ref.stamp, &ref.created)
	}
	if err == nil && d.hasNew() {
		c.refs, err = d.withNewMessages(c.refs, id)
	}
	return c, err
}

func (d *database) load(ref messageRef) (message, error) {
	if ref.kind != "" {
		return d.loadNew(ref)
	}
	loaded := message{id: ref.id}
	if err := d.query(`SELECT data FROM message WHERE id = ?`, ref.id, func() {}, &loaded.info); err != nil {
		return loaded, err
	}
	var p part
	err := d.query(`SELECT id, data FROM part WHERE message_id = ? ORDER BY id`, ref.id,
		func() { loaded.parts = append(loaded.parts, p) }, &p.id, &p.data)
	return loaded, err
}

// These tell when the rows of a session last changed, and give sizes that change
// with them. Only its last few messages can still be changing.
const (
	recentOld   = `(SELECT id FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 8)`
	oldActivity = `SELECT time_updated, octet_length(title) FROM session WHERE id = ?1
		UNION ALL SELECT time_updated, octet_length(data) FROM message WHERE id IN ` + recentOld + `
		UNION ALL SELECT time_updated, octet_length(data) FROM part WHERE message_id IN ` + recentOld
	recentNew   = `(SELECT id FROM session_message WHERE session_id = ?1 ORDER BY seq DESC LIMIT 8)`
	newActivity = `SELECT time_updated, octet_length(coalesce(title, '') || coalesce(revert, '')) FROM session_v2 WHERE id = ?1
		UNION ALL SELECT time_updated, octet_length(data) FROM session_message WHERE id IN ` + recentNew
	newPartActivity = `SELECT time_updated, octet_length(data) FROM session_part WHERE message_id IN ` + recentNew
)

func (d *database) activity(sessionID string) (modified time.Time, size int64, err error) {
	var latest int64
	for query, applies := range map[string]bool{oldActivity: d.hasOld(), newActivity: d.hasNew(), newPartActivity: d.tables["session_part"]} {
		var updated, length sql.NullInt64
		if applies && err == nil {
			err = d.query(query, sessionID, func() { latest, size = max(latest, updated.Int64), size+length.Int64 }, &updated, &length)
		}
	}
	return time.UnixMilli(latest), size, err
}

// logs lists the sessions in scope.
func (d *database) logs(s *source.Search) ([]source.Log, error) {
	sessions, err := d.sessions("time_updated >= ?1", s.Since.Add(-staleness).UnixMilli())
	if err != nil {
		return nil, err
	}
	parentOf := func(id string) string {
		parent, _ := d.session(id) // one that was deleted ends the line
		return parent.Parent
	}
	var logs []source.Log
	for _, session := range sessions {
		log := logOf(session, d.path, parentOf)
		if !s.InScope(log, session.Directory) {
			continue
		}
		if log.Modified, log.Size, err = d.activity(session.ID); err != nil {
			return logs, err
		}
		if !log.Modified.Before(s.Since) {
			logs = append(logs, log)
		}
	}
	return logs, nil
}

func logsInDatabase(s *source.Search, path string) (logs []source.Log) {
	main, _ := source.Stat(source.Log{Path: path})
	ahead, _ := source.Stat(source.Log{Path: path + "-wal"})
	if main.Size == 0 || main.Modified.Before(s.Since) && ahead.Modified.Before(s.Since) {
		return nil
	}
	d, err := openDatabase(path)
	if err == nil {
		defer d.close()
		logs, err = d.logs(s)
	}
	if err != nil {
		s.Report(fmt.Errorf("reading %s: %w", path, err))
	}
	return logs
}
