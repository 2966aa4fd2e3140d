package sed

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	const input = "one a.a\ntwo (b)\nthree $c"
	for _, c := range []struct {
		script  string
		options Options
		want    string
	}{
		{`s/a/X/`, Options{}, "one X.a|two (b)|three $c"},
		{`s/a/X/2;s/T/&&/gI`, Options{}, "one a.X|ttwo (b)|tthree $c"},
		{`s|(b)|$1|; s/$c/\//`, Options{}, "one a.a|two $1|three /"},
		{`s/\(o\+\)\>/[\1]/`, Options{}, "one a.a|tw[o] (b)|three $c"},
		{`s/^(t|o)[[:alpha:]]+/\1\n/`, Options{Dialect: Extended}, "o| a.a|t| (b)|t| $c"},
		{`/two/,$d`, Options{}, "one a.a"},
		{`1,+1!d`, Options{}, "one a.a|two (b)"},
		{`0,/t/s/t/T/`, Options{}, "one a.a|Two (b)|three $c"},
		{"1i top\n/two/a\\\n  x\\\n  y", Options{}, "top|one a.a|two (b)|  x|  y|three $c"},
		{`1,2c\new`, Options{}, "new|three $c"},
		{`/^t/{s//-/;p;q}`, Options{Quiet: true}, "-wo (b)"},
		{`s/(\w+) \((b)\)/$2 ${1}/`, Options{Dialect: Perl}, "one a.a|b two|three $c"},
		{`s/a\ntwo.*?\n/!/s`, Options{Dialect: Perl, Whole: true}, "one a.!three $c"},
	} {
		program, err := Parse(c.script, c.options)
		if err != nil {
			t.Errorf("%s: %v", c.script, err)
		} else if got := strings.Join(program.Run(strings.Split(input, "\n")), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}

func TestParseRefusesWhatItCannotFollow(t *testing.T) {
	for _, script := range []string{"w out", "s/a/b/e", "s/a/b", `s/a/\U&/`, `s/\(a\)\1//`, "{p", "}", "1,", "N;P", strings.Repeat("p;", 999)} {
		if _, err := Parse(script, Options{}); err == nil {
			t.Errorf("%.20s: no error", script)
		}
	}
}

func TestRunGivesUpOnRunawayGrowth(t *testing.T) {
	program, err := Parse(strings.Repeat("s/.*/"+strings.Repeat("&", 500)+"/;", 9), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := program.Run([]string{"x"}); len(got) != 1 || got[0] != "x" {
		t.Errorf("got %d lines", len(got))
	}
}
