package provenance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

// statements returns different lines, numbered from one index up to another.
func statements(name string, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "%s_%d = compute_%[1]s(%[2]d)\n", name, i)
	}
	return text.String()
}

func TestHowMuchOfAnEditCameBack(t *testing.T) {
	parent := files{"a": settings}
	add := func(w *world, n int) *provenance.Call {
		return w.replace("a", "limit = 5\n", "limit = 5\n"+statements("tax", 0, n))
	}
	stories := []story{
		{name: "a few lines", parent: parent, want: files{"a": "......"}, play: func(w *world) {
			add(w, 6)
			w.save("a", settings+statements("tax", 0, 2)+"owner = me\n")
		}},
		{name: "half", parent: parent, want: files{"a": "...AAA."}, play: func(w *world) {
			add(w, 6)
			w.save("a", settings+statements("tax", 0, 3)+"owner = me\n")
		}},
		{name: "too many to retype", parent: parent, want: files{"a": "...AAAAA"}, play: func(w *world) {
			add(w, 30)
			w.save("a", settings+statements("tax", 0, 5))
		}},
		{name: "only its imports", want: files{"a": "......"}, play: func(w *world) {
			const imports = "import os\nimport re\nimport sys\nimport json\nimport time\n"
			w.write("a", imports+statements("tax", 0, 9))
			w.save("a", imports+"owner = me\n")
		}},
		{name: "beside an edit that stands", parent: parent, want: files{"a": ".A.."}, play: func(w *world) {
			w.replace("a", "USD", "EUR")
			add(w, 6)
			w.save("a", euro(settings)+statements("tax", 0, 1))
		}},
		{name: "the agent took out the rest", parent: parent, want: files{"a": "...A."}, play: func(w *world) {
			add(w, 6)
			w.replace("a", statements("tax", 1, 6), "")
			w.save("a", w.tree["a"]+"owner = me\n")
		}},
		{name: "the rest is not staged", parent: parent, want: files{"a": "...A"}, play: func(w *world) {
			add(w, 6)
			whole := split(w.tree["a"])
			w.input.Uncommitted, w.input.Current = nil, func(string) []string { return whole }
			w.save("a", settings+statements("tax", 0, 1))
		}},
		{name: "most of one in another work tree", parent: parent, want: files{"a": "......"}, play: func(w *world) {
			add(w, 4)
			w.input.Doubtful = true
			w.save("a", settings+statements("tax", 0, 3))
		}},
		{name: "most of one that awaits consent", parent: parent, want: files{"a": ".........."}, play: func(w *world) {
			add(w, 8).Outcome = provenance.Pending
			w.save("a", settings+statements("tax", 0, 7))
		}},
		{name: "all of one that awaits consent", parent: parent, want: files{"a": "...AA."}, play: func(w *world) {
			add(w, 2).Outcome = provenance.Pending
			w.save("a", w.tree["a"]+"owner = me\n")
		}},
	}
	for _, undo := range []string{"git checkout -- a", "git reset --hard", "rm a"} {
		stories = append(stories, story{name: undo + ", and again", parent: parent, want: files{"a": "...AA"}, play: func(w *world) {
			add(w, 2)
			w.read("%d\t%s\n")
			w.run(undo, parent)
			w.heredoc("a", settings+statements("tax", 0, 2))
		}})
	}
	tell(t, stories)
}

