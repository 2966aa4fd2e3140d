package provenance_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
)

const (
	cart     = "import math\n\ndef total(items):\n    amount = sum(items)\n    return amount\n"
	discount = "def discount(amount, percent):\n    reduction = amount * percent / 100\n    return amount - reduction\n"
	load     = "func load() error {\n\tdata, err := read()\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn parse(data)\n}\n"
	store    = "func store() error {\n\tfile, err := create()\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn flush(file)\n}\n"
)

// A story is what happens after the parent commit, and the picture of each file
// that should come of it.
type story struct {
	name      string
	parent    files
	play      func(w *world)
	want      files
	needsDiff bool // a bare log cannot tell the story
}

// tell runs each story with every kind of log, and both with and without a
// clock that tells the calls from the parent commit.
func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			for d := withBefore; d < bare || d == bare && !s.needsDiff; d++ {
				for _, timed := range []bool{true, false} {
					w := newWorld(d, s.parent)
					if s.play(w); !timed {
						w.input.Since = time.Time{}
					}
					sources := w.sources()
					for path, want := range s.want {
						if got := picture(sources[path]); got != want {
							t.Errorf("log %v, timed %v: %s is %s, want %s\n%s", d, timed, path, got, want, w.tree[path])
						}
					}
				}
			}
		})
	}
}

func TestEdits(t *testing.T) {
	tell(t, []story{
		{name: "context earns nothing", parent: files{"a": cart}, want: files{"a": "....A."}, play: func(w *world) {
			w.replace("a", "    amount = sum(items)\n    return", "    amount = sum(items)\n    audit(amount)\n    return")
		}},
		{name: "part of a line", parent: files{"a": cart}, want: files{"a": "...A."}, play: func(w *world) {
			w.replace("a", "sum(", "math.fsum(")
		}},
		{name: "replace all", parent: files{"a": cart}, want: files{"a": "...AA."}, play: func(w *world) {
			w.replace("a", "amount", "price")
			w.change("a", "return price\n", "return price\nprice = None\n")
		}},
		{name: "one of several equal lines", parent: files{"a": "one()\ntwo()\n"}, want: files{"a": ".A.."}, play: func(w *world) {
			w.replace("a", "one()\n", "one()\nlog()\n")
			w.change("a", "two()\n", "two()\nlog()\n")
		}},
		{name: "a block that ends like its neighbour", parent: files{"a": load}, want: files{"a": ".......AAAAAAAA"}, play: func(w *world) {
			w.replace("a", "\treturn parse(data)\n", "\treturn parse(data)\n}\n\n"+strings.TrimSuffix(store, "}\n"))
		}},
		{name: "a block that starts like its neighbour", parent: files{"a": "@slow\ndef one(): pass\n"}, want: files{"a": ".AA."}, play: func(w *world) {
			w.replace("a", "@slow\n", "@slow\ndef two(): pass\n@slow\n")
		}},
		{name: "a rewrite keeps committed lines", parent: files{"a": cart}, want: files{"a": ".....AAA"}, play: func(w *world) {
			w.write("a", cart+discount)
		}},
		{name: "a rewrite keeps a person's new line", parent: files{"a": cart}, needsDiff: true, want: files{"a": "......AAA"}, play: func(w *world) {
			w.save("a", cart+"LIMIT = 5\n")
			w.write("a", cart+"LIMIT = 5\n"+discount)
		}},
		{name: "CRLF", parent: files{"a": "one = 1\r\ntwo = 2\r\n"}, want: files{"a": ".A."}, play: func(w *world) {
			edit := &w.replace("a", "one = 1\r\n", "one = 1\r\nhalf = 0.5\r\n").Edits[0]
			edit.Old, edit.New = "one = 1\n", "one = 1\nhalf = 0.5\n"
		}},
		{name: "a path in the other Unicode form", want: files{"caf\u00e9": "AAA"}, play: func(w *world) {
			w.write("caf\u00e9", discount).Edits[0].Path = root + "/cafe\u0301"
		}},
		{name: "a work tree inside another", want: files{"a": "AAA"}, play: func(w *world) {
			w.input.Roots = append(w.input.Roots, root+"/.trees/x")
			w.write("a", discount).Edits[0].Path = root + "/.trees/x/a"
		}},
		{name: "a failed edit", want: files{"a": "..."}, play: func(w *world) {
			w.write("a", discount).Outcome = provenance.Failed
		}},
		{name: "an edit in a log without results", want: files{"a": "AA."}, play: func(w *world) {
			w.write("a", discount).Outcome = provenance.Pending
			w.input.Sessions[0].Steps = append(w.input.Sessions[0].Steps, provenance.Step{Kind: provenance.Message})
			w.change("a", "amount - reduction", "round(amount - reduction)")
		}},
		{name: "an edit that a person amended", parent: files{"a": cart}, want: files{"a": ".....AAA."}, play: func(w *world) {
			edit := &w.write("a", cart+discount+"RATE = 3\n").Edits[0]
			edit.New, edit.Amended = cart+discount, true
		}},
		{name: "an edit after the commit", want: files{"a": "..."}, play: func(w *world) {
			w.input.Until = w.tick()
			w.write("a", discount)
		}},
		{name: "the log's order beats the clock", want: files{"a": "AAA", "b": "......."}, play: func(w *world) {
			w.input.Until, w.input.Commit = w.tick(), "4a890a9265d186dc"
			w.write("a", discount)
			w.run("git commit -m x", nil).Commit = "4a890a9"
			w.write("b", load)
		}},
		{name: "an undone edit", want: files{"a": "AAA"}, play: func(w *world) {
			w.write("a", discount)
			w.replace("a", "reduction = amount * percent / 100", "reduction = lookup(percent)")
			w.save("a", discount)
		}},
		{name: "a stash and back", parent: files{"a": cart}, want: files{"a": "A....AAA"}, play: func(w *world) {
			w.replace("a", "return amount\n", "return amount\n"+discount)
			w.save("a", cart)
			w.replace("a", "import math", "import decimal")
			w.save("a", w.tree["a"]+discount)
		}},
	})
}

