package script

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEdits(t *testing.T) {
	a, b := []string{"a.py"}, []string{"b.js"}
	for source, want := range map[string][]Edit{
		`print(open("a.py").read().replace("x", "y"))`:                                                          nil,
		"p = Path('a.py')  # it's here\np.write_text(p.read_text().replace('x.y', \"z\\n\" 'w', 1))":            {{a, "x.y", "z\nw", true}},
		"def sub1(p, o, n): open(p, 'w').write(s)\nsub1('a.py', 'x', r'\\d')\nsub1('b.js', '''k\n''', '')":      {{a, "x", `\d`, false}, {b, "k\n", "", false}},
		"s = open('a.py').read()\ni = s.index('mine\\n')\nopen('a.py', 'w').write(s[:i] + '''new\n''' + s[i:])": {{a, "", "new\n", false}},
		"const old = `x`;\nfs.writeFileSync('b.js', s.replaceAll(old, old + '!'));":                             {{b, "x", "x!", false}},
	} {
		if diff := cmp.Diff(want, Edits(source)); diff != "" {
			t.Errorf("%s\n%s", source, diff)
		}
	}
}

func TestProduces(t *testing.T) {
	for source, want := range map[string]bool{
		`json.dump(table(), open("out/a.json", "w"))`:                  true,
		"OUT = 'a.json'\nPath(OUT).write_text(table())":                true,
		`open("data.json", "w").write(table())`:                        false,
		"d = json.load(open('a.json'))\nopen('a.json', 'w').write(d)":  false,
		"p = 'a.json'\ns = open(p).read()\nopen(p, 'w').write(fix(s))": false,
		`open("a.json", "a").write(row())`:                             false,
	} {
		if got := Produces(source, "a.json"); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
