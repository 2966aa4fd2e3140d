package provenance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

// read logs a look at the file "a", with each line's number in a format.
func (w *world) read(format string) {
	const path = "a"
	var shown strings.Builder
	for i, line := range split(w.tree[path]) {
		fmt.Fprintf(&shown, format, i+1, line)
	}
	w.call(provenance.Call{Action: provenance.ActionRead, Target: root + "/" + path, Shown: shown.String()})
}

func (w *world) heredoc(path, content string) {
	w.run("cat > "+path+" <<'EOF'\n"+content+"EOF", files{path: content})
}

func TestRewriteKeepsWhatWasShown(t *testing.T) {
	const mine = cart + "LIMIT = 5\n"
	stories := []story{
		{name: "cat", parent: files{"a.py": cart}, want: files{"a.py": "......AAA"}, play: func(w *world) {
			w.save("a.py", mine)
			w.run("sed -n 1,80p a.py", nil).Output = mine
			w.heredoc("a.py", mine+discount)
		}},
		{name: "git diff", parent: files{"a.py": cart}, want: files{"a.py": "......AAA"}, play: func(w *world) {
			w.save("a.py", mine)
			w.run("git diff", nil).Output = "--- a/a.py\n+++ b/a.py\n@@ -5 +5,2 @@\n     return amount\n+LIMIT = 5\n"
			w.heredoc("a.py", mine+discount)
		}},
		{name: "a long output, and many later looks", parent: files{"x/a.py": cart}, want: files{"x/a.py": "......AAA"}, play: func(w *world) {
			w.save("x/a.py", mine)
			w.run("cd x && cat *.py", nil).Shown = mine
			for range 9 {
				w.run("head -1 x/a.py", nil).Output = "import math\n"
			}
			w.heredoc("x/a.py", mine+discount)
		}},
		{name: "a search", parent: files{"a.py": cart}, want: files{"a.py": "......AAA"}, play: func(w *world) {
			w.save("a.py", mine)
			w.run("rg -n LIMIT", nil).Output = "a.py:6:LIMIT = 5\n"
			w.heredoc("a.py", mine+discount)
		}},
		{name: "a script", parent: files{"a.py": cart}, want: files{"a.py": "......AAA"}, play: func(w *world) {
			w.save("a.py", mine)
			w.run("cat a.py", nil).Output = mine
			w.run("python3 - <<'EOF'\nopen('a.py', 'w').write('''"+mine+discount+"''')\nEOF", files{"a.py": mine + discount})
		}},
		{name: "a deletion that logs the file", parent: files{"a.py": cart}, want: files{"a.py": "......AAA"}, play: func(w *world) {
			w.save("a.py", mine)
			w.logEdit(provenance.Edit{Op: provenance.OpDelete, Before: new(mine)}, "a.py", "")
			w.write("a.py", mine+discount)
		}},
		{name: "another file of that name", parent: files{"c/a.py": discount}, want: files{"b/a.py": "AAA"}, play: func(w *world) {
			w.run("cat c/a.py b/*.py", nil).Output = discount
			w.heredoc("b/a.py", discount)
		}},
		{name: "a person's new file, with its boilerplate", want: files{"a": ".......AAAAAAA"}, play: func(w *world) {
			w.save("a", load)
			w.read("%d\t%s\n")
			w.heredoc("a", load+store)
		}},
		{name: "the agent's own lines, formatted and changed", want: files{"a": "AEAAAA"}, play: func(w *world) {
			w.heredoc("a", "name = 'shop'\nshipping_rate = base_rate * 2\nlimit = 5\n")
			w.save("a", "name = \"shop\"\nshipping_rate = base_rate * 3\nlimit = 5\n")
			w.read("%d\t%s\n")
			w.heredoc("a", w.tree["a"]+discount)
		}},
		{name: "the agent's own lines, put back", want: files{"a": "AAA"}, play: func(w *world) {
			w.heredoc("a", discount)
			w.read("%d\t%s\n")
			w.heredoc("a", "pass\n")
			w.heredoc("a", discount)
		}},
	}
	for _, format := range []string{"%6d→%s\n", "%d: %s\n", "%05d| %s\n", "%d. %s\n", "%[2]s\n"} {
		stories = append(stories, story{name: format, parent: files{"a": cart}, want: files{"a": "......AAA"}, play: func(w *world) {
			w.save("a", mine)
			w.read(format)
			w.write("a", mine+discount)
		}})
	}
	tell(t, stories)
}

