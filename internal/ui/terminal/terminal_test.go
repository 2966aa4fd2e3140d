package terminal_test

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func TestEscapeMakesControlSequencesVisible(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\r\n中文 \ufffd":      "plain\ttext\n中文 \ufffd",
		"\x1b]52;c;x\a\rover\x7f":       `\x1b]52;c;x\x07\x0dover\x7f`,
		"\u009b2J \u202egnp.exe \x9b2J": `\u009b2J \u202egnp.exe \x9b2J`,
	} {
		if got := terminal.Escape(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := terminal.OneLine(" a\n\tb\x1b "); got != `a b\x1b` {
		t.Errorf("got %q", got)
	}
}

func TestColourPrecedence(t *testing.T) {
	for _, c := range []struct {
		flag, variable, own, ui string
		onTerminal, want        bool
	}{
		{flag: "always", variable: "NO_COLOR=1", own: "never", want: true},
		{variable: "NO_COLOR=1", own: "always", onTerminal: true},
		{own: "always", ui: "never", want: true},
		{ui: "false", onTerminal: true},
		{ui: "true"},
		{onTerminal: true, want: true},
		{variable: "TERM=dumb", onTerminal: true},
		{variable: "GIT_PAGER_IN_USE=true", want: true},
	} {
		settings := git.Config{"color.ctx": {c.own}, "color.ui": {c.ui}}
		got, err := terminal.ChooseColour(c.flag, environ.Getter([]string{c.variable}), settings, c.onTerminal)
		if err != nil || bool(got) != c.want {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
}

func TestPager(t *testing.T) {
	page := func(pager string) (string, error) {
		var shown strings.Builder
		err := terminal.Page(t.Context(), pager, environ.Isolated(t.TempDir(), os.Getenv("PATH")), &shown, io.Discard, func(out *bufio.Writer) error {
			_, err := out.WriteString(strings.Repeat("line\n", 1<<18))
			return err
		})
		return shown.String(), err
	}
	if shown, err := page("echo $LESS; head -n 1"); shown != "FRX\nline\n" || err != nil {
		t.Errorf("quitting early: %q, %v", shown, err)
	}
	if _, err := page("no-such-pager"); err == nil || !strings.Contains(err.Error(), "no-such-pager") {
		t.Errorf("a missing pager: %v", err)
	}
}
