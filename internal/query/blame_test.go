package query_test

import (
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const (
	mine   = "rate = lookup_rate(region)\n"
	first  = "subtotal = add_up(prices, quantities)\n"
	second = "return apply_discount(subtotal, coupon)\n"
)

func file(path string) query.BlameOptions { return query.BlameOptions{Path: path} }

func TestBlameFollowsRenamesAndUncommittedLines(t *testing.T) {
	for _, name := range []string{"b.py", `购物 "车".py`, "-[x]*.py"} {
		f := newFixture(t)
		f.Write("a.py", mine)
		f.commit("", "base")
		f.agentWrites("a.py", mine+first+second)
		f.Write("a.py", mine+first+second+"print('typed beside the agent')\n")
		f.commit("s1", "agent")
		f.Git("mv", "--", "a.py", name)
		f.commit("", "rename")
		f.Write(name, "import fresh\n"+mine+first+second+"print('typed beside the agent')\n")

		blame := f.wantOrigins(file(name), "unrecorded unrecorded agent:c1 agent:c1 other")
		equal(t, blame.Lines[0].Last.Commit.IsWorkTree(), true)
		equal(t, blame.Lines[2].Written.Path, "a.py")
		f.wantOrigins(query.BlameOptions{Path: name, Revision: "HEAD", Ranges: []string{"2,+1", "4,4"}}, "agent:c1 other")
		f.wantOrigins(query.BlameOptions{Path: name, Contents: []byte("x\n\t" + second)}, "unrecorded agent:c1")
		f.wantOrigins(query.BlameOptions{Path: name, Contents: []byte{}}, "")
	}
}

func TestWhiteSpaceNeverChangesTheAuthor(t *testing.T) {
	f := newFixture(t)
	f.Write("a.py", mine)
	f.commit("", "base")
	f.agentWrites("a.py", "  "+mine+first+second)
	written := f.commit("s1", "the agent indents a person's line")
	f.Write("a.py", "  "+mine+"\t"+first+second)
	indented := f.commit("", "a person indents the agent's")
	blame := f.wantOrigins(file("a.py"), "unrecorded agent:c1 agent:c1")
	equal(t, blame.Lines[1].Last.Commit.ID, indented)
	equal(t, blame.Lines[1].Written.Commit.ID, written)

	f.Write("a.py", "  "+mine+"\t"+first+"return apply_discount(\n    subtotal,\n    coupon)\n")
	f.commit("", "wrap")
	f.Write("a.py", "  "+mine+"\t"+first+"return apply_discount(\n\tsubtotal,\n\tcoupon)\n")
	f.commit("", "tabs")
	const want = "unrecorded agent:c1 agent:c1 agent:c1 agent:c1"
	equal(t, f.wantOrigins(file("a.py"), want).Lines[4].Written.Number, 3)
	f.wantOrigins(query.BlameOptions{Path: "a.py", IgnoreSpace: true}, want)
}

func TestBlameTakesGitsOptions(t *testing.T) {
	f := newFixture(t)
	f.agentWrites("a.py", "label = 'total'\n"+first+second)
	f.Write("b.py", mine)
	f.commit("s1", "agent")
	f.Write("a.py", "label = 'total'\n")
	f.Write("b.py", mine+first+second)
	f.commit("", "move")
	f.wantOrigins(file("b.py"), "other unrecorded unrecorded")
	f.wantOrigins(query.BlameOptions{Path: "b.py", Copies: []uint{0}}, "other agent:c1 agent:c1")
	f.wantOrigins(query.BlameOptions{Path: "b.py", Copies: []uint{500}}, "other unrecorded unrecorded")

	f.Write("a.py", "label = \"total\"\n")
	quotes := f.commit("", "quotes")
	f.wantOrigins(file("a.py"), "unrecorded")
	blame := f.wantOrigins(query.BlameOptions{Path: "a.py", IgnoreRevs: []string{quotes}}, "agent:c1")
	equal(t, blame.Lines[0].Evidence, provenance.EvidenceFormatted)
}

func TestBlameFindsAFileRenamedInAnAmend(t *testing.T) {
	f := newFixture(t)
	f.agentWrites("a.py", first+second)
	old := f.commit("s1", "agent")
	f.Git("mv", "a.py", "b.py")
	f.Git("commit", "--amend", "--no-edit")
	f.Git("notes", "--ref", notes.Ref, "copy", old, "HEAD")
	f.wantOrigins(file("b.py"), "agent:c1 agent:c1")
}

func TestACopyOfTheAgentsFileIsNotTheAgents(t *testing.T) {
	f := newFixture(t)
	f.agentWrites("a.py", mine)
	f.commit("s1", "agent")
	f.agentWrites("a.py", mine+first+second)
	old := f.commit("s1", "agent")
	f.Write("b.py", first+second)
	f.Git("add", "b.py")
	f.Git("commit", "--amend", "--no-edit")
	f.Git("notes", "--ref", notes.Ref, "copy", old, "HEAD")
	f.wantOrigins(file("b.py"), "other other")
}

func TestANoteOnTheWrongCommitCreditsNobody(t *testing.T) {
	f := newFixture(t)
	f.prompt("add up the prices")
	f.agentWrites("a.py", first)
	f.commit("s1", "agent")
	f.Write("a.py", first+mine)
	f.commit("", "person")
	f.Git("notes", "--ref", notes.Ref, "copy", "HEAD~", "HEAD")

	equal(t, f.wantOrigins(file("a.py"), "agent:c2 other").Lines[1].Last.Commit.Task(), "")
	log := must[*query.Log](t)(f.query().Log(t.Context(), query.LogOptions{}))
	equal(t, fmt.Sprint(log.Entries[0].Sessions, log.Entries[1].Sessions), "[] [{bot s1}]")
	_, err := f.query().Show(t.Context(), "HEAD")
	wantError(t, err, "its note explains nothing in it", "git notes")
	equal(t, hint.IsNegative(err), true)
}

func TestFilterMatchesTheLinesOwnPrompt(t *testing.T) {
	f := newFixture(t)
	f.prompt("add up all of the prices")
	f.agentWrites("a.py", first)
	f.prompt("now apply the Coupon")
	f.agentWrites("a.py", first+second)
	f.Write("a.py", first+second+mine)
	f.commit("s1", "checkout")
	for text, want := range map[string]int{"COUPON": 1, "bot": 2, "other": 1, "checkout": 3, "absent": 0} {
		blame := f.blame(file("a.py"))
		if blame.Filter(text); len(blame.Lines) != want {
			t.Errorf("%q kept %d lines, want %d", text, len(blame.Lines), want)
		}
	}
}

func TestProcessesDoNotGrowWithHistory(t *testing.T) {
	f := newFixture(t)
	root, content := f.commit("", "root"), ""
	count := func(commits int) int {
		for range commits {
			content = " " + content + fmt.Sprintf("value_%d = compute()\n", f.seq)
			f.agentWrites("a.py", content)
			f.agentWrites(fmt.Sprint(f.seq, ".py"), content)
			f.commit("s1", "more")
		}
		return f.processes(func(q *query.Query) error {
			must[*query.Blame](t)(q.Blame(t.Context(), file("a.py")))
			must[*query.Range](t)(q.Range(t.Context(), root, "HEAD"))
			_, err := q.Log(t.Context(), query.LogOptions{})
			return err
		})
	}
	few := count(2)
	equal(t, count(6), few)
}

func TestBlameReadsTheNoteOfEachOfManyCommits(t *testing.T) {
	const commits = 17 // enough for two readers
	f, content := newFixture(t), ""
	for i := range commits {
		content += fmt.Sprintf("total_%d = add_up(prices, %[1]d)\n", i)
		f.agentWrites("a.py", content)
		f.commit("s1", "more")
	}
	equal(t, f.blame(file("a.py")).Tally(), query.Tally{Agent: commits})
}
