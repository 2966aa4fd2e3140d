package audit_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func (u user) index() string {
	return filepath.Join(environ.CacheDir(u.Env), "ctx", "audit", "index.db")
}

func TestAnUpdatedIndexEqualsANewOne(t *testing.T) {
	first := audittest.New("b", shop).Work(1, 60)
	logs := []*audittest.Log{first.Fork("a").Work(2, 30), first.Fork("c").Work(3, 30), first, audittest.New("b", shop).Work(4, 60)}
	seeded.Check(t, 10, func(r *rapid.T) {
		u := newUser(t)
		for step := range 8 {
			part := *rapid.SampledFrom(logs).Draw(r, "log")
			part.Content = part.Content[:len(part.Content)*rapid.IntRange(0, 97).Draw(r, "share")/97]
			u.save(&part)
			modified := audittest.Start.Add(time.Duration(step) * time.Second)
			must(t, os.Chtimes(part.Path(u.home), modified, modified))
			if len(part.Content) == 0 {
				must(t, os.Remove(part.Path(u.home)))
			}
			u.all()
		}
		const rows = "SELECT * FROM tool_calls ORDER BY call_id"
		updated, calls := u.all(), u.query(rows)
		u.Rebuild = true
		expect(t, "the report", updated, u.all())
		expect(t, "the calls", calls, u.query(rows))
	})
}

func TestARepeatReadsOnlyWhatIsNew(t *testing.T) {
	log := audittest.New("s", shop).Work(1, 100).Prompt("More").Say("Yes")
	u := newUser(t, log)
	turns := u.all().Turns
	// Were the middle read again, this would show.
	clear(log.Content[len(log.Content)/3 : len(log.Content)/2])
	u.save(log.Say("And more"))
	r := u.all()
	expect(t, "turns and damaged records", []int64{r.Turns, int64(r.Skipped.Records)}, []int64{turns + 1, 0})
}

func TestDamagedLogsAreCountedOnce(t *testing.T) {
	log, junk := audittest.New("s", shop).Prompt("Go").Say("One"), audittest.New("junk", shop)
	log.Content, junk.Content = append(log.Content, "{\"type\":\"assis\n"...), []byte("\x89PNG\n")
	u := newUser(t, log.Say("Two"), junk)
	u.all()
	u.save(log.Say("Three"))
	r := u.all()
	expect(t, "tokens", r.Tokens, tokensOf(3))
	expect(t, "skipped", []int{r.Skipped.Records, r.Skipped.Logs, len(r.Skipped.Problems)}, []int{1, 1, 1})
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	u := newUser(t, audittest.New("s", shop).Work(1, 200))
	const calls = "SELECT count(*), sum(length(tool)) FROM tool_calls"
	want, wantCalls := u.all(), u.query(calls)
	good, err := os.ReadFile(u.index())
	must(t, err)
	const page = 4096
	damaged := [][]byte{nil, []byte("not a database"), good[:len(good)/2]}
	for at := 0; at < len(good); at += page {
		damaged = append(damaged, slices.Concat(good[:at], bytes.Repeat([]byte{0xa5}, page), good[at+page:]))
	}
	for i, content := range damaged {
		must(t, os.WriteFile(u.index(), content, 0o600))
		expect(t, fmt.Sprint("report ", i), u.all(), want)
		expect(t, fmt.Sprint("query ", i), u.query(calls), wantCalls)
	}
}

func TestAnAuditNeedsNoCacheFolder(t *testing.T) {
	u := newUser(t, audittest.New("s", shop).Prompt("Go").Say("One"))
	temporary := t.TempDir()
	u.Env = append(u.Env, "TMPDIR="+temporary)
	testrepo.WriteFile(t, environ.CacheDir(u.Env), "a file in the way")
	expect(t, "tokens", u.all().Tokens, tokensOf(1))
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestConcurrentAuditsAgree(t *testing.T) {
	u := newUser(t, audittest.New("a", shop).Work(1, 50), audittest.New("b", shop).Work(2, 50))
	reports := make([]*audit.Report, 6)
	var group errgroup.Group
	for i := range reports {
		source := u.Source
		source.Rebuild = i%2 == 0
		group.Go(func() (err error) {
			reports[i], err = audit.Run(t.Context(), source, audit.Filter{}, false)
			return err
		})
	}
	must(t, group.Wait())
	for _, report := range reports {
		expect(t, "a report", report, u.all())
	}
}

func TestTheIndexIsPrivateAndHoldsNoProse(t *testing.T) {
	const secret = "marmalade"
	u := newUser(t, audittest.New("s", shop).Prompt(secret).Say(secret).Fail("Bash", "login "+secret, "Exit code 1\n"+secret).
		Fail("Task", secret, secret).Fail("Read", shop+"/ghp_"+secret+"Zq81x7Lm2Np4Rs6Tu8Vw0Xy3Ab5", "File not found"))
	u.all()
	must(t, filepath.Walk(filepath.Dir(u.index()), func(path string, info fs.FileInfo, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds the session's text", path)
		}
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}
