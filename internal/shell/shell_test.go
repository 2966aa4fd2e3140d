package shell

import (
	"fmt"
	"strings"
	"testing"
)

const dir = "/home/dev/shop"

func describe(summary Summary) string {
	names := [...]string{"write", "append", "insert", "replace", "filter", "patch", "copy", "move", "remove", "restore", "generate", "lock", "declare", "run"}
	var all []string
	for _, e := range summary.Effects {
		text := fmt.Sprint(names[e.Op], " ", e.From, " ", e.Path, " ", e.Glob, " ", strings.ReplaceAll(e.Text, "\n", "¶"))
		all = append(all, strings.Join(strings.Fields(strings.ReplaceAll(text, dir, ".")), " "))
	}
	return strings.Join(all, "; ")
}

func TestEffects(t *testing.T) {
	for command, want := range map[string]string{
		"x=1; cat <<E >a\n$x \\$x\nE\ncat <<'E' >>a\n$x\nE":             "write ./a 1 $x¶; append ./a $x¶",
		`{ echo -n a; echo -e 'b\nc'; } > a 2> log`:                     "write ./a ab¶c¶",
		`(cd lib; echo 1 > a); echo 2 > b`:                              "write ./lib/a 1¶; write ./b 2¶",
		`cd "$X" && echo 1 > a; echo 2 > ~/shop/b`:                      "write ./b 2¶",
		`for f in a 'b c'; do rm -f "$f.go"; done`:                      "remove ./a.go; remove ./b c.go",
		`rm lib/*.{c,h} 'x*'`:                                           "remove ./lib *.{c,h}; remove ./x*",
		`sudo bash -c 'git -C lib mv a b'`:                              "move ./lib/a ./lib/b",
		`cp -r a b lib`:                                                 "copy ./a ./lib/a; copy ./b ./lib/b",
		`sed -i.bak -E s/a/b/ $(grep -rl --include=*.go a lib)`:         "filter ./lib **/*.go",
		`find . -name '*.c' -exec perl -pi -e s/a/b/ {} \;`:             "filter . **/*.c",
		`find . | xargs rm; sed -n 1p a; sed -i "s/$X//" a`:             "",
		`{ echo top; cat a; } > b`:                                      "copy ./a ./b; filter ./b top¶",
		`git checkout -- a; git checkout main`:                          "restore ./a",
		`curl -o a https://example.com; cat b | ./tool > c`:             "generate ./a",
		`uv run; timeout 5; rm a`:                                       "remove ./a",
		`echo 'unclosed > a`:                                            "",
		strings.Repeat("{ ", 99) + "rm a; " + strings.Repeat("}; ", 99): "",
		strings.Repeat("if ", 9999):                                     "",
		"((" + strings.Repeat("!", 9999):                                "",
		strings.Repeat("(", maxCommand):                                 "",
		"x=aaaa;" + strings.Repeat("x=$x$x;", 99) + "rm $x":             "",
	} {
		if got := describe((Command{Text: command, Dir: dir}).Summarize()); got != want {
			t.Errorf("%.70s:\n got %.200s\nwant %s", command, got, want)
		}
	}
}

func TestWindowsPaths(t *testing.T) {
	if got, want := describe(Command{Text: "cd /c/src/shop && rm a", Dir: "C:/src"}.Summarize()), "remove C:/src/shop/a"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMakes(t *testing.T) {
	for command, want := range map[string]bool{
		"./migrate": true, "sed -i s/a/b/ x && go test": true, "npm install vitest": true, "./migrate && git commit -a": true,
		"go test ./... | tail": false, "npx prettier -w .": false, "make lint-fix": false, "python -m pytest": false,
		"git pull && ./migrate": false, "cp a b": false, "sleep 9": false, "echo 1 > x": true, "echo 1 > y": false,
	} {
		if got := (Command{Text: command, Dir: dir}).Summarize().Makes(dir + "/x"); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
