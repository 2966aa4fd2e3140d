package agents_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/agent/source"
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

// These agents keep many calls in one record, which must not be kept or left out whole.
func TestTheArchiveLeavesOutOnlyAnExcludedFilesText(t *testing.T) {
	for _, name := range []string{"cline/home", "opencode/v2", "opencode/kilo"} {
		repo, _ := restore(t, name)
		dir := filepath.Join(t.TempDir(), "archive")
		repo.Env = append(repo.Env, "CTX_ARCHIVE_DIR="+dir)
		run(t, repo, "git config ctx.exclude discount.py && ctx archive")
		var kept strings.Builder
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, source.Compressed) {
				text, _ := source.ReadFile(path, source.MaxRecord)
				kept.Write(text)
			}
			return err
		}))
		for text, want := range map[string]bool{"amount + cut": false, "amount - percent": false, "s/USD/EUR/": true} {
			if strings.Contains(kept.String(), text) != want {
				t.Errorf("%s: whether the archive has %q is not %t", name, text, want)
			}
		}
	}
}