func TestPeople(t *testing.T) {
	tell(t, []story{
		{name: "a small change", want: files{"a": "AEA"}, play: func(w *world) {
			w.write("a", discount)
			w.change("a", "/ 100", "/ 1000")
		}},
		{name: "a fresh line in place of the agent's", want: files{"a": "AA."}, play: func(w *world) {
			w.write("a", discount)
			w.change("a", "return amount - reduction", "return floor(price)")
		}},
		{name: "a new row of a table", want: files{"a": "A.A"}, play: func(w *world) {
			w.write("a", "check_total(1, 2)\ncheck_total(3, 4)\ncheck_total(5, 6)\n")
			w.change("a", "check_total(3, 4)", "check_total(7, 4 + 5)")
		}},
		{name: "the agent's part of a line is undone", parent: files{"a": "draw(width=10, height=20, depth=30)\n"}, want: files{"a": "."}, play: func(w *world) {
			w.replace("a", "height=20", "height=25")
			w.save("a", "draw(width=15, height=20, depth=30)\n")
		}},
		{name: "a block amid the agent's", want: files{"a": "AAAAA...AA"}, play: func(w *world) {
			w.write("a", load)
			w.change("a", "\treturn parse", "\tif empty(data) {\n\t\treturn err\n\t}\n\treturn parse")
		}},
		{name: "boilerplate in place of the agent's", parent: files{"a": "package a\n"}, want: files{"a": "........"}, play: func(w *world) {
			w.replace("a", "package a\n", "package a\n"+load)
			w.save("a", "package a\n"+store)
		}},
		{name: "boilerplate that the agent wrote elsewhere", want: files{"a": "AAAAAAA", "b": "......."}, play: func(w *world) {
			w.write("a", load)
			w.save("b", store)
		}},
		{name: "a copy of the agent's file", want: files{"a": "AAA", "b": "..."}, play: func(w *world) {
			w.write("a", discount)
			w.save("b", discount)
		}},
		{name: "a copy of what an earlier commit had", parent: files{"a": cart}, want: files{"a": "...........", "b": "..."}, play: func(w *world) {
			w.replace("a", "return amount\n", "return amount\n"+discount)
			w.write("c", discount)
			w.commit()
			w.save("a", cart+discount+discount)
			w.save("b", discount)
		}},
		{name: "a copy of a line that an earlier commit had", parent: files{"a": cart}, want: files{"a": "......."}, play: func(w *world) {
			w.run("echo 'audit(cart)' >> a", files{"a": cart + "audit(cart)\n"})
			w.commit()
			w.save("a", cart+"audit(cart)\naudit(cart)\n")
		}},
		{name: "a second change to a line that an earlier commit had", want: files{"a": "..."}, play: func(w *world) {
			w.write("a", discount)
			w.change("a", "/ 100", "/ 1000")
			w.commit()
			w.change("a", "/ 1000", "/ 10")
		}},
		{name: "partial staging", parent: files{"a": "package a\n"}, want: files{"a": "........AAAAAAA"}, play: func(w *world) {
			w.replace("a", "package a\n", "package a\n"+load+store)
			w.tree["a"] = "package a\n" + load
			w.commit()
			w.tree["a"] += store
		}},
		{name: "the agent retypes a person's line", parent: files{"a": cart}, want: files{"a": "......"}, play: func(w *world) {
			w.save("a", cart+"LIMIT = quota()\n")
			w.replace("a", "LIMIT = quota()\n", "")
			w.replace("a", "import math\n", "import math\nLIMIT = quota()\n")
		}},
		{name: "the agent moves a person's new code", parent: files{"a": cart}, want: files{"b": "A..."}, play: func(w *world) {
			w.save("a", cart+discount)
			w.write("b", "# Discounts\n"+discount)
			w.replace("a", "return amount\n"+discount, "return amount  # gross\n")
		}},
		{name: "a move to another file", parent: files{"a": cart, "b": "import os\n"}, want: files{"b": ".AAA"}, play: func(w *world) {
			w.write("a", cart+discount)
			w.save("a", cart+"# see b\n")
			w.save("b", "import os\n"+discount)
		}},
		{name: "a move that leaves the file as it was", parent: files{"a": cart, "b": "import os\n"}, want: files{"b": ".AAA"}, play: func(w *world) {
			w.write("a", cart+discount)
			w.save("a", cart)
			w.save("b", "import os\n"+discount)
		}},
		{name: "a copy from a file that is not committed", want: files{"b": "..."}, play: func(w *world) {
			w.write("a", discount)
			w.save("a", "")
			w.save("b", discount)
			w.input.Uncommitted = func(string) []string { return split(discount) }
		}},
		{name: "imports that another file has lost", parent: files{"a": cart}, want: files{"b": "......"}, play: func(w *world) {
			const imports = "import json\nimport logging\nfrom decimal import Decimal\n"
			w.write("a", imports+cart+load)
			w.save("a", cart+"x = 1\n")
			w.save("b", imports+discount)
		}},
		{name: "a new file that is split in two", want: files{"c": "AAAAAAA", "b": ".AAAAAAA"}, play: func(w *world) {
			w.write("a", load+store)
			w.save("a", "")
			w.save("c", load)
			w.save("b", "package b\n"+store)
		}},
		{name: "a new file that goes into an old one", parent: files{"a": cart}, want: files{"a": ".....AAA"}, play: func(w *world) {
			w.write("n", discount)
			w.save("n", "")
			w.save("a", cart+discount)
		}},
		{name: "a rename before the first commit", want: files{"b": "AAA."}, play: func(w *world) {
			w.write("a", discount)
			w.save("a", "")
			w.save("b", discount+"RATE = 3\n")
		}},
		{name: "a rename between edits", parent: files{"a": cart}, want: files{"b": "A..A."}, play: func(w *world) {
			w.replace("a", "sum(", "fsum(")
			w.save("b", w.tree["a"])
			w.save("a", "")
			w.renamed["b"] = "a"
			w.replace("b", "import math", "from math import fsum")
		}},
	})
}

