package shell

import (
	"strings"
	"testing"
)

// outlined marks a program with + if it is proven, ? if it is last and $ if it is captured.
func outlined(c Command) string {
	programs, whole := c.Programs()
	var text []string
	for _, p := range programs {
		text = append(append(text, p.Before...), "["+strings.Join(append([]string{p.Name}, p.Args...), ",")+"]")
		for _, name := range p.Writes {
			text = append(text, ">"+name)
		}
		for i, is := range []bool{p.Proven, p.Last, p.Captured, p.Background} {
			if is {
				text = append(text, "+?$&"[i:i+1])
			}
		}
		if p.Into != nil {
			text = append(text, "|"+p.Into.Name)
		}
	}
	if !whole {
		text = append(text, "cut")
	}
	return strings.Join(text, " ")
}

func TestPrograms(t *testing.T) {
	for command, want := range map[string]string{
		`cd 'a b' && A=1 timeout 5 ./bin/go test "$P" 2>&1 >log`: "[cd,a b] + A=1 timeout 5 [go,test,$P] >log + ?",
		`(a; b) | c $(d) || e`:                    "[a] |c [b] |c [d] $ [c,$] [e] ?",
		`sudo bash -lc 'a && npm.CMD test' > log`: "sudo [a] >log + sudo [npm,test] >log + ?",
		`for f in x y; do py -m z; done & ! a`:    "f=x f=y [] [python,-m,z] & [a]",
		"command -v a; b\n'unclosed":              "[command,-v,a] [b] cut",
	} {
		if got := outlined(Command{Text: command}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}
