// Package compat_test holds ctx to what it has promised: every release reads the
// formats of the earlier ones, and what scripts and programs use only grows.
package compat_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/ui/cli"
)

const baselineFile = "testdata/baseline.txt"

var update = flag.Bool("update", false, "add what is new to "+baselineFile)

// A surface is a set of promises, each a line of the baseline.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

func TestTheSurfaceOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(baselineFile)
	must(t, err)
	promised := surface{}
	for line := range strings.Lines(string(text)) {
		promised[strings.TrimSpace(line)] = true
	}
	now, loaded := surface{}, load(t)
	declared := now.addAPI(t, loaded, promised)
	now.addJSON(t, loaded)
	now.addCommand(new(cli.App).Root())
	now.addConfig(t)
	now.addAction(t)

	for _, line := range promised.less(now) {
		t.Errorf("gone or changed: %s", line)
	}
	if *update {
		maps.Copy(now, promised)
		must(t, os.WriteFile(baselineFile, []byte(strings.Join(now.less(nil), "\n")+"\n"), 0o644))
		return
	}
	for _, line := range declared.less(promised) {
		t.Errorf("public, but not in the baseline: %s", line)
	}
	t.Logf("%d additions are not yet in the baseline; -update adds them", len(now.less(promised)))
}

func (s surface) less(other surface) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(line string) bool { return other[line] })
}

func (s surface) addCommand(cmd *cobra.Command) {
	path := cmd.CommandPath()
	s.add("command %s", path)
	for _, alias := range cmd.Aliases {
		s.add("command %s %s", cmd.Parent().CommandPath(), alias)
	}
	for _, choice := range cmd.ValidArgs {
		s.add("command %s %s", path, choice)
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		form := " VALUE"
		if f.NoOptDefVal != "" {
			form = ""
		}
		if s.add("flag %s --%s%s", path, f.Name, form); f.Shorthand != "" {
			s.add("flag %s -%s is --%s", path, f.Shorthand, f.Name)
		}
	})
	for _, child := range cmd.Commands() {
		s.addCommand(child)
	}
}

func (s surface) addConfig(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(harness.Root(t), "internal", "config", "config.go"))
	must(t, err)
	for _, match := range regexp.MustCompile(`"(ctx\.\w+)"`).FindAllSubmatch(text, -1) {
		s.add("config %s", match[1])
	}
}

func (s surface) addAction(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(harness.Root(t), "action.yml"))
	must(t, err)
	var action struct {
		Inputs, Outputs map[string]struct{ Required bool }
	}
	must(t, yaml.Unmarshal(text, &action))
	var required []string
	for name, input := range action.Inputs {
		if s.add("action input %s", name); input.Required {
			required = append(required, name)
		}
	}
	// One more required input would break every workflow.
	slices.Sort(required)
	s.add("action requires %v", required)
	for name := range action.Outputs {
		s.add("action output %s", name)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
