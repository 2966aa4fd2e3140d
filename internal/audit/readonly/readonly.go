// Package readonly runs a stranger's SQL on a SQLite file. The statement can
// change nothing, reach no other file, and use only so much time and memory.
package readonly

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// Tables and columns whose names start with privatePrefix cannot be read.
const privatePrefix = "raw_"

// maxValue is the size of the longest statement, text or blob.
const maxValue = 1 << 20

// maxRow is shared among the values of a very wide row, which is in memory three times over.
const maxRow = 32 << 20

// ErrDamaged means that the fault is the file's, not the statement's.
var ErrDamaged = errors.New("the database is damaged")

// Limits bound one query. All must be set.
type Limits struct {
	Time  time.Duration
	Rows  int // past either of these, the result is cut short
	Bytes int
}

// A Result is a table. Its values are nil, int64, float64 or string.
type Result struct {
	Columns   []string `json:"columns"`
	Rows      [][]any  `json:"rows"`
	Truncated bool     `json:"more"`
	Slimmed   int      `json:"-"` // sessions in the tables that are known only from notes
}

// URI returns the name under which SQLite opens a file, whatever is in its path.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Query runs one statement.
func Query(ctx context.Context, path, statement string, limits Limits) (*Result, error) {
	statement, err := onlyStatement(statement)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", URI(path)+"?mode=ro&_pragma=query_only(on)&_pragma=temp_store(memory)")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, explain(err)
	}
	defer conn.Close()
	if err := confine(conn); err != nil {
		return nil, err
	}
	release, err := limitMemory()
	if err != nil {
		return nil, err
	}
	defer release()
	timed, cancel := context.WithTimeout(ctx, limits.Time)
	defer cancel()
	result, err := collect(timed, conn, statement, limits)
	if err != nil && timed.Err() != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the query was stopped after %v", limits.Time))
	}
	return result, explain(err)
}

func confine(conn *sql.Conn) error {
	for limit, value := range map[int]int{sqlite3.SQLITE_LIMIT_ATTACHED: 0, sqlite3.SQLITE_LIMIT_LENGTH: maxValue, sqlite3.SQLITE_LIMIT_SQL_LENGTH: maxValue} {
		if _, err := sqlite.Limit(conn, limit, value); err != nil {
			return err
		}
	}
	return conn.Raw(func(driver any) error { return driver.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(authorize) })
}

func limitRow(conn *sql.Conn, statement string) error {
	type describer interface {
		ColumnInfo(statement string) ([]sqlite.ColumnInfo, error)
	}
	var columns []sqlite.ColumnInfo
	err := conn.Raw(func(driver any) (err error) {
		columns, err = driver.(describer).ColumnInfo(statement)
		return err
	})
	if err == nil && len(columns)*maxValue > maxRow {
		_, err = sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_LENGTH, maxRow/len(columns))
	}
	return err
}

func authorize(action sqlite.AuthorizerActionCode, first, second, _, _ string) sqlite.AuthorizerReturnCode {
	allowed := false
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRecursive:
		allowed = true
	case sqlite.AuthRead:
		// sqlite_dbpage would give the private columns as bytes.
		allowed = !strings.HasPrefix(first, privatePrefix) && !strings.HasPrefix(second, privatePrefix) && !strings.EqualFold(first, "sqlite_dbpage")
	case sqlite.AuthFunction:
		allowed = !strings.EqualFold(second, "load_extension")
	case sqlite.AuthPragma:
		allowed = strings.EqualFold(first, "table_info")
	default:
	}
	if allowed {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

func collect(ctx context.Context, conn *sql.Conn, statement string, limits Limits) (*Result, error) {
	release, err := interruptWhenDone(ctx, conn)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := limitRow(conn, statement); err != nil {
		return nil, err
	}
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result := &Result{Rows: [][]any{}}
	if result.Columns, err = rows.Columns(); err != nil {
		return nil, err
	}
	for size := 0; rows.Next(); {
		row, targets := make([]any, len(result.Columns)), make([]any, len(result.Columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		size += simplify(row)
		if result.Truncated = len(result.Rows) == limits.Rows || size > limits.Bytes; result.Truncated {
			break
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

func explain(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	const primaryCode = 0xff
	switch failure.Code() & primaryCode {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	case sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY:
		return errors.New("a query can only read, and only the documented tables")
	case sqlite3.SQLITE_NOMEM:
		return hint.Wrap(fmt.Errorf("the query needs more than %d MB of memory", maxMemory>>20), "select fewer rows or columns")
	}
	message := strings.TrimPrefix(strings.TrimSuffix(err.Error(), fmt.Sprintf(" (%d)", failure.Code())), "SQL logic error: ")
	return fmt.Errorf("bad query: %s", message)
}
