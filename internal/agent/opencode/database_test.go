package opencode_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A running is OpenCode at work on one session: it has the database open, and
// what it writes is only in the write-ahead log.
type running struct {
	*testing.T
	db    *sql.DB
	path  string
	clock int
}

func start(t *testing.T) *running {
	dir := filepath.Join(t.TempDir(), "a #% b")
	must(t, os.CopyFS(dir, os.DirFS(readertest.Path("opencode/home/.local/share/opencode"))))
	t.Chdir(dir)
	db, err := sql.Open("sqlite", "opencode.db")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	r := &running{T: t, db: db, path: filepath.Join(dir, "opencode.db")}
	r.exec(`DELETE FROM session; INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
		VALUES ('s', 'p', '', '/w', 'Title', '1', 0, 0)`)
	return r
}

func (r *running) exec(query string, args ...any) {
	_, err := r.db.ExecContext(r.Context(), query, args...)
	must(r, err)
}

// put adds a message, or changes it in place.
func (r *running) put(id int, info string, parts ...string) {
	r.clock++
	r.exec(`REPLACE INTO message VALUES (?1, 's', ?1, ?2, ?3)`, id, r.clock, info)
	for i, part := range parts {
		r.exec(`REPLACE INTO part VALUES (?, ?, 's', 0, ?, ?)`, fmt.Sprint(id, "-", i), id, r.clock, part)
	}
}

func (r *running) log() source.Log {
	return find(r, readertest.Env("", "OPENCODE_DB", r.path))[0]
}

func (r *running) read() provenance.Session {
	session, _ := readertest.Read(r, reader, r.log())
	return session
}

const (
	user     = `{"role":"user"}`
	response = `{"role":"assistant","path":{"root":"/w"},"time":{"completed":1}}`
)

func text(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }

