package cli

import (
	"strings"
	"testing"
)

func TestGitsOptionsAreSpelledOut(t *testing.T) {
	for typed, want := range map[string]string{
		"-C dir blame -C -C40 a": "-C dir blame --find-copies=0 --find-copies=40 a",
		"blame -wM20 -CCs a":     "blame -w --find-moves=20 --find-copies=0 --find-copies=0 -s a",
		"blame -L:Cart -- -C":    "blame -L:Cart -- -C",
		"log -5 -C dir":          "log -n5 -C dir",
		"log -n -1":              "log -n -1",
		"-C blame why -C dir":    "-C blame why -C dir",
		"-C":                     "-C",
	} {
		if got := strings.Join(spellOutGitOptions(strings.Fields(typed)), " "); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}
