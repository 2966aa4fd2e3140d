package readonly

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var roomy = Limits{Time: time.Minute, Rows: 100, Bytes: 1 << 20}

const forever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func database(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "a #1 100%.db")
	db, err := sql.Open("sqlite", URI(path))
	if err == nil {
		defer db.Close()
		_, err = db.Exec("CREATE TABLE t (a, raw_b); INSERT INTO t VALUES (1, 'secret'); CREATE TABLE raw_t (c)")
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReads(t *testing.T) {
	path := database(t)
	for statement, want := range map[string][][]any{
		"SELECT a, ';', 1.5, NULL, x'ff', 1e999 FROM t; -- done; really": {{int64(1), ";", 1.5, nil, "ff", "+Inf"}},
		"/* ; */ SELECT 'it''s;' AS [a;b] ;;":                            {{"it's;"}},
		"SELECT value FROM json_each('[7]')":                             {{int64(7)}},
		"SELECT name FROM pragma_table_info('t') LIMIT 1":                {{"a"}},
		"SELECT a FROM t WHERE 0":                                        {},
	} {
		if got, err := Query(t.Context(), path, statement, roomy); err != nil || !cmp.Equal(got.Rows, want) {
			t.Errorf("%s: got %v, %v", statement, got, err)
		}
	}
}

func TestRefusesAllButReading(t *testing.T) {
	path := database(t)
	before, _ := os.ReadFile(path)
	other := filepath.Join(t.TempDir(), "other.db")
	for _, statement := range []string{
		"", "-- nothing", "SELECT 1; SELECT 2", "SELECT 1\x00; DELETE FROM t",
		"DELETE FROM t", "WITH x AS (SELECT 1) UPDATE t SET a = 2 RETURNING a", "DROP TABLE t", "CREATE TEMP TABLE u (a)", "BEGIN EXCLUSIVE",
		"ATTACH '" + other + "' AS o", "VACUUM INTO '" + other + "'", "VACUUM", "ANALYZE",
		"PRAGMA query_only = off", "PRAGMA user_version = 7", "PRAGMA journal_mode = wal", "SELECT load_extension('x')",
		"SELECT raw_b FROM t", "SELECT * FROM RAW_T", "SELECT data FROM sqlite_dbpage", "SELECT zeroblob(2000000)",
	} {
		if got, err := Query(t.Context(), path, statement, roomy); err == nil {
			t.Errorf("%q gave %v", statement, got)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the database changed")
	}
	if _, err := os.Stat(other); err == nil {
		t.Error("a query made a file")
	}
}

func TestLimits(t *testing.T) {
	path := database(t)
	brief := Limits{Time: 50 * time.Millisecond, Rows: 100, Bytes: 1 << 20}
	for _, c := range []struct {
		statement string
		limits    Limits
		want      string
	}{
		{forever + "SELECT count(*) FROM n", brief, "stopped after"},
		{forever + "SELECT i FROM n WHERE i = 1", brief, "stopped after"},
		{forever + "SELECT zeroblob(900000) || i FROM n LIMIT 1e9", roomy, ""},
		{forever + "SELECT i FROM n", roomy, ""},
		{forever + "SELECT zeroblob(900000) FROM (SELECT i FROM n LIMIT 600) ORDER BY -i", roomy, "MB of memory"},
	} {
		got, err := Query(t.Context(), path, c.statement, c.limits)
		if c.want == "" && (err != nil || !got.Truncated) || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %v, want %q", c.statement, err, c.want)
		}
	}
}
