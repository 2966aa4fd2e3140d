package warehouse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
)

type destination struct {
	ctx       context.Context
	dir, file string
	result    *Result
}

type row interface {
	comparable
	identity() Identity
}

// A table takes rows in order of time, and holds one day of them. Rows without a
// time are filed under 1970-01-01.
type table[Row row] struct {
	destination
	name    string
	day     int64
	rows    []Row
	flushed []string
}

func (t *table[Row]) add(milliseconds int64, r Row) error {
	day := milliseconds / facts.DayLength
	if day != t.day && len(t.rows) > 0 {
		if err := t.flush(); err != nil {
			return err
		}
	}
	t.day, t.rows = day, append(t.rows, r)
	t.result.Rows++
	return nil
}

// close writes an empty file for a table that has none, so that readers find its columns.
func (t *table[Row]) close() error {
	days, err := os.ReadDir(filepath.Join(t.dir, t.name))
	if len(t.rows) > 0 || err != nil {
		if err := t.flush(); err != nil {
			return err
		}
	}
	if _, keyed := any(new(Row)).(rekeyer); !keyed {
		return nil
	}
	// This machine's other days need the present keys too, or teammates' copies of their rows would count again.
	for _, day := range days {
		path := filepath.Join(t.dir, t.name, day.Name(), t.file)
		if slices.Contains(t.flushed, path) {
			continue
		}
		if earlier, err := parquet.ReadFile[Row](path); err == nil && !slices.Equal(earlier, rekeyed(earlier)) {
			t.result.Written++
			if err := replace(path, best(rekeyed(earlier))); err != nil {
				return err
			}
		}
	}
	return t.ctx.Err()
}

type rekeyer interface{ rekey() }

func rekeyed[Row row](rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		if r, keyed := any(&rows[i]).(rekeyer); keyed {
			r.rekey()
		}
	}
	return rows
}

func (t *table[Row]) flush() error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	date := time.UnixMilli(t.day * facts.DayLength).UTC().Format(time.DateOnly)
	path := filepath.Join(t.dir, t.name, "date="+date, t.file)
	earlier, err := parquet.ReadFile[Row](path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return hint.Wrap(fmt.Errorf("reading the earlier export %s: %w", path, err), "move that file out of the folder, and export again")
	}
	rows := best(append(t.rows, rekeyed(earlier)...))
	t.rows, t.flushed = nil, append(t.flushed, path)
	if err == nil && slices.Equal(rows, earlier) {
		t.result.Unchanged++
		return nil
	}
	t.result.Written++
	return replace(path, rows)
}

// best keeps one row of each key: that of highest rank, or else the first.
func best[Row row](rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.identity().Key, b.identity().Key), cmp.Compare(b.identity().Rank, a.identity().Rank))
	})
	return slices.CompactFunc(rows, func(a, b Row) bool { return a.identity().Key == b.identity().Key })
}

// replace never shows half a file. Spark and DuckDB's globs pass over the temporary name.
func replace[Row row](path string, rows []Row) error {
	var content bytes.Buffer
	if err := parquet.Write(&content, rows, parquet.Compression(&parquet.Snappy)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
	file, err := os.Create(temporary)
	if err != nil {
		return err
	}
	_, err = content.WriteTo(file)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = disk.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
