package github

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v3"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/review"
)

type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, Run, Uses string
			Env           map[string]string
		}
	}
}

func readManifest(t *testing.T) (m manifest) {
	data, err := os.ReadFile("../../../action.yml")
	if err == nil {
		err = yaml.Unmarshal(data, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// act sets INPUT_* in a composite action's steps, and GitHub does not.
func TestEveryInputIsPassedOnAndNoScriptHoldsAnExpression(t *testing.T) {
	m := readManifest(t)
	passed := map[string]string{}
	for _, step := range m.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script:\n%s", step.Run)
		}
		if step.ID == "run" {
			passed = step.Env
		}
	}
	for name := range m.Inputs {
		if got := passed["INPUT_"+strings.ToUpper(name)]; got != "${{ inputs."+name+" }}" {
			t.Errorf("the input %s is passed as %q", name, got)
		}
	}
	for name, output := range m.Outputs {
		if output.Value != "${{ steps.run.outputs."+name+" }}" {
			t.Errorf("the output %s is %q", name, output.Value)
		}
	}
}

// defaults gives each input's default in action.yml, or nothing, and notes which are asked for.
type defaults struct {
	manifest
	asked map[string]bool
}

func (d defaults) Spell(name string) string { return name }

func (d defaults) Get(name string) string {
	d.asked[name] = true
	return d.Inputs[name].Default
}

func TestProgramAndManifestAgreeOnInputsAndDefaults(t *testing.T) {
	m, asked := readManifest(t), map[string]bool{"token": true, "comment_author": true}
	declared, err := review.ReadSettings(defaults{m, asked})
	must(t, err)
	builtIn, err := review.ReadSettings(defaults{manifest{}, asked})
	must(t, err)
	if diff := cmp.Diff(declared, builtIn, cmp.Exporter(func(reflect.Type) bool { return true }), cmpopts.IgnoreFields(declared, "inputs")); diff != "" {
		t.Errorf("action.yml (-) and the program (+) differ:\n%s", diff)
	}
	if author := m.Inputs["comment_author"].Default; author != bot {
		t.Errorf("the default author is %q", author)
	}
	if got, want := slices.Sorted(maps.Keys(asked)), slices.Sorted(maps.Keys(m.Inputs)); !slices.Equal(got, want) {
		t.Errorf("the program reads %v, and action.yml declares %v", got, want)
	}
}

// A tag can be moved to other code, which would then run with the user's token.
func TestNestedActionsArePinnedByCommit(t *testing.T) {
	for _, step := range readManifest(t).Runs.Steps {
		if _, ref, _ := strings.Cut(step.Uses, "@"); step.Uses != "" && !git.IsID(ref) {
			t.Errorf("%s is not pinned", step.Uses)
		}
	}
}
