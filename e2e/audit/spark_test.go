//go:build integration

package audit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// TestSparkAndDuckDBAgreeWithCtx needs a python on PATH that has pyspark and duckdb, and Java.
func TestSparkAndDuckDBAgreeWithCtx(t *testing.T) {
	var machines [3]string
	for i := range machines {
		machines[i], _ = testrepo.NewHome(t)
	}
	union, _ := testrepo.NewHome(t)
	spreadSessions(t, machines, union)
	commitWork(t, machines[0], machines[1], union)
	exports, tables, report := filepath.Join(union, "exports"), filepath.Join(union, "tables"), filepath.Join(union, "report.json")
	for _, home := range append(machines[:], machines[0]) {
		output(t, command(t, home, "ctx", "export", "parquet", exports))
	}
	want := output(t, command(t, union, "ctx", "audit", "--all", "--json"))
	var figures audit.Figures
	must(t, json.Unmarshal(want, &figures))
	if min(figures.Committed.Lines, figures.Retries.Loops, figures.Edits.ReportedDone, figures.Edits.Outside,
		figures.Headless.PermissionFailures, figures.SlowCalls, int64(len(figures.Mismatches))) == 0 {
		t.Fatalf("the sessions leave a figure untested: %s", want)
	}

	if out := python(t, union, "cluster.py", exports, "--output", tables, "--report", report); !strings.Contains(out, "2 executors ran tasks") {
		t.Errorf("Spark did not use two executors: %s", out)
	}
	got, err := os.ReadFile(report)
	must(t, err)
	if diff := cmp.Diff(onlyFigures(t, want), onlyFigures(t, got)); diff != "" {
		t.Errorf("-ctx +Spark:\n%s", diff)
	}
	counts := fmt.Sprintf("%d %d\n%d\n%d\n", figures.Turns, figures.Tokens.Output, figures.Sessions, figures.ToolCalls)
	if got := python(t, union, "duck.py", exports, tables); got != counts {
		t.Errorf("DuckDB counts\n%swant\n%s", got, counts)
	}
}

// spreadSessions leaves sessions of one machine, copies on a second, copies that
// stop in the middle of a response, and forks that went on elsewhere.
func spreadSessions(t *testing.T, machines [3]string, union string) {
	for i := range 120 {
		log := audittest.New(fmt.Sprintf("session-%03d", i), fmt.Sprint("/srv/project", i%4))
		log.Now, log.Headless = log.Now.Add(time.Duration(i)*53*time.Minute), i%5 == 0
		if i%7 == 0 {
			log.Requested, log.Model = "claude-opus-4-6", "claude-haiku-4-5"
		}
		if i%31 == 1 {
			log.Model = "unlisted"
		}
		log.Work(uint64(i), 5+i%20)
		here, there := machines[i%3], machines[(i+1)%3]
		switch i % 4 {
		case 1:
			log.Save(t, there)
		case 2:
			early, lines := *log, strings.SplitAfter(string(log.Content), "\n")
			early.Content = []byte(strings.Join(lines[:2+i%7], ""))
			early.Save(t, there)
		case 3:
			fork := log.Fork(fmt.Sprintf("session-%03d-fork", 200*(i%8/4)+i-1)).Work(uint64(1000+i), 8)
			fork.Save(t, there)
			fork.Save(t, union)
		}
		log.Save(t, here)
		log.Save(t, union)
	}
}

// commitWork records a commit, whose session's log all the homes have.
func commitWork(t *testing.T, homes ...string) {
	repo := testrepo.New(t)
	repo.CommitAll("Start")
	session := agentsim.New(repo.Home, repo.WorkTree, "author")
	session.Prompt("Add the cart")
	session.Write("cart.py", "def total(prices):\n    return sum(prices)\n")
	must(t, session.Err())
	repo.CommitAll("Add the cart")
	output(t, command(t, repo.Home, "ctx", "-C", repo.WorkTree, "backfill"))
	for _, home := range homes {
		must(t, os.CopyFS(filepath.Join(home, ".claude"), os.DirFS(filepath.Join(repo.Home, ".claude"))))
	}
}

func python(t *testing.T, home, script string, args ...string) string {
	t.Helper()
	root := harness.Root(t)
	cmd := command(t, home, "python", append([]string{"-B", filepath.Join(root, "e2e", "audit", "testdata", script)}, args...)...)
	cmd.Env = append(cmd.Env, "PYTHONPATH="+filepath.Join(root, "contrib", "spark"), "JAVA_HOME="+os.Getenv("JAVA_HOME"), "SPARK_WORKER_DIR="+t.TempDir())
	return string(output(t, cmd))
}

func onlyFigures(t *testing.T, report []byte) (figures map[string]any) {
	must(t, json.Unmarshal(report, &figures))
	delete(figures["cost"].(map[string]any), "list_prices")
	delete(figures, "findings")
	delete(figures, "skipped")
	return figures
}
