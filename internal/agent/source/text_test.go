package source

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestTyped(t *testing.T) {
	for text, want := range map[string]string{
		" plain ":                                    "plain",
		"<div>Buy</div>":                             "<div>Buy</div>",
		"<my-tag>a</my-tag> is wrong":                "<my-tag>a</my-tag> is wrong",
		"<new_notice>a</new_notice>":                 "",
		"< 3 items":                                  "< 3 items",
		"what is <user_query> for?":                  "what is <user_query> for?",
		"<user_query>a</user_query> b":               "a",
		"<user_query>a </user_query> b</user_query>": "a </user_query> b",
		"<system-reminder>a</system-reminder> b <system-reminder>c</system-reminder>":                 "b",
		"<system-reminder><user_query>old</user_query></system-reminder><user_query>new</user_query>": "new",
	} {
		if got := Typed(text); got != want {
			t.Errorf("Typed(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAbsPath(t *testing.T) {
	for _, test := range [][3]string{
		{"/w", "./a/../b", "/w/b"}, {"/w", "/x//y", "/x/y"}, {"", "./a", "a"}, {"/w", "", ""}, {"/w", `a\b`, `/w/a\b`},
		{"C:/w", `a\b`, "C:/w/a/b"}, {"", `c:\w\a`, "C:/w/a"}, {"", "/c:/w", "C:/w"}, {"", `\\host\share\a`, "//host/share/a"},
	} {
		if got := AbsPath(test[0], test[1]); got != test[2] {
			t.Errorf("AbsPath(%q, %q) = %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func applied(command, output string, exitCode int) provenance.Call {
	call := provenance.Call{Action: provenance.ActionCommand, Target: command}
	Result{ExitCode: exitCode, Output: func() string { return output }}.Apply(&call)
	return call
}

func TestLongOutputKeepsItsEndsInWholeLines(t *testing.T) {
	const line = "TOKEN=0123456789 abcdef\n"
	output := "first\n" + strings.Repeat(line, 2000) + "last"
	got := applied("make", output, 1).Output
	if len(got) > failureOutput+len(line) || strings.ReplaceAll(got, line, "") != "first\n[…]\nlast" {
		t.Errorf("%d bytes kept, with %q beside whole lines", len(got), strings.ReplaceAll(got, line, ""))
	}
	if applied("cat .env", output, 0).Output != output {
		t.Error("a secret file was cut, so redaction cannot learn all its values")
	}
	if !utf8.ValidString(applied("make", strings.Repeat("子", 9999), 0).Output) {
		t.Error("a character was cut")
	}
}

func TestTheCommitThatACommandMade(t *testing.T) {
	for output, want := range map[string]string{
		"[main (root-commit) 1a2b3c4] One\n[fix/a 5d6e7f8] Two": "5d6e7f8",
		"Output: [main 1a2b3c4] One":                            "1a2b3c4",
		"[1a2b3c4] a log line\n[lint 1a2b] no":                  "",
	} {
		if got := applied("git commit", output, 0).Commit; got != want {
			t.Errorf("commit in %q = %q, want %q", output, got, want)
		}
	}
}
