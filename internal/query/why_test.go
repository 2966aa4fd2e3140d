package query_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

func (f *fixture) why(line int) *query.Why {
	f.t.Helper()
	return must[*query.Why](f.t)(f.query().Why(f.t.Context(), query.Position{Path: "a.py", Line: line}))
}

func numbers(steps ...query.Step) (list []int) {
	for _, step := range steps {
		list = append(list, step.Number)
	}
	return list
}

func TestWhyTellsTheLinesOwnTurn(t *testing.T) {
	f := newFixture(t)
	f.prompt("why is the total wrong?")
	f.run("make", provenance.Failed)
	f.step(provenance.Closing, "The discount is missing. Add it?", nil)
	f.prompt("yes")
	f.run("pytest", provenance.Failed)
	f.step(provenance.Reasoning, "The coupon is never applied.", nil)
	f.step(provenance.Message, "Editing.", nil)
	f.agentWrites("a.py", first+second)
	f.run("cat test_a.py | grep test", provenance.Succeeded)
	f.run("cd app && python -m pytest -q", provenance.Failed)
	f.run("go test ./...", provenance.Succeeded)
	f.commit("s1", "agent")

	why := f.why(2)
	equal(t, fmt.Sprint(numbers(why.Prompts()...), numbers(why.Failures...)), "[1 3 4] [5]")
	equal(t, fmt.Sprint(numbers(why.Quoted(intent.RoleSaid)[0], *why.Edit, *why.Test, *why.Retest)), "[6 8 10 11]")
	equal(t, why.Edit.Wrote[0].Lines[1].Text+"\n", second)
}

func TestWhyHasWhatAShortReplyAnswers(t *testing.T) {
	for said, want := range map[string]string{"Round up or down?": "[1 2 3]", "Findings:\n1. rounding": "[1 2 3]", "Committed.": "[3]"} {
		f := newFixture(t)
		f.prompt("review the cart")
		f.step(provenance.Closing, said, nil)
		f.prompt("round it down")
		f.agentWrites("a.py", first)
		f.commit("s1", "agent")
		equal(t, fmt.Sprint(numbers(f.why(1).Prompts()...)), want)
	}
}

func TestAStatusIsNotAlwaysTheTests(t *testing.T) {
	for _, c := range []struct {
		command string
		outcome provenance.Outcome
		want    query.TestResult
	}{
		{"pytest", provenance.Succeeded, query.TestPassed},
		{"pytest", provenance.Failed, query.TestFailed},
		{"pytest", provenance.Pending, query.TestUnknown},
		{"pytest 2>&1 | tail -20", provenance.Succeeded, query.TestUnknown},
		{"pytest && git push", provenance.Failed, query.TestUnknown},
	} {
		test := query.Step{Step: &provenance.Step{Call: &provenance.Call{Action: provenance.ActionCommand, Target: c.command, Outcome: c.outcome}}}
		_, got := query.Story{Test: &test}.LastTest()
		equal(t, got, c.want)
	}
}

func TestWhyFollowsAMoveButNotACopy(t *testing.T) {
	const block = first + "pass\n" + second
	for rest, want := range map[string]string{"": "agent 1", block + "# more\n": "unrecorded 0"} {
		f := newFixture(t)
		f.agentWrites("b.py", "import one\nimport two\n"+block)
		f.commit("s1", "agent")
		f.Write("b.py", "import one\nimport two\n"+rest)
		f.Write("a.py", strings.Repeat(mine, 9)+"  "+strings.ReplaceAll(block, "\n", "\n  "))
		f.commit("", "a person's")
		why := f.why(11)
		equal(t, fmt.Sprint(why.Version.Origin, " ", len(why.Changes)), want)
		if rest == "" {
			equal(t, fmt.Sprint(why.Changes[0].Moved, why.Reworded(), why.Version.Written.Number), "true false 4")
		}
	}
}

