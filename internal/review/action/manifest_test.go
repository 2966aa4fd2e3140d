package action

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/git-ctx/ctx/internal/review/action/runner"
)

type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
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

func TestProgramAndManifestAgreeOnInputsAndDefaults(t *testing.T) {
	m, asked := readManifest(t), map[string]bool{}
	read := func(withDefaults bool) inputs {
		in, err := readInputs(runner.New(nil, func(variable string) string {
			name := strings.ToLower(strings.TrimPrefix(variable, "INPUT_"))
			if asked[name] = true; withDefaults || name == "token" {
				return m.Inputs[name].Default
			}
			return ""
		}))
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	if declared, builtIn := read(true), read(false); !reflect.DeepEqual(declared, builtIn) {
		t.Errorf("action.yml gives %+v, and the program %+v", declared, builtIn)
	}
	if got, want := slices.Sorted(maps.Keys(asked)), slices.Sorted(maps.Keys(m.Inputs)); !slices.Equal(got, want) {
		t.Errorf("the program reads %v, and action.yml declares %v", got, want)
	}
}