func TestPunctuation(t *testing.T) {
	var stories []story
	for _, c := range []struct{ wrote, became, want string }{
		{"total = price + tax * count", "total = (price + tax) * count", "E"},
		{"left = stock - sold - lost", "left = stock - (sold - lost)", "E"},
		{"if not paid and late:", "if not (paid and late):", "E"},
		{"if (paid || free && open) {", "if ((paid || free) && open) {", "E"},
		{"handler = make_handler", "handler = make_handler()", "E"},
		{"size = round(abs(width), 2)", "size = round(abs(width, 2))", "E"},
		{"points.append(left, top)", "points.append((left, top))", "E"},
		{"fields = ('name')", "fields = ('name',)", "E"},
		{"tags = ['red' 'green']", "tags = ['red', 'green']", "E"},
		{"Let us eat, children.", "Let us eat children.", "E"},
		{"if (paid && open || free) {", "if ((paid && open) || free) {", "A"},
		{"const ids = rows.map(row => row.id)", "const ids = rows.map((row) => row.id);", "A"},
		{"const run = async job => start(job)", "const run = async (job) => start(job);", "A"},
		{"const cart = new Cart", "const cart = new Cart();", "A"},
		{"type Row = {id: string, size: number,}", "type Row = { id: string; size: number };", "A"},
		{"slot = index * width % size", "slot = (index * width) % size", "A"},
		{"scale = .5 + 5. + 1E5 + 2J", "scale = 0.5 + 5.0 + 1e5 + 2j", "A"},
		{"label = u'total' + F'{amount}'", `label = "total" + f"{amount}"`, "A"},
		{"color: #FFF;", "color: #fff;", "A"},
		{"required_version = 1.1", "required_version = 1.10", "E"},
		{"memory_request: 10M", "memory_request: 10m", "E"},
		{"class Cart():", "class Cart:", "A"},
		{"for (key, value) in (pairs):", "for key, value in pairs:", "A"},
		{"return (price + tax)", "return price + tax", "A"},
		{"print('total', amount,)", `print("total", amount)`, "A"},
	} {
		stories = append(stories, story{name: c.became, want: files{"a": "A" + c.want + "A"}, play: func(w *world) {
			w.write("a", "begin_here\n"+c.wrote+"\nstop_there\n")
			w.change("a", c.wrote, c.became)
		}})
	}
	tell(t, stories)
}

func TestFormattedMarkdown(t *testing.T) {
	tell(t, []story{{name: "prettier", want: files{"a.md": "AAAAA"}, play: func(w *world) {
		w.write("a.md", "* one item\n* two *items* in __bold__\n\n1) first\n2) second\n")
		w.save("a.md", "- one item\n- two _items_ in **bold**\n\n1. first\n2. second\n")
	}}, {name: "a blank line is added too", want: files{"a.md": "AAAAAA"}, play: func(w *world) {
		w.write("a.md", "# Title\n* one item\n* two items\n\n1) first\n")
		w.save("a.md", "# Title\n\n- one item\n- two items\n\n1. first\n")
	}}})
}

func TestPersonBesideCommands(t *testing.T) {
	const mine = "owner = me\n"
	parent := files{"a": settings}
	euro := strings.ReplaceAll(settings, "USD", "EUR")
	stories := []story{
		{name: "sed", parent: parent, want: files{"a": ".C.."}, play: func(w *world) {
			w.save("a", settings+mine)
			w.run("sed -i s/USD/EUR/ a", files{"a": euro + mine})
		}},
		{name: "stash and pop", parent: parent, want: files{"a": ".A.."}, play: func(w *world) {
			w.save("a", settings+mine)
			w.replace("a", "USD", "EUR")
			w.observe("git stash", "a", settings)
			w.observe("git stash pop", "a", euro+mine)
		}},
		{name: "an edit that was staged before it was undone", parent: parent, want: files{"a": ".A."}, play: func(w *world) {
			w.replace("a", "USD", "EUR")
			w.run("git add a", nil)
			w.replace("a", "EUR", "USD")
			w.tree["a"] = euro
		}},
		{name: "a new file outlives a checkout", want: files{"b": "A"}, play: func(w *world) {
			w.write("b", mine)
			w.run("git checkout .", nil)
		}},
		{name: "a failed edit, retyped", parent: parent, want: files{"a": "..."}, play: func(w *world) {
			w.replace("a", "USD", "EUR").Outcome = provenance.Failed
		}},
		{name: "an undone edit, retyped", parent: parent, want: files{"a": "..."}, play: func(w *world) {
			w.replace("a", "USD", "EUR")
			w.replace("a", "EUR", "USD")
			w.save("a", euro)
		}},
	}
	for _, undo := range []string{"git checkout -- a", "git checkout ./a", "git checkout HEAD -- a", "git restore a", "git checkout .", "git reset --hard", "git restore --staged --worktree a"} {
		stories = append(stories, story{name: undo + ", retyped", parent: parent, want: files{"a": "..."}, play: func(w *world) {
			w.replace("a", "USD", "EUR")
			w.run(undo, parent)
			w.save("a", euro)
		}})
	}
	tell(t, stories)
}
