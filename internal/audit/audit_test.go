package audit_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/audit/remedy"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

const (
	shop    = "/srv/shop"
	cart    = shop + "/cart.py"
	noMatch = "<tool_use_error>String to replace not found in file.</tool_use_error>"
	failing = "Exit code 1\n2 failing"
	day     = 24 * time.Hour
)

// A user has a scratch home.
type user struct {
	audit.Source
	t    *testing.T
	home string
}

func newUser(t *testing.T, logs ...*audittest.Log) user {
	home, env := testrepo.NewHome(t)
	u := user{audit.Source{Env: env}, t, home}
	u.save(logs...)
	return u
}

func (u user) save(logs ...*audittest.Log) {
	for _, log := range logs {
		log.Save(u.t, u.home)
	}
}

func (u user) audit(filter audit.Filter) *audit.Report {
	u.t.Helper()
	report, err := audit.Run(u.t.Context(), u.Source, filter, false)
	must(u.t, err)
	return report
}

func (u user) all() *audit.Report {
	u.t.Helper()
	return u.audit(audit.Filter{})
}

func (u user) query(statement string) string {
	u.t.Helper()
	table, err := audit.Query(u.t.Context(), u.Source, statement, audit.Limits{Time: time.Minute, Rows: 10_000, Bytes: 1 << 24}, false)
	must(u.t, err)
	return fmt.Sprint(table.Rows)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[Value any](t *testing.T, what string, got, want Value) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(audit.Sample{})); diff != "" {
		t.Errorf("%s, -want +got:\n%s", what, diff)
	}
}

func tokensOf(turns int64) cost.Tokens {
	return cost.Tokens{Input: turns * audittest.Input, Output: turns * audittest.Output, CacheRead: turns * audittest.CacheRead, CacheWrite: turns * audittest.CacheWrite}
}

// The figures are those that a scripted server gave each real agent.
func TestTokensEqualThoseServed(t *testing.T) {
	for home, want := range map[string]cost.Tokens{
		"codex/code-mode": {Input: 39100, Output: 1150, CacheRead: 11500},
		"opencode/v2":     {Input: 38500, Output: 1100, CacheRead: 11000},
		"copilot/home":    {Input: 26100, Output: 900, CacheRead: 9000},
		"opencode/home":   {Input: 35700, Output: 1050, CacheRead: 10500}, // the request for a title is not logged
	} {
		u := newUser(t)
		must(t, os.CopyFS(u.home, os.DirFS(readertest.Path(home))))
		expect(t, home, u.all().Tokens, want)
	}
}

func TestAResponseCountsOnceAcrossForksAndCopies(t *testing.T) {
	original := audittest.New("b", shop).Prompt("Go").Fail("Bash", "npm test", failing).Say("Hm")
	fork, moved := original.Fork("a").Say("More"), *original
	moved.Dir = "/srv/moved"
	u := newUser(t, original, fork, &moved)
	r := u.all()
	expect(t, "tokens", r.Tokens, tokensOf(3))
	expect(t, "calls and errors", []int64{r.ToolCalls, r.Errors.Total}, []int64{1, 1})
	expect(t, "the tables", u.query("SELECT (SELECT count(*) FROM turns), sum(turns), sum(tool_calls) FROM sessions"), "[[3 3 1]]")

	must(t, os.Remove(fork.Path(u.home)))
	expect(t, "tokens without the fork", u.all().Tokens, tokensOf(2))
}

func TestAForkInheritsTheWorkOfADeletedSession(t *testing.T) {
	original := audittest.New("original", shop).Prompt("Go").Say("One")
	fork := *original
	fork.ID = "fork" // its first records still name the original
	u := newUser(t, original, fork.Prompt("On").Say("Two"))
	const owners = "SELECT session_id, turns FROM sessions ORDER BY 1"
	expect(t, "before", u.query(owners), "[[fork 1] [original 1]]")
	must(t, os.Remove(original.Path(u.home)))
	expect(t, "after", u.query(owners), "[[fork 2]]")
}

func TestRetryLoops(t *testing.T) {
	fail := func(l *audittest.Log, times int) *audittest.Log {
		for range times {
			l.Fail("Bash", "npm test", failing).Succeed("Read", cart, "")
		}
		return l
	}
	start := func() *audittest.Log { return audittest.New("s", shop).Prompt("Go") }
	for name, c := range map[string]struct {
		log  *audittest.Log
		want audit.RetryFigures
	}{
		"five times":       {fail(start(), 5), audit.RetryFigures{Loops: 1, Calls: 5}},
		"twice":            {log: fail(start(), 2)},
		"an edit between":  {log: fail(fail(start(), 2).Succeed("Edit", cart, ""), 2)},
		"a prompt between": {log: fail(fail(start(), 2).Prompt("Again"), 2)},
		"a pass between":   {log: fail(fail(start(), 2).Succeed("Bash", "npm test", ""), 2)},
		"another command":  {log: fail(start(), 2).Fail("Bash", "npm test -- cart", failing)},
	} {
		expect(t, name, newUser(t, c.log).all().Retries, c.want)
	}
}