func TestFormatting(t *testing.T) {
	const long = "client = connect('db', port=5432, timeout=30)\n"
	const wrapped = "client = connect(\n    \"db\",\n    port=5432,\n    timeout=30,\n)\n"
	tell(t, []story{
		{name: "wrapped", want: files{"a": "AAAAA"}, play: func(w *world) {
			w.write("a", long)
			w.save("a", wrapped)
		}},
		{name: "joined", want: files{"a": "A"}, play: func(w *world) {
			w.write("a", wrapped)
			w.save("a", long)
		}},
		{name: "wrapped around the agent's argument", parent: files{"a": long}, want: files{"a": "...A."}, play: func(w *world) {
			w.replace("a", "timeout=30", "timeout=45")
			w.save("a", strings.Replace(wrapped, "30", "45", 1))
		}},
		{name: "prettier", want: files{"a": "AAAAAAA"}, play: func(w *world) {
			w.write("a", "const ids = rows.map(r => { return r.id })\nsend({to: 'x', ids})\n")
			w.save("a", "const ids = rows.map((r) => {\n  return r.id;\n});\nsend({\n  to: \"x\",\n  ids,\n});\n")
		}},
		{name: "numbers", want: files{"a": "A"}, play: func(w *world) {
			w.write("a", "MASK = 0Xff\n")
			w.save("a", "MASK = 0xFF\n")
		}},
		{name: "between two edits", want: files{"a": "AAAAAA"}, play: func(w *world) {
			w.write("a", long)
			w.save("a", wrapped)
			w.replace("a", "    port=5432,\n", "    port=5432,\n    user=\"shop\",\n")
		}},
		{name: "sorted imports", parent: files{"a": "import (\n\t\"io\"\n)\n"}, want: files{"a": ".A.A."}, play: func(w *world) {
			w.replace("a", "\t\"io\"\n", "\t\"io\"\n\t\"os\"\n\t\"fmt\"\n")
			w.save("a", "import (\n\t\"fmt\"\n\t\"io\"\n\t\"os\"\n)\n")
		}},
		{name: "a person indents the agent's lines", want: files{"a": ".AAA"}, play: func(w *world) {
			w.write("a", discount)
			w.save("a", "class Prices:\n  "+strings.ReplaceAll(discount, "    ", "      "))
		}},
		{name: "the agent indents a person's lines", parent: files{"a": cart}, want: files{"a": "...A.."}, play: func(w *world) {
			w.replace("a", "    amount = sum(items)\n    return", "    with lock:\n        amount = sum(items)\n        return")
		}},
		{name: "the agent wraps a person's block in another", parent: files{"a": "if a {\n\tgo()\n}\n"}, want: files{"a": "A..A."}, play: func(w *world) {
			w.write("a", "for b {\n\tif a {\n\t\tgo()\n\t}\n}\n")
		}},
		{name: "the agent wraps a person's line", parent: files{"a": long}, want: files{"a": ".."}, play: func(w *world) {
			w.replace("a", " port=", "\n    port=")
		}},
	})
}

