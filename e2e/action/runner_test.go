package action_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// actionCommand runs ctx-action on a fresh runner, and prints its log:
//
//	action EVENT [SUBJECT...] [input=value...]
//
// Each subject (see payload) gets a run, and all of them run at once. The token
// is the one that the generated workflow would give. The step summary is then in
// $WORK/summary.md, and each output is in $OUTPUT_name.
func actionCommand(ts *testscript.TestScript, negated bool, args []string) {
	inputs, subjects := []string{"INPUT_TOKEN=comment-token"}, []string{}
	if args[0] == "push" || args[0] == "workflow_dispatch" || args[0] == "schedule" {
		inputs[0] = "INPUT_TOKEN=carry-token"
	}
	for _, arg := range args[1:] {
		if name, value, isInput := strings.Cut(arg, "="); isInput {
			inputs = append(inputs, "INPUT_"+strings.ToUpper(name)+"="+value)
		} else {
			subjects = append(subjects, arg)
		}
	}
	if len(subjects) == 0 {
		subjects = []string{""}
	}
	var runs []*exec.Cmd
	for _, subject := range subjects {
		run := exec.Command(ts.Getenv("ACTION_PROGRAM"))
		run.Env, run.Dir = slices.Concat(runnerEnv(ts, args[0], subject), inputs), ts.Getenv("WORK")
		run.Stdout = &bytes.Buffer{}
		run.Stderr = run.Stdout
		runs = append(runs, run)
	}
	for _, run := range runs {
		ts.Check(run.Start())
	}
	var err error
	for _, run := range runs {
		err = errors.Join(err, run.Wait())
		_, _ = fmt.Fprint(ts.Stdout(), run.Stdout)
		if strings.Contains(fmt.Sprint(run.Stdout), "-token") {
			ts.Fatalf("the log shows a token")
		}
	}
	if negated != (err != nil) {
		ts.Fatalf("unexpected result: %v", err)
	}
	for _, output := range regexp.MustCompile(`(?m)^(\w+)<<\w+\n(.*)\n`).FindAllStringSubmatch(ts.ReadFile(workPath(ts, "outputs")), -1) {
		ts.Setenv("OUTPUT_"+output[1], output[2])
	}
}

func workPath(ts *testscript.TestScript, name string) string {
	return filepath.Join(ts.Getenv("WORK"), name)
}

func runnerEnv(ts *testscript.TestScript, event, subject string) []string {
	home, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	summary, outputs, server := workPath(ts, "summary.md"), workPath(ts, "outputs"), serverOf(ts)
	ts.Check(errors.Join(os.WriteFile(summary, nil, 0o644), os.WriteFile(outputs, nil, 0o644)))
	return append(environ.Isolated(home, ts.Getenv("PATH")),
		"GIT_TRACE_PACKET="+ts.Getenv("RUNNER_PACKETS"), "RUNNER_TEMP="+home, "GITHUB_STEP_SUMMARY="+summary, "GITHUB_OUTPUT="+outputs,
		"GITHUB_SERVER_URL="+server.URL, "GITHUB_API_URL="+server.APIURL, "GITHUB_REPOSITORY="+fakehub.Repository,
		"GITHUB_EVENT_NAME="+event, "GITHUB_EVENT_PATH="+writeEvent(ts, home, event, subject))
}

func writeEvent(ts *testscript.TestScript, dir, event, subject string) string {
	data, err := json.Marshal(payload(ts, event, subject))
	path := filepath.Join(dir, "event.json")
	ts.Check(errors.Join(err, os.WriteFile(path, data, 0o644)))
	return path
}

type object = map[string]any

// payload makes an event. The subject of a push is BEFORE..AFTER on the server,
// and that of another event is a pull request's number, perhaps with @OLDER-HEAD.
func payload(ts *testscript.TestScript, event, subject string) object {
	server := serverOf(ts)
	if subject == "" {
		return object{}
	}
	if before, after, isRange := strings.Cut(subject, ".."); isRange {
		resolve := exec.Command("git", "--git-dir", server.Dir(fakehub.Repository), "rev-parse", before, after)
		resolve.Env = environ.Isolated(ts.Getenv("HOME"), ts.Getenv("PATH"))
		ids, err := resolve.Output()
		ts.Check(err)
		ends := strings.Fields(string(ids))
		return object{"ref": "refs/heads/main", "before": ends[0], "after": ends[1], "repository": object{"default_branch": "main"}}
	}
	subject, older, _ := strings.Cut(subject, "@")
	pull := server.Pull(number(ts, subject))
	if older != "" {
		pull.Head = older
	}
	if event == "workflow_run" {
		return object{"workflow_run": object{
			"event": "pull_request", "head_sha": pull.Head, "head_branch": pull.HeadBranch,
			"head_repository": object{"full_name": pull.HeadRepository}, "pull_requests": []object{},
		}}
	}
	described, action := server.Payload(pull), "synchronize"
	if pull.MergedAs != "" {
		described["merged"], action = true, "closed"
	}
	return object{"action": action, "number": pull.Number, "pull_request": described}
}
