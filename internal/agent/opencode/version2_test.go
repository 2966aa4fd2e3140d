package opencode_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/opencode"
	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

func TestVersion2(t *testing.T) {
	// The model served 49,500 tokens of input in 22 responses, the title's aside.
	readertest.Run(t, reader, readertest.Sample{Home: readertest.Path("opencode/v2"), Dir: "/home/dev/shop", Want: readertest.Totals{
		Sessions: 1, Prompts: 3, Calls: 20, Failed: 2,
		Tokens: provenance.Tokens{Input: 49500 - 22*500, Output: 22 * 50, CacheRead: 22 * 500},
	}})
}

// upgrade adds OpenCode 2's tables, with a copy of the session.
func (r *running) upgrade() {
	r.exec(`DROP TABLE IF EXISTS session_message;
		CREATE TABLE session_v2 AS SELECT id, parent_id, directory, NULL AS title, version, revert, time_created, time_updated FROM session;
		CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
		CREATE TABLE session_part (message_id, ordinal, time_updated, data)`)
}

func startNew(t *testing.T) *running {
	r := start(t)
	r.upgrade()
	r.exec(`DROP TABLE part; DROP TABLE message; DROP TABLE session`)
	return r
}

func (r *running) putNew(seq int, kind, data string) {
	r.clock++
	r.exec(`REPLACE INTO session_message VALUES (?, 's', ?, ?3, ?3, ?, ?)`, fmt.Sprint(seq), kind, seq, r.clock, data)
}

func responseOf(content string) string {
	return `{"model":{"id":"m"},"time":{"completed":1},"content":[` + content + `]}`
}

func tool(name, input, state string) string {
	return fmt.Sprintf(`{"type":"tool","name":%q,"state":{"input":%s,%s}}`, name, input, state)
}

func TestAnUpgradedSessionCountsOnce(t *testing.T) {
	r := start(t)
	r.put(1, user, text("Add tax"))
	r.put(2, response, text("Done"))
	r.upgrade()
	r.putNew(1, "user", `{"text":"Add tax"}`)
	r.putNew(2, "assistant", responseOf(text("Done, as copied")))
	r.putNew(3, "user", `{"text":"Round it"}`)
	r.put(4, user, text("Back in the old version"))
	if logs := find(t, readertest.Env("", "OPENCODE_DB", r.path)); len(logs) != 1 {
		t.Errorf("logs %+v", logs)
	}
	readertest.WantSteps(t, r.read(), `prompt "Add tax"`, `message "Done"`, `prompt "Round it"`, `prompt "Back in the old version"`)
}

func TestAnUnfinishedResponseIsReadFromItsParts(t *testing.T) {
	r := startNew(t)
	r.putNew(1, "assistant", `{"model":{"id":"m"},"content":[]}`)
	before := r.log()
	for i, part := range []string{
		tool("write", `{"path":"a.py","content":"x"}`, `"status":"completed","content":[{"text":"Created file successfully: a.py"}]`),
		tool("shell", `{"command":"git commit"}`, `"status":"running"`),
		tool("edit", `"{\"pa"`, `"status":"streaming"`),
	} {
		r.exec(`INSERT INTO session_part VALUES ('1', ?, 0, ?)`, i, part)
	}
	if r.log().Size == before.Size {
		t.Error("the log looks unchanged")
	}
	readertest.WantSteps(t, r.read(), `write ok "/w/a.py" [write +"x" before ""]`, `shell pending "git commit"`)
}

