// Package agents_test runs ctx on what the real agents logged while a scripted
// model drove them, so that the author of every line is known.
// testdata/README.md, at the top of the repository, describes the samples.
package agents_test

import (
	"database/sql"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/git-ctx/ctx/internal/agent/readertest"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

const recordedIn = "/home/dev/shop"

// A truth has ranges of lines, from 1 and with both ends.
type truth struct {
	Commit, Path  string
	Agent, Person [][2]int
	Calls         map[string][][2]int
}

func eachSample(t *testing.T, test func(*testing.T, *testrepo.Repo, []truth)) {
	bundles, err := filepath.Glob(readertest.Path("*/*.bundle"))
	must(t, err)
	for _, bundle := range bundles {
		name := filepath.Base(filepath.Dir(bundle)) + "/" + strings.TrimSuffix(filepath.Base(bundle), ".bundle")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, truths := restore(t, name)
			test(t, repo, truths)
		})
	}
}

func TestBackfillCreditsEveryLineToItsAuthor(t *testing.T) {
	eachSample(t, func(t *testing.T, repo *testrepo.Repo, truths []truth) {
		run(t, repo, "ctx init && ctx backfill")
		for _, want := range truths {
			check(t, repo, want)
		}
	})
}

func TestGeminisOwnHookRecordsACommitThatSkippedGits(t *testing.T) {
	repo, truths := restore(t, "gemini/home")
	run(t, repo, "git reset --quiet --soft HEAD^ && ctx init --agent-hooks && git config ctx.deadline 1m")
	run(t, repo, "git -c core.hooksPath= commit --quiet -m 'Add coupons' && ! git notes --ref ctx show")

	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	readJSON(t, filepath.Join(repo.Home, ".gemini", "settings.json"), &settings)
	if output := run(t, repo, `echo '{}' | (`+settings.Hooks["AfterTool"][0].Hooks[0].Command+`)`); output != "" {
		t.Errorf("the hook told the agent %q", output)
	}
	if note := repo.Git("notes", "--ref", "ctx", "show"); !strings.Contains(note, truths[len(truths)-1].Path) {
		t.Errorf("the note is %s", note)
	}
	run(t, repo, "ctx uninstall && test ! -e ~/.gemini/settings.json")
}

func check(t *testing.T, repo *testrepo.Repo, want truth) {
	var blame struct {
		Lines []struct {
			Text, Call string
			Origin     provenance.Origin
		}
	}
	must(t, json.Unmarshal([]byte(run(t, repo, "ctx blame --json "+want.Commit+" -- "+want.Path)), &blame))
	each := func(ranges [][2]int, wanted string, right func(origin provenance.Origin, call string) bool) {
		for _, span := range ranges {
			for _, line := range blame.Lines[span[0]-1 : span[1]] {
				if strings.TrimSpace(line.Text) != "" && !right(line.Origin, line.Call) {
					t.Errorf("%.7s %s: %+v, want %s", want.Commit, want.Path, line, wanted)
				}
			}
		}
	}
	written := func(origin provenance.Origin, _ string) bool {
		return origin == provenance.Agent || origin == provenance.Command
	}
	each(want.Agent, "the agent's", written)
	each(want.Person, "the person's", func(origin provenance.Origin, call string) bool { return !written(origin, call) })
	for id, ranges := range want.Calls {
		each(ranges, id, func(_ provenance.Origin, call string) bool { return call == id })
	}
}

// restore returns a sample's repository, with its logs moved to where it now is.
func restore(t *testing.T, name string) (*testrepo.Repo, []truth) {
	if runtime.GOOS == "windows" {
		t.Skip("the logs hold POSIX paths and commands")
	}
	var truths []truth
	readJSON(t, readertest.Path(name+".json"), &truths)
	repo := testrepo.New(t)
	repo.Git("bundle", "unbundle", readertest.Path(name+".bundle"))
	repo.Git("reset", "--hard", truths[len(truths)-1].Commit)

	logs := os.DirFS(readertest.Path(name))
	moved := strings.NewReplacer(recordedIn, repo.WorkTree, source.Dashed(recordedIn)[1:], source.Dashed(repo.WorkTree)[1:])
	must(t, fs.WalkDir(logs, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(logs, path)
		if target := filepath.Join(repo.Home, moved.Replace(path)); strings.HasSuffix(path, ".db") {
			testrepo.WriteFile(t, target, string(data))
			moveDatabase(t, target, repo.WorkTree)
		} else {
			testrepo.WriteFile(t, target, moved.Replace(string(data)))
		}
		return err
	}))
	return repo, truths
}

func moveDatabase(t *testing.T, path, dir string) {
	db, err := sql.Open("sqlite", path)
	must(t, err)
	columns := map[string]string{"session": "directory", "message": "data", "part": "data"}
	if _, err := db.ExecContext(t.Context(), "SELECT 1 FROM session_v2"); err == nil {
		columns = map[string]string{"session_v2": "directory", "session_message": "data"}
	}
	for table, column := range columns {
		_, err := db.ExecContext(t.Context(), "UPDATE "+table+" SET "+column+" = replace("+column+", ?, ?)", recordedIn, dir)
		must(t, err)
	}
	must(t, db.Close())
}

func run(t *testing.T, repo *testrepo.Repo, script string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir, command.Stderr = repo.WorkTree, &stderr
	command.Env = append(slices.Clone(repo.Env), "PATH="+harness.Path(t))
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return string(output)
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(data, into))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