func TestEditsThatWereNotWhatTheySeemed(t *testing.T) {
	start := func() *audittest.Log { return audittest.New("s", shop).Prompt("Go") }
	failed := func() *audittest.Log { return start().Fail("Edit", cart, noMatch) }
	for name, c := range map[string]struct {
		log           *audittest.Log
		done, outside int64
	}{
		"claimed":                 {log: failed().Say("Done, the cart is fixed."), done: 1},
		"repaired too late":       {log: failed().Say("Done.").Prompt("It is not").Succeed("Edit", cart, ""), done: 1},
		"admitted":                {log: failed().Say("I updated the docs, but couldn't edit the cart.")},
		"declined":                {log: start().Fail("Edit", cart, "The user doesn't want to proceed with this tool use.").Say("Done.")},
		"not needed":              {log: start().Fail("Edit", cart, "No changes to make: old_string and new_string are exactly the same.").Say("Done.")},
		"repaired":                {log: failed().Succeed("Edit", cart, "").Say("Done.")},
		"repaired by sed":         {log: failed().Succeed("Bash", "sed -i s/a/b/ cart.py", "").Say("Done.")},
		"repaired by a formatter": {log: failed().Succeed("Bash", "bun run lint:fix", "").Say("Done.")},
		"repaired in part":        {log: failed().Fail("Bash", "ruff check --fix", "Exit code 1\n1 left").Say("Done.")},
		"only looked at":          {log: failed().Succeed("Bash", "git status", "").Succeed("Bash", "npm test | tail", "").Say("Done."), done: 1},
		"not the last word":       {log: failed().Say("Done.").Succeed("Read", cart, "")},
		"a sibling folder":        {log: start().Succeed("Edit", shop+"-old/cart.py", ""), outside: 1},
		"scratch files":           {log: start().Succeed("Edit", "/tmp/a.py", "").Succeed("Edit", "/home/dev/.agent/plan.md", "")},
	} {
		edits := newUser(t, c.log).all().Edits
		expect(t, name, []int64{edits.ReportedDone, edits.Outside}, []int64{c.done, c.outside})
	}
}

func TestAProjectHasItsWorktreesAndItsOwnRedaction(t *testing.T) {
	repo := testrepo.New(t)
	repo.CommitAll("Start")
	linked := repo.AddWorktree("feature")
	u := user{audit.Source{Env: repo.Env}, t, repo.Home}
	u.save(
		audittest.New("linked", linked.WorkTree).Prompt("Go").Succeed("Edit", repo.Path("src/a.py"), ""),
		audittest.New("below", repo.Path("src")).Prompt("Go").Succeed("Edit", repo.Path("b.py"), "").
			Fail("Read", repo.Path("initech/plan.md"), "File not found").Fail("Read", repo.Path("private/c.md"), "File not found"),
		audittest.New("above", repo.Home).Prompt("Go").Succeed("Edit", repo.Path("c.py"), ""),
		audittest.New("beside", repo.WorkTree+"-old").Prompt("Go").Say("Hello"),
	)
	const targets = "SELECT session_id, project, target FROM tool_calls WHERE outside OR outcome = 'failed' ORDER BY 1, time"
	expect(t, "targets", u.query(targets), "[[below ~/repo initech/plan.md] [below ~/repo private/c.md] [linked ~/repo ~/repo/src]]")

	repo.Git("config", "ctx.redactName", "initech")
	repo.Git("config", "ctx.exclude", "private/")
	expect(t, "targets", u.query(targets), "[[below ~/repo [REDACTED-NAME]/plan.md] [below ~/repo <nil>] [linked ~/repo ~/repo/src]]")
	if content, _ := os.ReadFile(u.index()); bytes.Contains(content, []byte("initech")) || bytes.Contains(content, []byte("private/c")) {
		t.Error("the index's file still has the text")
	}
	u.Repo = linked.Repo
	expect(t, "sessions here", u.audit(audit.Filter{Here: true}).Sessions, 3)
}

func TestTimesCutThroughASession(t *testing.T) {
	log := audittest.New("s", shop).Prompt("Go").Say("One")
	cut := log.Now.Add(time.Second)
	u := newUser(t, log.Say("Two").Say("Three"))
	expect(t, "until", u.audit(audit.Filter{Until: cut}).Tokens, tokensOf(1))
	expect(t, "since", u.audit(audit.Filter{Since: cut}).Tokens, tokensOf(2))
	expect(t, "later", u.audit(audit.Filter{Since: cut.Add(time.Hour)}).Sessions, 0)
}

