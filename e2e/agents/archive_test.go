package agents_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestTheArchiveStandsInForEveryAgentsLogs(t *testing.T) {
	eachSample(t, func(t *testing.T, repo *testrepo.Repo, truths []truth) {
		repo.Env = append(repo.Env, "CTX_ARCHIVE_DIR="+filepath.Join(t.TempDir(), "archive"))
		want := audited(t, repo)
		if again := run(t, repo, "ctx archive >/dev/null && ctx archive"); !strings.HasPrefix(again, "Archived 0 sessions") {
			t.Errorf("a second run says %s", again)
		}
		entries, err := os.ReadDir(repo.Home)
		must(t, err)
		for _, entry := range entries {
			if entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
				must(t, os.RemoveAll(filepath.Join(repo.Home, entry.Name())))
			}
		}
		if diff := cmp.Diff(want, audited(t, repo)); diff != "" || want.Sessions == 0 {
			t.Errorf("audit of %d sessions (-logs +archive):\n%s", want.Sessions, diff)
		}
		run(t, repo, "ctx backfill")
		for _, want := range truths {
			check(t, repo, want)
		}
	})
}

type totals struct {
	Sessions, Turns int
	ToolCalls       int `json:"tool_calls"`
	Tokens          map[string]int
	Errors          struct {
		ByCategory map[string]int `json:"by_category"`
	}
}

func audited(t *testing.T, repo *testrepo.Repo) (report totals) {
	must(t, json.Unmarshal([]byte(run(t, repo, "ctx audit --json")), &report))
	return report
}