func TestOnlyThePersonsWordsAreTheirs(t *testing.T) {
	r := startNew(t)
	rejected := func(message string) string {
		return responseOf(tool("shell", `{"command":"make"}`, `"status":"error","error":{"type":"permission.rejected","message":"`+message+`"}`))
	}
	r.putNew(1, "user", `{"text":"Plan it"}`)
	r.putNew(2, "assistant", `{"model":{"id":"m"},"agent":"plan","finish":"stop","content":[`+text("1. Build")+`]}`)
	for i, kind := range []string{"synthetic", "system", "skill", "shell", "compaction", "idle"} {
		r.putNew(3+i, kind, `{"text":"Continue"}`)
	}
	r.putNew(10, "assistant", rejected("Use just"))
	r.putNew(11, "assistant", rejected("Permission denied: shell"))
	r.putNew(12, "user", `{"text":"Wrong window"}`)
	r.putNew(13, "assistant", responseOf(tool("write", `{"path":"a.py","content":"x"}`, `"status":"completed"`)))
	r.exec(`UPDATE session_v2 SET revert = '{"messageID":"12"}'`)
	readertest.WantSteps(t, r.read(), `prompt "Plan it"`, `plan "1. Build"`,
		`shell failed "make" -> "The user rejected this call, with feedback: Use just"`, `refusal "Use just"`,
		`shell failed "make" -> "Permission denied: shell"`)
}

func TestPathsAreTakenFromWhereTheSessionWas(t *testing.T) {
	r := startNew(t)
	read := responseOf(tool("read", `{"path":"a.py"}`, `"status":"completed"`))
	r.putNew(1, "assistant", read)
	r.putNew(2, "location-switched", `{"location":{"directory":"/w"},"previous":{"location":{"directory":"/old"}}}`)
	r.putNew(3, "assistant", read)
	r.putNew(4, "assistant", `{"content":[{"ty`)
	session, damaged := readertest.Read(t, reader, r.log())
	if readertest.WantSteps(t, session, `read ok "/old/a.py"`, `read ok "/w/a.py"`); damaged != 1 {
		t.Errorf("%d damaged records", damaged)
	}
}

// The tables with credentials are spoilt, so that any look at one is an error.
func TestCredentialsAreNeverRead(t *testing.T) {
	for sample, reader := range map[string]source.Reader{"home": reader, "v2": reader, "kilo": opencode.Kilo()} {
		home, name := t.TempDir(), reader.Name
		must(t, os.CopyFS(home, os.DirFS(readertest.Path("opencode/"+sample))))
		spoilCredentials(t, filepath.Join(home, ".local", "share", name, name+".db"))
		logs, err := reader.Find(readertest.Env(home), source.Scope{})
		if err != nil || len(logs) == 0 {
			t.Fatalf("%s: %d logs, error %v", sample, len(logs), err)
		}
		for _, log := range logs {
			readertest.Read(t, reader, log)
			must(t, reader.Export(log, io.Discard))
		}
	}
}

func spoilCredentials(t *testing.T, path string) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	var starts []int
	for _, table := range []string{"account", "control_account", "credential", "session_share", "instruction_blob"} {
		_, err := db.ExecContext(t.Context(), "CREATE TABLE IF NOT EXISTS "+table+" (token)")
		must(t, err)
		var start int
		must(t, db.QueryRowContext(t.Context(), "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", table).Scan(&start))
		starts = append(starts, start)
	}
	must(t, db.Close())
	data, err := os.ReadFile(path)
	must(t, err)
	for _, start := range starts {
		copy(data[start:], bytes.Repeat([]byte{0xff}, 16))
	}
	must(t, os.WriteFile(path, data, 0o600))

	db, err = sql.Open("sqlite", path)
	must(t, err)
	if _, err := db.ExecContext(t.Context(), "SELECT * FROM credential"); err == nil {
		t.Error("the spoilt table can be read")
	}
	must(t, db.Close())
}

func TestACommandThatDidNotEndIsNoSuccess(t *testing.T) {
	r := startNew(t)
	for i, metadata := range []string{`"timeout":true`, `"signal":"SIGKILL"`, `"status":"running"`} {
		r.putNew(i, "assistant", responseOf(tool("shell", `{"command":"pytest"}`, `"status":"completed","metadata":{`+metadata+`}`)))
	}
	readertest.WantSteps(t, r.read(), `shell failed "pytest"`, `shell failed "pytest"`, `shell pending "pytest"`)
}