func TestCreditGoesWhereGitHasTheAddedLines(t *testing.T) {
	w := newWorld(bare, files{"a": "one()\nlog(x)\n"})
	w.replace("a", "log(x)\n", "log(x)\ntwo()\nlog(x)\n")
	w.attribute()
	change := &w.input.Changes[0]
	change.Added = []int{1, 2} // as true as {2, 3}
	if got := picture(provenance.Resolve(*change, provenance.Attribute(w.input).Claims)); got != ".AA." {
		t.Errorf("got %s", got)
	}
}

func TestTwoSessionsInOneFile(t *testing.T) {
	w := newWorld(bare, nil)
	w.as(1)
	w.write("a", discount)
	w.as(0)
	w.replace("a", "/ 100", "/ 1000")
	w.as(2)
	w.write("elsewhere", load)
	w.save("elsewhere", "")
	var got []string
	for _, source := range w.sources()["a"] {
		got = append(got, source.Session+"/"+source.Call)
	}
	if want := []string{"s1/c1", "s0/c2", "s1/c1"}; !slices.Equal(got, want) {
		t.Errorf("sources are %v, want %v", got, want)
	}
	want := []provenance.Author{
		{Agent: "demo", Session: "s0", Calls: map[string]bool{"c2": true}},
		{Agent: "demo", Session: "s1", Calls: map[string]bool{"c1": true}},
	}
	if diff := cmp.Diff(want, w.attribute().Authors); diff != "" {
		t.Error(diff)
	}
}

func TestDeletions(t *testing.T) {
	w := newWorld(bare, files{"a": cart, "gone/b": load, "c": store, "d": discount})
	w.replace("a", "import math\n\n", "")
	w.change("a", "    return amount\n", "")
	w.run("rm -r gone", files{"gone/b": ""})
	w.save("c", "")
	w.run("git mv d e", files{"d": "", "e": discount})
	w.renamed["e"] = "d"
	result, got := w.attribute(), map[string]int{}
	for _, claim := range result.Claims {
		for _, deletion := range claim.Deleted {
			got[claim.Path+" "+deletion.Call+" "+string(deletion.Origin)] = deletion.Lines
		}
	}
	if diff := cmp.Diff(map[string]int{"a c1 agent": 2, "gone/b c2 command": 7}, got); diff != "" {
		t.Error(diff)
	}
	if !result.Authors[0].Calls["c3"] {
		t.Error("the rename is not the session's")
	}
}

func TestEarlierWorkLinksNoSession(t *testing.T) {
	for d := withBefore; d <= bare; d++ {
		w := newWorld(d, nil)
		w.write("a", load)
		w.replace("a", "\treturn parse(data)\n", "\tvalidate(data)\n\treturn parse(data)\n")
		w.change("a", "func load", "// Load reads.\nfunc load")
		w.commit()
		w.change("a", "// Load reads.\n", "")
		w.save("a", w.tree["a"]+"\n"+store)
		if result := w.attribute(); len(result.Authors)+len(result.Claims) > 0 {
			t.Errorf("log %v: got %+v", d, result)
		}
	}
}
