// Package readertest is the test suite that every agent's reader passes.
//
// A reader's tests call [Run] with a home directory that holds sample logs, and
// [Fuzz] with the same. Run compares what it reads with the file HOME.golden,
// which "go test -update" rewrites.
package readertest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// A Sample is a user's home directory with logs in it.
type Sample struct {
	Home string
	// Dir is where the sessions started. If it is empty, the reader cannot tell
	// cheaply, and scopes are not tested.
	Dir string
	// File, if set, is the only log: a path in Home, to be opened and not found.
	File string
	// Want is known from how the sample was made, not from the reader.
	Want Totals
}

// Totals count what is in all of a sample's sessions.
type Totals struct {
	Sessions, Prompts, Calls, Failed int
	Tokens                           provenance.Tokens
}

// Run tests a reader on a sample.
func Run(t *testing.T, reader source.Reader, sample Sample) {
	t.Helper()
	s := suite{reader, sample}
	t.Run("content", s.content)
	t.Run("open", s.open)
	t.Run("segments", s.segments)
	if sample.File == "" {
		t.Run("find", s.find)
	}
	s.runDamage(t)
}

func (s suite) runDamage(t *testing.T) {
	t.Run("growing", s.eachLineLog(s.growing))
	t.Run("damaged", s.eachLineLog(s.damaged))
	t.Run("replaced", s.eachLineLog(s.replaced))
	t.Run("compressed", s.eachLineLog(s.compressed))
	t.Run("unknown layout", s.eachLineLog(s.unknownLayout))
}

type suite struct {
	reader source.Reader
	Sample
}

// logs returns the logs of a copy of the sample, which a test may change.
func (s suite) logs(t testing.TB) (home string, logs []source.Log) {
	t.Helper()
	home = t.TempDir()
	must(t, os.CopyFS(home, os.DirFS(s.Home)))
	var err error
	if s.File != "" {
		logs, err = s.reader.Open(filepath.Join(home, s.File))
	} else {
		logs, err = s.reader.Find(Env(home), source.Scope{})
	}
	if err != nil || len(logs) == 0 {
		t.Fatalf("%d logs in %s, error %v", len(logs), s.Home, err)
	}
	return home, logs
}

func (s suite) content(t *testing.T) {
	_, logs := s.logs(t)
	parts := map[string][]provenance.Session{}
	var ids []string
	for _, log := range logs {
		session, damaged := Read(t, s.reader, log)
		if damaged > 0 || session.ID == "" || session.Agent != s.reader.Name {
			t.Errorf("%s: agent %q, session %q, %d damaged records", log.Path, session.Agent, session.ID, damaged)
		}
		if parts[session.ID] == nil {
			ids = append(ids, session.ID)
		}
		parts[session.ID] = append(parts[session.ID], session)
	}
	var got Totals
	var text strings.Builder
	for _, id := range ids {
		session := provenance.Merge(parts[id]...)
		got.add(session)
		text.WriteString(describe(session))
	}
	same(t, "totals", s.Want, got)
	golden := filepath.Join(s.Home, s.File) + ".golden"
	if *update {
		must(t, os.WriteFile(golden, []byte(text.String()), 0o600))
	}
	want, err := os.ReadFile(golden)
	must(t, err)
	same(t, golden, strings.ReplaceAll(string(want), "\r\n", "\n"), text.String())
}

func (totals *Totals) add(session provenance.Session) {
	totals.Sessions++
	for _, step := range session.Steps {
		if step.Kind == provenance.Prompt {
			totals.Prompts++
		}
		if step.Call != nil {
			totals.Calls++
		}
		if step.Call != nil && step.Call.Outcome == provenance.Failed {
			totals.Failed++
		}
	}
	for _, usage := range session.Usage {
		totals.Tokens = totals.Tokens.Add(usage.Tokens)
	}
}

func (s suite) open(t *testing.T) {
	home, logs := s.logs(t)
	for _, log := range logs {
		if log.Thread != "" {
			continue
		}
		opened, err := s.reader.Open(log.Path)
		if err != nil || len(opened) == 0 {
			t.Errorf("Open(%s) gives %d logs, error %v", log.Path, len(opened), err)
		}
	}
	for name, content := range map[string]string{"empty.jsonl": "", "other.jsonl": `{"level":"info"}` + "\n", "notes.md": "# Notes\n"} {
		path := filepath.Join(home, name)
		must(t, os.WriteFile(path, []byte(content), 0o600))
		if opened, _ := s.reader.Open(path); len(opened) > 0 {
			t.Errorf("Open takes %s for a log", name)
		}
	}
}

func (s suite) segments(t *testing.T) {
	_, logs := s.logs(t)
	for _, log := range logs {
		must(t, checkSegments(t, s.reader, log))
	}
}

func (s suite) find(t *testing.T) {
	home, all := s.logs(t)
	count := func(home string, scope source.Scope) int {
		logs, err := s.reader.Find(Env(home), scope)
		must(t, err)
		return len(logs)
	}
	same(t, "logs of an agent that is not installed", 0, count(t.TempDir(), source.Scope{}))
	same(t, "logs written in the future", 0, count(home, source.Scope{Since: time.Now().AddDate(50, 0, 0)}))
	if s.Dir == "" {
		return
	}
	for _, dir := range []string{s.Dir, filepath.Dir(s.Dir), filepath.Join(s.Dir, "sub", "module")} {
		same(t, "logs near "+dir, len(all), count(home, source.Scope{Dirs: []string{"/srv/elsewhere", dir}}))
	}
	same(t, "logs of another project", 0, count(home, source.Scope{Dirs: []string{"/srv/elsewhere"}}))
}

// Env returns a user with a home directory and variables, as name and value.
func Env(home string, variables ...string) source.Env {
	return source.Env{Home: home, Getenv: func(name string) string {
		for i := 0; i+1 < len(variables); i += 2 {
			if variables[i] == name {
				return variables[i+1]
			}
		}
		return ""
	}}
}

// Read returns a whole log, and the number of its damaged records.
func Read(t testing.TB, reader source.Reader, log source.Log) (provenance.Session, int) {
	t.Helper()
	segments, _, err := scan(reader, log, source.Cursor{})
	must(t, err)
	return merge(segments)
}

// ReadLines returns the session "s" whose log has these records.
func ReadLines(t testing.TB, reader source.Reader, records ...string) provenance.Session {
	t.Helper()
	log := source.Log{Agent: reader.Name, Session: "s", Path: filepath.Join(t.TempDir(), "s.jsonl")}
	must(t, os.WriteFile(log.Path, []byte(strings.Join(records, "\n")+"\n"), 0o600))
	must(t, checkSegments(t, reader, log))
	session, damaged := Read(t, reader, log)
	same(t, "damaged records", 0, damaged)
	return session
}

func scan(reader source.Reader, log source.Log, from source.Cursor) (segments []source.Segment, next source.Cursor, err error) {
	next, err = reader.Scan(log, from, func(segment source.Segment) bool {
		segments = append(segments, segment)
		return true
	})
	return segments, next, err
}

func merge(segments []source.Segment) (session provenance.Session, damaged int) {
	var parts []provenance.Session
	for _, segment := range segments {
		parts = append(parts, segment.Session)
		damaged += segment.Damaged
	}
	return provenance.Merge(parts...), damaged
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// samples is found before a test can change the working directory.
var samples = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "testdata", "agents")
}()

// Path returns the full path of a name in testdata/agents, such as "codex/forks".
func Path(name string) string { return filepath.Join(samples, name) }