func bash(command, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"bash","state":{"input":{"command":%q},%s}}`, command, state)
}

func TestWriteAheadLogIsReadAndNothingIsWritten(t *testing.T) {
	r := start(t)
	r.put(1, user, text(`"Say \"hi\" twice"`))
	r.put(2, `{"role":"assistant"}`, bash("git commit", `"status":"running"`))
	want := []string{`prompt "Say \"hi\" twice"`, `bash pending "git commit"`}
	readertest.WantSteps(t, r.read(), want...)

	// After a crash, or in a backup, there may be no shared-memory file.
	copied := t.TempDir()
	files := map[string][]byte{}
	for _, name := range []string{"opencode.db", "opencode.db-wal"} {
		data, err := os.ReadFile(name)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(copied, name), data, 0o600))
		files[name] = data
	}
	r.path = filepath.Join(copied, "opencode.db")
	readertest.WantSteps(t, r.read(), want...)
	entries, _ := os.ReadDir(copied)
	for _, entry := range entries {
		if data, _ := os.ReadFile(filepath.Join(copied, entry.Name())); len(entries) != 2 || !bytes.Equal(data, files[entry.Name()]) {
			t.Errorf("%s was written, in %v", entry.Name(), entries)
		}
	}
}

func TestCursorsFollowChangesInPlace(t *testing.T) {
	r := start(t)
	scan := func(from source.Cursor) (source.Cursor, error) {
		return reader.Scan(r.log(), from, func(source.Segment) bool { return true })
	}
	r.put(1, user, text("First"))
	r.put(2, `{"role":"assistant"}`, bash("make", `"status":"running"`))
	r.put(3, user, text("Queued"))
	before := r.log()
	if cursor, err := scan(source.Cursor{}); err != nil || cursor.Offset != 0 {
		t.Errorf("the cursor passed a running call: %+v, error %v", cursor, err)
	}
	r.put(2, response, bash("make", `"status":"completed"`))
	if after := r.log(); after.Size == before.Size && after.Modified.Equal(before.Modified) {
		t.Error("the log looks unchanged")
	}
	cursor, err := scan(source.Cursor{})
	if err != nil || cursor.Offset != 2 {
		t.Fatalf("cursor %+v, error %v", cursor, err)
	}
	r.exec(`DELETE FROM message WHERE id = '2'`)
	if _, err := scan(cursor); !errors.Is(err, source.ErrReplaced) {
		t.Errorf("after an undo: error %v", err)
	}
}

func TestOnlyASoleCommandGetsAFilesDiff(t *testing.T) {
	const done = `"status":"completed"`
	var diffs []string
	for _, file := range []string{"once", "twice", "named", "unnamed", "person"} {
		diffs = append(diffs, fmt.Sprintf(`{"file":%q,"patch":"@@ -0,0 +1 @@\n+x\n"}`, file))
	}
	r := start(t)
	r.put(1, `{"role":"user","summary":{"diffs":[`+strings.Join(diffs, ",")+`]}}`)
	r.put(2, response, bash("generate", done), `{"type":"patch","files":["/w/once","/w/twice"]}`)
	r.put(3, response, text("Thinking"), `{"type":"patch","files":["/w/twice","/w/person"]}`)
	r.put(4, response, bash("touch named", done), bash("stopped", done+`,"metadata":{"exit":null}`), `{"type":"patch","files":["/w/named","/w/unnamed"]}`)
	r.put(5, user, `{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}`)
	r.put(6, response, bash("echo mine > file", done))
	readertest.WantSteps(t, r.read(),
		`bash ok "generate" [patch /w/once @0,1 "+x" observed]`,
		`message "Thinking"`,
		`bash ok "touch named" [patch /w/named @0,1 "+x" observed]`,
		`bash failed "stopped"`,
	)
}

func TestExportHasNoCredentials(t *testing.T) {
	r := start(t)
	r.exec(`CREATE TABLE account (token); INSERT INTO account VALUES ('hush'); UPDATE session SET share_url = 'hush'`)
	r.put(1, user, text("Kept"), "{damaged")
	var exported strings.Builder
	must(t, reader.Export(r.log(), &exported))
	if got := exported.String(); strings.Contains(got, "hush") || !strings.Contains(got, "Kept") || !strings.Contains(got, "{damaged") {
		t.Errorf("exported %s", got)
	}
}

func TestUnknownOrBrokenDatabaseIsNamed(t *testing.T) {
	r := start(t)
	r.exec(`ALTER TABLE message RENAME TO entry`)
	_, err := reader.Find(readertest.Env("", "OPENCODE_DB", r.path), source.Scope{})
	if !errors.Is(err, source.ErrUnknownLayout) || !strings.Contains(err.Error(), r.path) {
		t.Errorf("with other tables: error %v", err)
	}
	broken := filepath.Join(t.TempDir(), "broken.db")
	must(t, os.WriteFile(broken, []byte(strings.Repeat("junk", 2000)), 0o600))
	if _, err := reader.Find(readertest.Env("", "OPENCODE_DB", broken), source.Scope{}); err == nil || !strings.Contains(err.Error(), broken) {
		t.Errorf("with junk: error %v", err)
	}
}

func TestTurnsThatWereUndoneAreLeftOut(t *testing.T) {
	r := start(t)
	r.put(1, user, text("Add tax"))
	r.put(2, user, text("Wrong window"))
	r.exec(`UPDATE session SET revert = '{"messageID":"2"}'`)
	readertest.WantSteps(t, r.read(), `prompt "Add tax"`)
}

func TestOnlyAFewColumnsAreNeeded(t *testing.T) {
	r := start(t)
	r.exec(`CREATE TABLE few AS SELECT id, parent_id, directory, title, version, time_created, time_updated FROM session;
		DROP TABLE session; ALTER TABLE few RENAME TO session`)
	r.put(1, user, text("Add tax"))
	readertest.WantSteps(t, r.read(), `prompt "Add tax"`)
}

func TestADiffShowsWhatAWriteReplaced(t *testing.T) {
	r := start(t)
	r.put(1, response, `{"type":"tool","tool":"write","state":{"status":"completed","input":{"filePath":"a","content":"  x\n  y\n"},
		"metadata":{"exists":true,"diff":"@@ -1 +1,2 @@\n x\n+y\n"}}}`)
	readertest.WantSteps(t, r.read(), `write ok "/w/a" [write +"  x\n  y\n" @1,1 "   x\n+  y"]`)
}