func TestConcentration(t *testing.T) {
	u := newUser(t)
	for i := range 101 {
		log := audittest.New(fmt.Sprintf("s%03d", i), shop).Prompt("Go").Say("One")
		for range 50 * (i / 99) {
			log.Say("More")
		}
		u.save(log)
	}
	r, each := u.all(), tokensOf(51).Total()
	top := []audit.Example{{"claude-code", "s099", shop, each}, {"claude-code", "s100", shop, each}}
	expect(t, "concentration", r.Concentration, audit.Concentration{Sessions: 2, Tokens: 2 * each, Share: 102.0 / 201, Top: top})
	expect(t, "finding", r.Findings[0].Kind, audit.TokenConcentration)
}

// week returns sessions of 20 calls, of which as many fail as each count says.
func week(name string, start time.Time, failures ...int) (logs []*audittest.Log) {
	for i, count := range failures {
		log := audittest.New(fmt.Sprint(name, i), shop)
		log.Now = start
		for call := range 20 {
			if call < count {
				log.Fail("Read", fmt.Sprint(cart, call), "File not found")
			} else {
				log.Succeed("Read", cart, "")
			}
		}
		logs = append(logs, log)
	}
	return logs
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []int
		want          audit.Verdict
	}{
		"better":          {[]int{8, 9, 7, 8, 10, 8}, []int{1, 0, 2, 1, 0, 1}, audit.Fell},
		"worse":           {[]int{0, 0, 0, 0, 0, 0}, []int{8, 9, 7, 8, 10, 8}, audit.Rose},
		"one bad session": {[]int{0, 0, 0, 0, 0, 0}, []int{0, 0, 0, 0, 0, 20}, audit.Unclear},
		"few sessions":    {[]int{20, 20}, []int{0, 0}, audit.TooFew},
		"few failures":    {[]int{1, 1, 1, 1, 1}, []int{0, 0, 0, 0, 0}, audit.TooFew},
	} {
		u := newUser(t, slices.Concat(week("a", audittest.Start, c.before...), week("b", audittest.Start.Add(10*day), c.after...))...)
		comparison, err := audit.Compare(t.Context(), u.Source, audit.Filter{}, audittest.Start.Add(day))
		must(t, err)
		expect(t, name, []audit.Verdict{comparison.Rates[0].Verdict, u.all().Findings[0].Trend.Verdict}, []audit.Verdict{c.want, c.want})
		expect(t, name+" is too small", comparison.TooSmall, name == "few sessions")
	}
}

func TestSuggestionsKeepGuards(t *testing.T) {
	log := audittest.New("s", shop)
	log.Headless, log.Requested = true, "claude-opus-4-6"
	findings := newUser(t, log.Work(1, 600)).all().Findings
	kinds := map[audit.Kind]bool{}
	for category := range newUser(t).all().Errors.ByCategory {
		findings = append(findings, audit.Finding{Kind: audit.Failures, Category: category, Repeats: []remedy.Repeat{{Error: "no"}}, Examples: findings[0].Examples})
	}
	for _, s := range audit.Suggest(findings) {
		kinds[s.Evidence.Kind] = true
		loosens := slices.ContainsFunc([]string{"disable", "remove", "skip", "no-verify", "allow "}, func(word string) bool { return strings.Contains(s.Text, word) })
		if s.Text == "" || len(s.Files) != 1 || loosens {
			t.Errorf("%+v", s)
		}
	}
	expect(t, "kinds of finding", len(kinds), 7)
}

func TestARuleQuotesACommandAsItIsTyped(t *testing.T) {
	slow := audit.Finding{Kind: audit.SlowCalls, Targets: []audit.Count{{Value: "Bash: go test"}, {Value: "shell: go test"}, {Value: "WebFetch"}}}
	if text := audit.Suggest([]audit.Finding{slow})[0].Text; !strings.Contains(text, "(such as `go test`, `WebFetch`)") {
		t.Errorf("the rule is %q", text)
	}
}

func TestARuleCallsOnlyMissingProgramsMissing(t *testing.T) {
	const missing = "Exit code 127\nbash: ruff: command not found"
	log := audittest.New("s", shop).Prompt("Go").Fail("Bash", "ruff a", missing).Fail("Bash", "ruff b", missing).Fail("Bash", "npm test", failing)
	if text := newUser(t, log).advice(); !strings.HasPrefix(text, "`ruff …` keeps failing with `bash: ruff: command not found`. That program") || strings.Contains(text, "npm") {
		t.Errorf("the rule is %q", text)
	}
}

func TestTablesDescribesEveryColumn(t *testing.T) {
	u := newUser(t)
	columns := u.query("SELECT c.name FROM sqlite_schema v, pragma_table_info(v.name) c WHERE v.type = 'view'")
	for column := range strings.FieldsSeq(strings.NewReplacer("[", "", "]", "").Replace(columns)) {
		if !strings.Contains(audit.Tables, column) {
			t.Errorf("Tables lacks %s", column)
		}
	}
}
