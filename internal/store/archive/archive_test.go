package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

type fixture struct {
	testing.TB
	*Archive
	home string
}

func newFixture(t testing.TB) fixture {
	home, env := testrepo.NewHome(t)
	return fixture{t, Open(env), home}
}

func prompt(id, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"sessionId":"s","cwd":"/shop","timestamp":"2026-01-01T00:00:00Z","message":{"content":%q}}`+"\n", id, text)
}

func (f fixture) put(name, content string) string {
	path := filepath.Join(f.home, ".claude", "projects", name)
	testrepo.WriteFile(f, path, content)
	return path
}

func (f fixture) save() Report {
	f.Helper()
	report, err := f.Save(f.Context(), Options{})
	if err = errors.Join(err, errors.Join(report.Problems...), errors.Join(report.Warnings...)); err != nil {
		f.Error(err)
	}
	return report
}

// text returns all that the copies hold.
func (f fixture) text() string {
	var all bytes.Buffer
	for _, copies := range f.readable() {
		for _, c := range copies {
			file, err := agent.OpenFile(c.path)
			if err == nil {
				_, err = io.Copy(&all, file)
				err = errors.Join(err, file.Close())
			}
			if err != nil {
				f.Fatal(err)
			}
		}
	}
	return all.String()
}

func (f fixture) wantOnce(texts ...string) {
	f.Helper()
	for _, text := range texts {
		if all := f.text(); strings.Count(all, text) != 1 {
			f.Errorf("want %q once in\n%s", text, all)
		}
	}
}

func TestAHalfWrittenRecordWaits(t *testing.T) {
	f := newFixture(t)
	first, second := prompt("1", "first"), prompt("2", "second")
	f.put("p/s.jsonl", first+second[:len(second)-6])
	if f.save(); f.text() != first {
		t.Errorf("archived %s", f.text())
	}
	f.put("p/s.jsonl", first+second)
	if f.save(); f.text() != first+second {
		t.Errorf("archived %s", f.text())
	}
}

func TestALongerLogInTheSamePlaceDestroysNothing(t *testing.T) {
	f := newFixture(t)
	f.put("p/s.jsonl", prompt("1", "first"))
	f.put("p/s/tool-results/out.txt", "a long saved output")
	f.save()
	f.put("p/s.jsonl", prompt("2", "second")+prompt("3", "third"))
	f.save()
	f.put("p/s/tool-results/out.txt", "cut")
	f.save()
	f.wantOnce("first", "second", "third", "cut")
	if !strings.Contains(f.text(), "a long saved output") || f.save().Unchanged != 1 {
		t.Errorf("archived %s", f.text())
	}
}

func TestAMovedLogIsKeptOnce(t *testing.T) {
	f := newFixture(t)
	old := f.put("p/s.jsonl", prompt("1", "first"))
	f.save()
	f.put("q/s.jsonl", prompt("1", "first")+prompt("2", "second"))
	if err := os.Remove(old); err != nil {
		t.Fatal(err)
	}
	if logs, _ := Find(f.env, agent.Scope{}); len(logs) != 1 {
		t.Errorf("found %v", logs)
	}
	f.save()
	f.wantOnce("first", "second")
}

func TestAFailedWriteLeavesTheEarlierCopy(t *testing.T) {
	f := newFixture(t)
	f.put("p/s.jsonl", prompt("1", "first"))
	f.save()
	c := f.readable()[notes.SessionKey("claude-code", "s")][0]
	if f.write(c.path, &c.label, func(io.Writer) error { return io.ErrShortWrite }) == nil {
		t.Error("the failure was not reported")
	}
	f.put("p/s.jsonl", prompt("1", "first")+prompt("2", "second"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.Save(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	f.wantOnce("first")

	left := f.path(scratchDir, "from-a-killed-run")
	testrepo.WriteFile(t, left, "first")
	if err := f.Forget(t.Context(), []notes.Tombstone{{Agent: "claude-code", Session: "s"}}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(left); err == nil || f.text() != "" {
		t.Error("forgotten text remains")
	}
}

func TestRunsTakeTurns(t *testing.T) {
	f := newFixture(t)
	f.put("p/s.jsonl", prompt("1", "first"))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { f.save() })
	}
	runs.Wait()
	f.wantOnce("first")
}

func TestWhatCannotBeRedactedStaysOut(t *testing.T) {
	f := newFixture(t)
	f.put("p/s.jsonl", prompt("1", "first"))
	f.put("p/s/tool-results/picture.png", "\x89PNG\x00outside")
	outside := f.put("elsewhere.txt", "outside")
	_ = os.Symlink(outside, filepath.Join(filepath.Dir(outside), "p/s/tool-results/link.txt")) // Windows may refuse
	if f.save(); strings.Contains(f.text(), "outside") || f.save().Unchanged != 1 {
		t.Errorf("archived %s", f.text())
	}
}

func TestHollow(t *testing.T) {
	for record, want := range map[string]string{
		`{"type":"user","id":"a1","text":"yes","n":12}`:      `{"type":"user","id":"a1","text":"[REMOVED]","n":12}`,
		`{"name":"two words","lines":["a\"","b"]}`:           `{"name":"[REMOVED]","lines":["[REMOVED]","[REMOVED]"]}`,
		`{"files":{"customers/a.csv":{"status":"added"}}}`:   `{"files":{"[REMOVED]":{"status":"added"}}}`,
		`{"input":{"name":"Ottoline","user_id":"ottoline"}}`: `{"input":{"name":"[REMOVED]","user_id":"[REMOVED]"}}`,
		`{"input":{"a":{}},"name":"Read"}`:                   `{"input":{"a":{}},"name":"Read"}`,
		`{"text":"cut sho`:                                   `[REMOVED]`,
	} {
		if got := string(hollow([]byte(record), "")); got != want {
			t.Errorf("%s became %s", record, got)
		}
	}
}

func BenchmarkSave(b *testing.B) {
	f := newFixture(b)
	var log strings.Builder
	for i := range 2000 {
		log.WriteString(prompt(fmt.Sprint(i), strings.Repeat(fmt.Sprintf("total += price(item, %d)\n", i), 40)))
	}
	f.put("p/s.jsonl", log.String())
	b.Run("first", func(b *testing.B) {
		b.SetBytes(int64(log.Len()))
		for b.Loop() {
			_ = os.RemoveAll(f.dir)
			f.save()
		}
	})
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			f.save()
		}
	})
}
