package main

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/git-ctx/ctx/internal/ui/cli"
)

func TestEveryCommandHasAPageWithEveryFlag(t *testing.T) {
	root := new(cli.App).Root()
	pages := manual(root)
	for _, cmd := range root.Commands() {
		if cmd.Hidden { // run by hooks, not by people
			continue
		}
		name := pageName(cmd)
		if !strings.Contains(pages["git-ctx"], escape(name)) {
			t.Errorf("%s is not in git-ctx.1", name)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !strings.Contains(pages[name], escape("--"+flag.Name)) {
				t.Errorf("%s lacks --%s", name, flag.Name)
			}
		})
	}
}

func TestHelpIsNotReadAsRoff(t *testing.T) {
	got, want := escape("a\\n\n.env\n\n.git --all 'x'"), "a\\en\n\\&.env\n.PP\n\\&.git \\-\\-all \\(aqx\\(aq"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
