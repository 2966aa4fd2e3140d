package action_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/git-ctx/ctx/internal/review/forgetest"
	"github.com/git-ctx/ctx/internal/review/gitlab/fakelab"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

type labKey struct{}

var labTokens = map[string]fakelab.Grant{
	"person-token":  {User: 1, Role: fakelab.Developer, Scope: "api"},
	"comment-token": {User: 2, Role: fakelab.Reporter, Scope: "api"},
	"read-token":    {User: 3, Role: fakelab.Reporter, Scope: "read_api"},
	"guest-token":   {User: 4, Role: fakelab.Guest, Scope: "api"},
	"push-token":    {User: 5, Role: fakelab.Developer, Scope: "write_repository"},
}

// TestGitLab gives each script a GitLab, which a person reaches at $GITLAB.
func TestGitLab(t *testing.T) {
	p := harness.Params(t, "testdata/gitlab", map[string]harness.Command{"gitlab": gitlabCommand, "pipeline": pipelineCommand})
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		server, err := fakelab.New(filepath.Join(env.WorkDir, "gitlab"), labTokens)
		if err != nil {
			return err
		}
		env.Defer(server.Close)
		env.Values[labKey{}] = server
		env.Setenv("ACTION_PROGRAM", filepath.Join(harness.Binaries(t), "ctx-action"))
		env.Setenv("SERVER", server.URL)
		env.Setenv("GITLAB", strings.Replace(server.URL, "//", "//dev:person-token@", 1))
		return setup(env)
	}
	testscript.Run(t, p)
}

func labOf(ts *testscript.TestScript) *fakelab.Server {
	server, _ := ts.Value(labKey{}).(*fakelab.Server)
	return server
}

// gitlabCommand does what people do on GitLab:
//
//	gitlab create PROJECT        with a first commit; eve/shop is a fork of acme/web/shop
//	gitlab clone PROJECT DIR     clone, go there, run ctx init --share, and fetch
//	gitlab open PROJECT BRANCH   open the next merge request, into main of acme/web/shop
//	gitlab sync N                see the branch's new head
//	gitlab rebase N
//	gitlab merge N [OPTION...]
//	gitlab let-jobs-push
//	gitlab comments              print each, after a line "comment ID on N by USER"; fail if a quick action ran
func gitlabCommand(ts *testscript.TestScript, _ bool, args []string) {
	server := labOf(ts)
	var err error
	switch args[0] {
	case "create":
		source := server.Dir(fakelab.Project)
		if args[1] != fakelab.Fork {
			source = workPath(ts, "seed-"+filepath.Base(args[1]))
			harness.Commands()["repo"](ts, false, []string{source})
		}
		err = ts.Exec("git", "clone", "--quiet", "--bare", source, server.Dir(args[1]))
	case "clone":
		cloneAndShare(ts, ts.Getenv("GITLAB")+"/"+args[1], args[2])
	case "open":
		err = server.Sync(fakelab.Request{SourceProject: args[1], Source: args[2]})
	case "sync":
		err = server.Sync(server.Request(number(ts, args[1])))
	case "rebase":
		err = server.Rebase(number(ts, args[1]))
	case "merge":
		err = server.Merge(number(ts, args[1]), args[2:]...)
	case "let-jobs-push":
		server.LetJobsPush()
	case "comments":
		notes, quickActions := server.Notes()
		out := ts.Stdout()
		for _, note := range notes {
			_, _ = fmt.Fprintf(out, "comment %d on %d by %d\n%s\n", note.ID, note.Request, note.Author, note.Body)
		}
		if len(quickActions) > 0 {
			err = fmt.Errorf("quick actions ran: %q", quickActions)
		}
	default:
		ts.Fatalf("unknown command %q", args[0])
	}
	ts.Check(err)
}

// pipelineCommand runs ctx-action on a fresh runner, whose artifacts are then in $WORK/job:
//
//	pipeline merge_request_event N | push BEFORE | schedule  [VARIABLE=value...]
//
// If $JOB_FILE is set, it runs the script in that file instead.
func pipelineCommand(ts *testscript.TestScript, negated bool, args []string) {
	server, dir := labOf(ts), workPath(ts, "job")
	ts.Check(errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755)))
	run := exec.Command(ts.Getenv("ACTION_PROGRAM"))
	if file := ts.Getenv("JOB_FILE"); file != "" {
		run = jobScript(ts, file)
	}
	run.Env = append(append(run.Env, environ.Isolated(dir, ts.Getenv("PATH"))...), "TMPDIR="+dir, "GITLAB_CI=true", "CI_PIPELINE_SOURCE="+args[0],
		"CI_SERVER_URL="+server.URL, "CI_API_V4_URL="+server.URL+"/api/v4", "CI_JOB_TOKEN="+fakelab.JobToken, "CI_PROJECT_DIR="+dir)
	run.Env = append(run.Env, eventVariables(ts, args)...)
	for _, arg := range args {
		if strings.Contains(arg, "=") {
			run.Env = append(run.Env, arg)
		}
	}
	run.Dir = dir
	log, err := run.CombinedOutput()
	_, _ = ts.Stdout().Write(log)
	if strings.Contains(string(log), "-token") {
		ts.Fatalf("the log shows a token")
	}
	if negated != (err != nil) {
		ts.Fatalf("unexpected result: %v", err)
	}
}

func eventVariables(ts *testscript.TestScript, args []string) []string {
	server, id := labOf(ts), fmt.Sprint(fakelab.ProjectID)
	if args[0] == "merge_request_event" {
		r, prefix := server.Request(number(ts, args[1])), "CI_MERGE_REQUEST_"
		source := fmt.Sprint(r.SourceID())
		return []string{
			"CI_PROJECT_ID=" + source, "CI_PROJECT_PATH=" + r.SourceProject, "CI_COMMIT_SHA=" + r.Head,
			prefix + "IID=" + args[1], prefix + "EVENT_TYPE=detached", prefix + "PROJECT_ID=" + id, prefix + "PROJECT_PATH=" + fakelab.Project,
			prefix + "TARGET_BRANCH_NAME=main", prefix + "DIFF_BASE_SHA=" + r.Base, prefix + "SOURCE_BRANCH_NAME=" + r.Source,
			prefix + "SOURCE_PROJECT_ID=" + source, prefix + "SOURCE_PROJECT_URL=" + server.URL + "/" + r.SourceProject,
		}
	}
	g, before := forgetest.GitIn(ts.Getenv("HOME"), server.Dir(fakelab.Project)), ""
	if args[0] == "push" {
		before = g.Run("rev-parse", args[1])
	}
	tip := g.Run("rev-parse", "main")
	ts.Check(g.Err)
	return []string{
		"CI_PROJECT_ID=" + id, "CI_PROJECT_PATH=" + fakelab.Project, "CI_COMMIT_BRANCH=main",
		"CI_COMMIT_SHA=" + tip, "CI_COMMIT_BEFORE_SHA=" + cmp.Or(before, strings.Repeat("0", 40)),
	}
}

// jobScript runs the lines that every job in a file shares, in one shell, as a runner does.
func jobScript(ts *testscript.TestScript, file string) *exec.Cmd {
	var jobs map[string]struct {
		Variables map[string]string
		Script    []string
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(file)), &jobs))
	run := exec.Command("sh", "-ec", strings.Join(jobs[".ctx"].Script, "\n"))
	for name, value := range jobs[".ctx"].Variables {
		run.Env = append(run.Env, name+"="+value)
	}
	return run
}