func TestLinesThatWereThereFirst(t *testing.T) {
	draft, own := statements("mine", 0, 3), statements("vat", 0, 2)
	look := func(w *world, path string) {
		w.call(provenance.Call{Action: provenance.ActionRead, Target: root + "/" + path, Shown: w.tree[path]})
	}
	prefixed := func(format, text string) (shown string) {
		for i, line := range split(text) {
			shown += fmt.Sprintf(format, i+1, line)
		}
		return shown
	}
	stories := []story{
		{name: "a draft that is removed", want: files{"a": "...AA"}, play: func(w *world) {
			w.save("draft.py", draft+statements("unused", 0, 9))
			look(w, "draft.py")
			w.write("a", draft+own)
			w.run("rm draft.py", files{"draft.py": ""})
		}},
		{name: "copied by an edit", parent: files{"a": settings, "b.py": cart}, want: files{"a": "......AA"}, play: func(w *world) {
			w.save("b.py", cart+draft)
			w.run("git diff", nil).Output = "+++ b/b.py\n@@ -5 +5,4 @@\n" + prefixed("+%[2]s\n", draft)
			w.replace("a", "limit = 5\n", "limit = 5\n"+draft+own)
		}},
		{name: "a command that names no file", want: files{"a": "...AA"}, play: func(w *world) {
			w.run("git stash show -p | tail", nil).Output = prefixed("+%[2]s\n", draft)
			w.write("a", draft+own)
		}},
		{name: "committed code", parent: files{"old.py": draft}, want: files{"a": "AAAAA"}, play: func(w *world) {
			look(w, "old.py")
			w.write("a", draft+own)
		}},
		{name: "another session's code", want: files{"a": "AAAAA"}, play: func(w *world) {
			w.write("draft.py", draft)
			w.as(1)
			look(w, "draft.py")
			w.write("a", draft+own)
		}},
		{name: "code in a plan", want: files{"a": "AAAAA"}, play: func(w *world) {
			w.save("plan.md", draft)
			look(w, "plan.md")
			w.write("a", draft+own)
		}},
		{name: "a file that is deleted and added again", want: files{"a": ".AAAA"}, play: func(w *world) {
			w.write("a", own)
			w.save("a", "Reviewed on Monday\n"+own)
			w.as(1)
			look(w, "a")
			w.run("rm a", files{"a": ""})
			w.write("a", "Reviewed on Monday\n"+own+statements("fee", 0, 2))
		}},
	}
	const mine = cart + "LIMIT = 5\n"
	for command, output := range map[string]string{
		"git ls-files | xargs cat": mine,
		"./show everything":        prefixed("%4d │ %s\n", mine),
		"git blame a":              prefixed("00000000 (Not Committed Yet 2026-03-01 09:00:00 +0000 %d) %s\n", mine),
		"git diff --color":         "\x1b[1m+++ b/a\x1b[m\n\x1b[32m+\x1b[m\x1b[32mLIMIT = 5\x1b[m\n",
		"ag LIMIT":                 "a:6:LIMIT = 5\n",
	} {
		stories = append(stories, story{name: command, parent: files{"a": cart}, want: files{"a": "......AA"}, play: func(w *world) {
			w.save("a", mine)
			w.run(command, nil).Shown = output
			w.heredoc("a", mine+own)
		}})
	}
	tell(t, stories)
}

func TestRewriteInALogWithoutResults(t *testing.T) {
	for reads, want := range map[bool]string{true: "........", false: ".....AAA"} {
		w := newWorld(bare, files{"a": cart})
		if reads {
			w.call(provenance.Call{Action: provenance.ActionRead, Target: root + "/a"}).Outcome = provenance.Pending
		}
		w.write("a", cart+discount).Outcome = provenance.Pending
		if got := picture(w.sources()["a"]); got != want {
			t.Errorf("after a read %v: got %s, want %s", reads, got, want)
		}
	}
	w := newWorld(bare, nil)
	w.save("a", cart)
	w.call(provenance.Call{Action: provenance.ActionRead, Target: root + "/a"}).Outcome = provenance.Pending
	w.write("a", cart+discount).Outcome = provenance.Pending
	if got := picture(w.sources()["a"]); got != "........" {
		t.Errorf("a person's new file is %s", got)
	}
}

func TestPunctuationAcrossLines(t *testing.T) {
	var stories []story
	for _, c := range []struct{ wrote, became, want string }{
		{"total = price + tax * count", "total = (price\n  + tax) * count", "E."},
		{"tags = ['red' 'green' 'blue']", "tags = ['red',\n  'green' 'blue']", ".E"},
		{"if not (paid and\n  late):", "if not paid and late:", "E"},
		{"total = count * (price + tax)", "total = count * (\n  price + tax\n)", "AAA"},
		{"total = price + tax * count", "total = (\n  price\n  + tax * count\n)", "AAAA"},
		{"from shop import basket", "from shop import (\n  basket,\n)", "AAA"},
		{"type Row = {id: Key, size: Bytes}", "type Row = {\n  id: Key;\n  size: Bytes;\n};", "AAAA"},
		{"const run = (job) => start(job)", "const run = (\n  job,\n) => start(job)", "AAA"},
	} {
		stories = append(stories, story{name: c.became, want: files{"a": "A" + c.want + "A"}, play: func(w *world) {
			w.write("a", "begin_here\n"+c.wrote+"\nstop_there\n")
			w.change("a", c.wrote, c.became)
		}})
	}
	tell(t, stories)
}

// longLine has an agent write one line of many statements, and a formatter split it.
func longLine(count int, changed string) *world {
	w := newWorld(bare, nil)
	text := strings.ReplaceAll(statements("var a", 0, count), "\n", ";\n")
	w.write("a", strings.ReplaceAll(text, "\n", "")+"\n")
	w.save("a", strings.Replace(text, "a_700 =", changed, 1))
	return w
}

func TestLongLineThatAFormatterSplits(t *testing.T) {
	for changed, want := range map[string]int{"a_700 =": 1200, "mine =": 1199} {
		if got := strings.Count(picture(longLine(1200, changed).sources()["a"]), "A"); got != want {
			t.Errorf("%s: %d lines are the agent's, want %d", changed, got, want)
		}
	}
}

func BenchmarkSplitLine(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		for _, changed := range []string{"a_700 =", "mine ="} {
			w := longLine(count, changed)
			w.input.Changes = w.changes()
			b.Run(fmt.Sprint(count, changed), func(b *testing.B) {
				for b.Loop() {
					provenance.Attribute(w.input)
				}
			})
		}
	}
}