func TestWhyWalksBackToTheAgentsVersion(t *testing.T) {
	f := newFixture(t)
	f.agentWrites("a.py", first+"return apply_discount(subtotal, 'coupon')\n")
	written := f.commit("s1", "agent")
	f.Write("a.py", first+"return apply_discount(\n    subtotal,\n    \"coupon\",\n)\n")
	f.commit("", "format")
	why := f.why(4)
	equal(t, fmt.Sprint(len(why.Changes), why.Changes[0].Layout, why.Version.Written.Number), "1 true 2")

	f.Write("a.py", "subtotal = add_up(prices, amounts)\nreturn 0\n")
	changed := f.commit("", "a person changes one line and replaces another")
	f.Write("a.py", "subtotal = add_up(prices, amounts, 1)\nsubtotal = add_up(more, prices, amounts)\nreturn 0\n")
	why = f.why(1)
	equal(t, why.Line.Origin, provenance.Unrecorded)
	equal(t, why.Version.Written.Commit.ID, written)
	equal(t, fmt.Sprint(len(why.Changes), why.Changes[0].Commit.IsWorkTree(), why.Changes[1].Layout), "2 true false")
	equal(t, why.Changes[1].Commit.ID, changed)
	for _, fresh := range []int{2, 3} {
		why = f.why(fresh)
		equal(t, fmt.Sprint(why.Show == nil, len(why.Changes)), "true 0")
	}
}

func TestParsePosition(t *testing.T) {
	for text, want := range map[string]string{
		"a.py:3": "a.py 3 true", "a.py:3:14:": "a.py 3 true", `C:\a.py:7`: `C:\a.py 7 true`, "HEAD": "HEAD 0 false", ":3": ":3 0 false",
	} {
		at, ok := query.ParsePosition(text)
		equal(t, fmt.Sprintf("%s %d %t", at.Path, at.Line, ok), want)
	}
}

func TestShowHasThisCommitsPartWithContext(t *testing.T) {
	f := newFixture(t)
	f.prompt("add up all the prices")
	f.run("ls", provenance.Succeeded)
	f.run("pwd", provenance.Succeeded)
	f.agentWrites("a.py", first)
	earlier := f.commit("session-1", "one\n\nAgent-Session: session-1")
	f.commit("", "a person's")
	f.prompt("and apply the discount")
	f.agentWrites("a.py", first+second)
	f.commit("session-1", "two\n\nAgent-Session: session-1")
	f.agentWrites("b.py", mine)
	f.commit("session-2", "three")

	transcript := must[*query.Show](t)(f.query().Show(t.Context(), "HEAD~")).Transcripts[0]
	equal(t, fmt.Sprint(numbers(transcript.Steps...), numbers(transcript.Before...)), "[1 2] [0 0 0]")
	equal(t, transcript.BeforeCommit, earlier)

	whole := must[*query.Show](t)(f.query().Show(t.Context(), "session-1"))
	equal(t, fmt.Sprint(len(whole.Commits), whole.Len(), whole.StepOf("", "c6")), "2 6 6")
	_, err := whole.Step(7)
	wantError(t, err, "no step 7", "ctx show session-1")
	_, err = f.query().Show(t.Context(), "session")
	wantError(t, err, "ambiguous", "more of the id")
	_, err = f.query().Show(t.Context(), "session-3")
	wantError(t, err, "unknown revision", "git log")
}

func TestTheTaskIsTheTurnThatWroteTheLines(t *testing.T) {
	f := newFixture(t)
	f.prompt("an earlier request, kept as context")
	f.prompt("look up the rate")
	f.agentWrites("a.py", mine)
	f.prompt("加上折扣")
	f.prompt("Yes, go ahead and do it!")
	f.agentWrites("a.py", mine+first+second)
	f.commit("s1", "agent")

	lines := f.blame(file("a.py")).Lines
	equal(t, lines[0].Task(), "look up the rate")
	equal(t, lines[1].Task(), "加上折扣")
	equal(t, lines[0].Last.Commit.Task(), "加上折扣")
}
