package capture_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestDiagnoseNamesTheCauseOfEachMiss(t *testing.T) {
	repo := testrepo.New(t)
	repo.Git("config", "ctx.deadline", "1m")
	want := map[string]outcome.Cause{repo.CommitAll("before"): outcome.BeforeInit}
	hook := func(cause outcome.Cause, env ...string) {
		t.Helper()
		inHook := &git.Repo{Location: repo.Location}
		inHook.Env = slices.Concat(repo.Env, env)
		result, err := capture.New(inHook).Commit(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		want[repo.Git("rev-parse", "HEAD")] = cause
		if loud := cause == outcome.Deadline; loud != result.Retry() {
			t.Errorf("%s: the hook reports %+v", cause, result)
		}
	}
	commit := func(file, content string, cause outcome.Cause, env ...string) {
		t.Helper()
		repo.Write(file, content)
		repo.CommitAll(string(cause))
		hook(cause, env...)
	}
	commit("a", "1\n", outcome.NoLogs)
	commit("a", "2\n", outcome.Disabled, "CTX_DISABLE=1")
	session := agentsim.New(repo.Home, repo.WorkTree, "s1")
	session.Prompt("Hello")
	commit("a", "3\n", outcome.NoSession)
	commit("a", "3\n", outcome.NoChange)
	commit("image", "\x00", outcome.NoText)
	commit("a", "4\n", outcome.MissingLog, agentsim.New(repo.Home, repo.WorkTree, "gone").Env()...)
	repo.Git("revert", "--no-edit", "HEAD")
	hook(outcome.Replayed)
	testrepo.WriteFile(t, session.Log, "{\"hello\":1}\n")
	commit("a", "5\n", outcome.BadLog)
	repo.Git("config", "ctx.deadline", "0s")
	commit("a", "6\n", outcome.Deadline)

	commits, err := repo.Commits(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	diagnosis := capture.New(repo.Repo).Diagnose(t.Context(), commits)
	for _, commit := range commits {
		if miss := diagnosis.Misses[commit.ID]; miss.Cause != want[commit.ID] || miss.Reason == "" {
			t.Errorf("%s: got %+v, want %s", commit.Subject(), miss, want[commit.ID])
		}
	}
	if unknown := strings.Join(diagnosis.Unknown, "\n"); !strings.Contains(unknown, "Claude Code log "+session.Log+" has an unknown layout") {
		t.Errorf("unknown %q", unknown)
	}
	if diagnosis.Queued == 0 || diagnosis.Logs[agentsim.Agent] != 1 {
		t.Errorf("%d queued, logs %v", diagnosis.Queued, diagnosis.Logs)
	}
}
