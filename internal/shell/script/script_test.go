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
