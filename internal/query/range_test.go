package query_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func describeRange(r *query.Range) string {
	var files []string
	for _, file := range r.Files {
		text := fmt.Sprintf("%s -%d", file.Path, file.Removed)
		for _, deletion := range file.Deleted {
			text += fmt.Sprintf("(%d by %s)", deletion.Lines, deletion.Call)
		}
		for _, line := range file.Added {
			text += fmt.Sprintf(" %d=%s", line.Number, describe(line.Source))
		}
		files = append(files, text)
	}
	return strings.Join(files, "; ")
}

func TestRangeIsTheNetDiffAcrossMergesInABareClone(t *testing.T) {
	f := newFixture(t)
	middle := strings.ReplaceAll("a = 1\nb = 2\nc = 3\nd = 4\ne = 5\nf = 6\n", " = ", "_is_long_enough_to_show_a_rename = ")
	f.Write("a.py", middle)
	f.Write("old.py", "obsolete = True\n")
	f.commit("", "base")
	f.Git("switch", "--create", "side")
	f.agentWrites("a.py", middle+second)
	f.commit("s2", "side")
	f.Git("switch", "--create", "topic", "main")
	f.agentWrites("a.py", first+"debugging = print\n"+middle)
	f.agentWrites("old.py", "")
	f.commit("s1", "topic")
	f.Git("mv", "a.py", "b.py")
	f.Write("b.py", first+middle)
	f.commit("", "rename, and drop a line")
	f.Git("merge", "side")
	f.Git("switch", "main")
	f.Write("a.py", strings.Replace(middle, "= 3\n", "= 3\n"+mine, 1))
	f.commit("", "main moves on")
	f.Git("switch", "topic")
	f.Git("merge", "main")

	bare := f.Clone("--mirror")
	r := must[*query.Range](t)(queryOf(t, bare.Repo).Range(t.Context(), "main", "topic"))
	equal(t, describeRange(r), "b.py -0 1=agent:c2 9=agent:c1; old.py -1(1 by c3)")
	equal(t, len(r.Commits), 5)

	bare.Git("config", "ctx.ignore", "b.py")
	equal(t, must[*query.Range](t)(queryOf(t, bare.Repo).Range(t.Context(), "main", "topic")).Tally().Total(), 0)
}

func TestRangeOfUnrelatedHistories(t *testing.T) {
	f := newFixture(t)
	f.commit("", "one")
	f.Git("switch", "--orphan", "apart")
	f.commit("", "two")
	_, err := f.query().Range(t.Context(), "main", "apart")
	wantError(t, err, "no commit in common", "")
}

// Every line is unique, so its true author is known wherever it ends up.
func TestBlameAndRangeKnowEveryLinesAuthor(t *testing.T) {
	seeded.Check(t, 12, func(rt *rapid.T) {
		f, name := newFixture(t), "0.py"
		var lines []string
		authors := map[string]string{} // the call's id; empty for a person
		for round := range 6 {
			at := rapid.IntRange(0, len(lines)).Draw(rt, "at")
			byAgent := rapid.Bool().Draw(rt, "agent")
			if action := rapid.IntRange(0, 4).Draw(rt, "action"); at < len(lines) && action == 0 {
				lines[at] = "  " + lines[at]
			} else if at < len(lines) && action == 1 {
				lines = slices.Delete(lines, at, at+1)
			} else if len(lines) > 0 && action == 2 {
				renamed := fmt.Sprint(round, ".py")
				f.Git("mv", name, renamed)
				name, byAgent = renamed, false
			} else {
				lines = slices.Insert(lines, at, fmt.Sprintf("open_%d(door)\n", round), fmt.Sprintf("close_%d(window)\n", round))
			}
			call := ""
			if byAgent {
				call = f.agentWrites(name, strings.Join(lines, ""))
			}
			f.Write(name, strings.Join(lines, ""))
			f.commit("s1", "change")
			for _, line := range lines {
				if _, known := authors[strings.TrimSpace(line)]; !known {
					authors[strings.TrimSpace(line)] = call
				}
			}
		}
		check := func(by, text string, source provenance.Source) {
			if want := authors[strings.TrimSpace(text)]; source.Call != want {
				rt.Fatalf("%s gives %q to %q, not %q", by, text, source.Call, want)
			}
		}
		added := must[*query.Range](t)(f.query().Range(t.Context(), "", "HEAD")).Files[0].Added
		blamed := f.blame(file(name)).Lines
		if len(added) != len(lines) || len(blamed) != len(lines) {
			rt.Fatalf("%d added and %d blamed of %d lines", len(added), len(blamed), len(lines))
		}
		for i, text := range lines {
			check("range", text, added[i].Source)
			check("blame", text, blamed[i].Source)
		}
	})
}

func TestPercentKeepsItsEnds(t *testing.T) {
	for tally, want := range map[query.Tally]int{
		{}: 0, {Agent: 1, Other: 999}: 1, {Agent: 999, Edited: 1}: 99, {Agent: 2, Command: 1}: 67, {Agent: 5}: 100,
	} {
		equal(t, tally.Percent(), want)
	}
}

func TestLogTotals(t *testing.T) {
	f := newFixture(t)
	f.Write("README", "read me\n")
	f.Write("moved.py", mine)
	f.commit("", "base")
	f.prompt("ok")
	f.prompt("write the\ncheckout code")
	f.agentWrites("src/cart/a.py", first+second)
	f.Write("src/b.py", "typed = 'by hand'\n")
	f.Git("mv", "moved.py", "src/")
	f.commit("s1", "agent")

	log := must[*query.Log](t)(f.query().Log(t.Context(), query.LogOptions{}))
	equal(t, log.Entries[0].Task, "write the checkout code")
	equal(t, log.Total, query.Tally{Agent: 2, Other: 1, Unrecorded: 2})
	equal(t, fmt.Sprint(log.Agents, log.Models, log.Directories), "[{bot 1 {2 0 0 0 0}}] [{m1 1 {2 0 0 0 0}}] [{src/ 1 {2 0 0 1 0}} {./ 1 {0 0 0 0 2}}]")
	log = must[*query.Log](t)(f.query().Log(t.Context(), query.LogOptions{Paths: []string{"src"}}))
	equal(t, fmt.Sprint(len(log.Entries), log.Directories), "1 [{src/cart/ 1 {2 0 0 0 0}} {src/ 1 {0 0 0 1 0}}]")
	log = must[*query.Log](t)(f.query().Log(t.Context(), query.LogOptions{Limit: 1}))
	equal(t, fmt.Sprint(len(log.Entries), log.More), "1 true")
}

func TestLogGroupsLeaveOutLinesThatWereOnlyIndented(t *testing.T) {
	f := newFixture(t)
	f.Write("src/a.py", mine)
	f.commit("", "base")
	f.Write("src/a.py", "    "+mine)
	f.agentWrites("src/b.py", first)
	f.commit("s1", "agent")

	log := must[*query.Log](t)(f.query().Log(t.Context(), query.LogOptions{Limit: 1}))
	equal(t, log.Total, query.Tally{Agent: 1})
	equal(t, log.Directories[0].Tally, log.Total)
}
