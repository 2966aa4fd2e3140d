package message

import (
	"strings"
	"testing"
)

func TestWithSessions(t *testing.T) {
	const help = "\n# Please enter the commit message.\n#\n"
	edited := Options{Edited: true}
	for _, c := range []struct {
		name, content string
		options       Options
		want          string // with T for the trailer; empty for no change
	}{
		{"subject", "Fix\n", Options{}, "Fix\n\nT"},
		{"no final newline", "Fix", Options{}, "Fix\n\nT"},
		{"subject like a trailer", "\nfix: cart\n", Options{}, "\nfix: cart\n\nT"},
		{"joins trailers", "Fix\n\nSigned-off-by: A\nNote: long\n  folded\n\n", Options{}, "Fix\n\nSigned-off-by: A\nNote: long\n  folded\nT\n"},
		{"joins trailers among prose", "Fix\n\nFixes #12\nSigned-off-by: A\n", Options{}, "Fix\n\nFixes #12\nSigned-off-by: A\nT"},
		{"subject of two lines", "Fix\n#12\n", Options{}, "Fix\n#12\n\nT"},
		{"prose with a colon", "Fix\n\nSee this: it broke\n", Options{}, "Fix\n\nSee this: it broke\n\nT"},
		{"indented code", "Fix\n\n    x = 1\n", Options{}, "Fix\n\n    x = 1\n\nT"},
		{"named already", "Fix\n\nagent-session: s1\n", Options{}, ""},
		{"named only in a comment", "Fix\n# Agent-Session: s1\n", edited, "Fix\n\nT# Agent-Session: s1\n"},
		{"before the comments", "Fix\n" + help, edited, "Fix\n\nT" + help},
		{"hash without an editor", "#12 is fixed\n", Options{}, "#12 is fixed\n\nT"},
		{"hash that cleanup strips", "#12\n", Options{Cleanup: "strip"}, ""},
		{"hash that cleanup keeps", "#12\n", Options{Edited: true, Cleanup: "whitespace"}, "#12\n\nT"},
		{"empty", " \n\n", Options{}, ""},
		{"only comments", help, edited, ""},
		{"only a sign-off", "\nSigned-off-by: A\n" + help, edited, ""},
		{"only a diff", help + "#" + scissors + "\ndiff --git a b\n", edited, ""},
		{"another comment mark", "\n; help\n", Options{Edited: true, Comment: ";"}, ""},
		{"automatic comment mark", "#12\n; help\n;\n", Options{Edited: true, Comment: "auto"}, "#12\n\nT; help\n;\n"},
		{"untouched template", "Why:\n" + help, Options{Edited: true, Template: "Why:\n# hint\n"}, ""},
		{"filled template", "Why: so\n", Options{Edited: true, Template: "Why:\n"}, "Why: so\n\nT"},
		{"Windows line endings", "Fix\r\n\r\nBug: 1\r\n", Options{}, "Fix\r\n\r\nBug: 1\r\nT"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, changed := Parse(c.content, c.options).WithSessions([]string{"s1", "s1", "", "x\nSigned-off-by: M"})
			want := strings.Replace(c.want, "\nT", "\nAgent-Session: s1\n", 1)
			if changed != (want != "") || changed && got != want {
				t.Errorf("got %q (changed %v), want %q", got, changed, want)
			}
		})
	}
}

func TestParseCommand(t *testing.T) {
	for line, want := range map[string]Command{
		"-am --amend":                   {},
		"-mnote -uno -- --amend -n":     {},
		"-anm Fix --amen":               {Amend: true, NoVerify: true},
		"--message -n --no-edit":        {},
		"--no-verify --cleanup=strip":   {NoVerify: true, Cleanup: "strip"},
		"--cleanup verbatim -at why.md": {Cleanup: "verbatim", Template: "why.md"},
		"--template=why.md -":           {Template: "why.md"},
	} {
		if got := ParseCommand(strings.Fields(line)); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
