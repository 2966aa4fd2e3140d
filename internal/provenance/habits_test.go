package provenance_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestCommandsThatLoseNoWork(t *testing.T) {
	var stories []story
	for command, exitCode := range map[string]int{
		"git rm --cached b":          0,
		"git rm -n b; git mv -n a c": 0,
		"git diff > /tmp/p && git checkout . && pytest && git apply /tmp/p": 0,
		"git stash -u && git reset --hard origin/main && git stash pop":     0,
		"cp a a.bak && sed -i s/EUR/XXX/ a && pytest; mv a.bak a":           0,
		"pytest || git checkout -- a":                                       0,
		"if ! pytest; then rm b; fi":                                        0,
		"git --work-tree=/x reset --hard":                                   0,
		"jq . b > b.tmp && mv b.tmp b":                                      0,
		"pytest && rm b && ls":                                              1,
	} {
		stories = append(stories, story{name: command, parent: files{"a": settings}, want: files{"a": ".A..", "b": "A"}, play: func(w *world) {
			w.replace("a", "USD", "EUR")
			w.write("b", "x = 1\n")
			if call := w.run(command, nil); exitCode != 0 {
				call.Outcome, call.ExitCode = provenance.Failed, exitCode
			}
			w.save("a", w.tree["a"]+"owner = me\n")
		}})
	}
	tell(t, stories)
}

func TestRoundaboutEdits(t *testing.T) {
	const (
		tax    = "tax = 2\n"
		diff   = "--- a/a.ini\n+++ b/a.ini\n@@ -1,2 +1,2 @@\n [shop]\n-currency = USD\n+currency = EUR\n"
		script = "s = open('a.ini').read()\nopen('a.ini', 'w').write(s.replace('currency = USD', 'currency = EUR'))\n"
	)
	var stories []story
	for _, c := range []struct{ scratch, text, command, after, want string }{
		{command: `cd "$(git rev-parse --show-toplevel)" && sed -i s/USD/EUR/ $(pwd)/a.ini`, after: euro(settings), want: ".C."},
		{command: "pushd x; popd; cd y; cd -; sed -i s/USD/EUR/ a.ini", after: euro(settings), want: ".C."},
		{command: `grep -rl USD . | while read -r f; do sed -i s/USD/EUR/ "$f"; done`, after: euro(settings), want: ".C."},
		{command: "{ echo 'tax = 2'; cat a.ini; } > t && mv t a.ini", after: tax + settings, want: "A..."},
		{"new", tax, "cat new >> a.ini", settings + tax, "...A"},
		{"new", tax, "sed -i '3r new' a.ini", settings + tax, "...A"},
		{"fix.diff", diff, "git apply fix.diff", euro(settings), ".A."},
		{"fix.diff", diff, "patch -p1 < fix.diff", euro(settings), ".A."},
		{"fix.py", script, "python3 fix.py", euro(settings), ".A."},
		{"fix.sh", "sh fix.sh\nsed -i s/USD/EUR/ a.ini\n", "sh fix.sh", euro(settings), ".C."},
	} {
		stories = append(stories, story{name: c.command, parent: files{"a.ini": settings}, want: files{"a.ini": c.want}, play: func(w *world) {
			if c.scratch != "" {
				w.write(c.scratch, c.text)
			}
			w.run(c.command, files{"a.ini": c.after, c.scratch: ""})
		}})
	}
	tell(t, stories)
}

func TestCommandsThatOnlyPassOnText(t *testing.T) {
	const mine = settings + "owner = me\n"
	parent := files{"a": settings}
	stories := []story{{name: "a file that is its own output", parent: parent, want: files{"a": "...."}, play: func(w *world) {
		w.save("a", mine)
		w.run("pandoc ./a -o a", files{"a": mine})
	}}}
	for _, command := range []string{
		"cat draft >> a && ./tidy", "gh pr checkout 5 && npm install", "unzip -o mine.zip && ./tidy", "npm run dev", "rm x.log; pytest; echo done > flag",
	} {
		stories = append(stories, story{name: command, parent: parent, want: files{"a": "...."}, play: func(w *world) { w.observe(command, "a", mine) }})
	}
	tell(t, stories)
}

func TestAgentPutsBackWhatItWipedOut(t *testing.T) {
	const mine = "owner = me\n"
	parent := files{"a": settings}
	tell(t, []story{
		{name: "by a checkout", parent: parent, want: files{"a": "...."}, play: func(w *world) {
			w.save("a", settings+mine)
			w.run("git diff", nil).Output = "--- a/a\n+++ b/a\n@@\n+" + mine
			w.run("git checkout -- a", parent)
			w.replace("a", "limit = 5\n", "limit = 5\n"+mine)
		}},
		{name: "by a rewrite", parent: parent, want: files{"a": ".A.."}, play: func(w *world) {
			w.save("a", settings+mine)
			w.read("%d\t%s\n")
			w.write("a", euro(settings))
			w.replace("a", "limit = 5\n", "limit = 5\n"+mine)
		}},
		{name: "its own lines", parent: parent, want: files{"a": "...A"}, play: func(w *world) {
			for range 2 {
				w.replace("a", "limit = 5\n", "limit = 5\n"+mine)
				w.read("%d\t%s\n")
				w.run("git checkout -- a", parent)
			}
			w.replace("a", "limit = 5\n", "limit = 5\n"+mine)
		}},
	})
}

func TestRetryTakesOverFromAFailedCommand(t *testing.T) {
	const command = "echo 'x = 1' > a && ls"
	w := newWorld(bare, nil)
	refused := w.run(command, nil)
	refused.Outcome, refused.ExitCode = provenance.Failed, 1
	w.run(command, files{"a": "x = 1\n"})
	if got := w.sources()["a"][0].Call; got != "c2" {
		t.Errorf("the line goes to %q", got)
	}
}

func TestUnansweredEditNeedsItsText(t *testing.T) {
	w := newWorld(bare, files{"a": settings})
	w.replace("a", "currency = USD", "currency = EUR").Outcome = provenance.Pending
	w.save("a", "[shop]\nregion = north\nlimit = 5\n")
	if got := w.attribute().Authors; len(got) > 0 {
		t.Errorf("the authors are %v", got)
	}
}
