package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// commandsIn returns the names of the commands that a runner would act on.
func commandsIn(log string) []string {
	var names []string
	resume := ""
	for _, line := range strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		rest, modern := strings.CutPrefix(strings.TrimSpace(line), "::")
		name, message, _ := strings.Cut(rest, "::")
		switch {
		case resume != "":
			if modern && name == resume {
				resume = ""
			}
		case strings.Contains(line, "##["):
			names = append(names, "legacy")
		case modern && name == "stop-commands":
			resume = message
		case modern:
			names = append(names, name)
		}
	}
	return names
}

func TestUntrustedTextIsNoCommand(t *testing.T) {
	for _, text := range []string{"::error::x", "a\n  ::add-mask::b", "a\r::error::b", "a ##[error]b", "%0A::error::x", "::stop-commands::x"} {
		var log strings.Builder
		action := New(&log, environ.Getter(nil))
		action.Infof("%s", text)
		action.Warningf("%s", text)
		action.Errorf("%s", text)
		if got := commandsIn(log.String()); !slices.Equal(got, []string{"warning", "error"}) {
			t.Errorf("%q gave the commands %v:\n%s", text, got, &log)
		}
	}
}

func TestOutputKeepsItsLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	New(nil, environ.Getter([]string{"GITHUB_OUTPUT=" + path})).SetOutput("name", "EOF\nother=1")
	data, _ := os.ReadFile(path)
	lines := strings.Split(string(data), "\n")
	if len(lines) != 5 || lines[0] != "name<<"+lines[3] || len(lines[3]) < 20 || lines[1] != "EOF" || lines[2] != "other=1" {
		t.Errorf("the file holds %q", data)
	}
}

func TestUnwritableFileIsAWarning(t *testing.T) {
	var log strings.Builder
	New(&log, environ.Getter([]string{"GITHUB_STEP_SUMMARY=" + t.TempDir()})).AddStepSummary("text")
	if !strings.HasPrefix(log.String(), "::warning::cannot write to GITHUB_STEP_SUMMARY") {
		t.Errorf("the log holds %q", &log)
	}
}

func TestInputsAndContext(t *testing.T) {
	action := New(nil, environ.Getter([]string{"INPUT_MY_NAME= value\n", "GITHUB_API_URL=http://127.0.0.1"}))
	if got := action.GetInput("my name"); got != "value" {
		t.Errorf("input = %q", got)
	}
	if _, err := action.Context(); err == nil || !strings.Contains(err.Error(), "lacks GITHUB_SERVER_URL") {
		t.Errorf("error = %v", err)
	}
}
