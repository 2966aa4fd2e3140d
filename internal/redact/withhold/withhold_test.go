package withhold_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func shop(t *testing.T) *testrepo.Repo {
	repo := testrepo.New(t)
	repo.Write(".gitignore", "private/\nnode_modules/\nbuild/\n.venv/\n*.log\n*.db\n")
	for _, name := range []string{"src/cart.py", "data/rates.csv", "kept.log"} {
		repo.Write(name, "text\n")
	}
	repo.Git("add", "-f", "kept.log")
	repo.CommitAll("Start")
	for _, name := range []string{
		"private/pay.txt", "private/calc.py", "Payroll", "my notes.md", "draft.csv", "tests/test_new.py", "node_modules/x/index.js", "build/app.jar", "out.log",
	} {
		repo.Write(name, "text\n")
	}
	return repo
}

func open(t *testing.T, repo *testrepo.Repo) *withhold.Paths {
	config, err := repo.Config(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return withhold.Open(repo.Repo, config)
}

// kept returns what stays of a command that failed.
func kept(t *testing.T, repo *testrepo.Repo, paths *withhold.Paths, command, output string) string {
	root := filepath.ToSlash(repo.WorkTree)
	step := provenance.Step{Call: &provenance.Call{Action: provenance.ActionCommand, Target: command, Dir: root, Outcome: provenance.Failed, Output: output}}
	paths.Judge(t.Context(), []*provenance.Call{step.Call}, slim.Options{Roots: []string{root}})[0].Apply(&step)
	return step.Call.Target + "\n" + step.Call.Output
}

func TestTextOfUnsharedFilesGoes(t *testing.T) {
	repo := shop(t)
	paths := open(t, repo)
	for _, command := range []string{
		"echo walrus >> private/pay.txt", "cd private && printf '%s\\n' \"$N walrus\" >gone.txt", "echo walrus | tee -a draft.csv",
		"echo walrus | sudo dd of=private/pay.txt", "printf walrus | sponge draft.csv", "echo walrus | sudo tee draft.csv",
		"sed -i 's/otter/walrus/' private/calc.py", "perl -pi -e 's/otter/walrus/' Payroll", `sqlite3 app.db "insert into t values ('walrus')"`,
		`python -c "open('draft.csv', 'a').write('walrus')"`, `Add-Content private\pay.txt walrus`, `jq '.a = "walrus"' data/rates.csv > private/a.json`,
		"cat private/pay.txt && ls reports", "head private/calc.py; false", `cat "my notes.md" x`, "cat *.csv x", "grep -r otter private; false",
		"python check.py draft.csv", "./check --input=private/pay.txt", "bash -c 'cat Payroll; exit 1'", "Get-Content private\\pay.txt",
		"python - <<E\nprint(open('private/pay.txt').read())\nE", "grep otter $(ls private/*)", "echo ${(U)x} walrus > private/calc.py",
		"@'\nprint(open('private/pay.txt').read())\n'@ | python -", `python check.py private\pay.txt`, `Set-Location private; gc .\calc.py`,
		`'walrus' | Out-File private\calc.py`, `[IO.File]::WriteAllText('private\calc.py','walrus')`, `pwsh -c "type private\calc.py"`,
		`$c = (gc private\calc.py) -replace '(?<=a)b', 'walrus'; Set-Content private\calc.py $c`, "cat private/calc.py; echo 'unclosed",
	} {
		if got := kept(t, repo, paths, command, "bad row walrus"); strings.Contains(got, "walrus") {
			t.Errorf("kept %q", got)
		}
	}
	for command, line := range map[string]string{"make": "private/pay.txt:3: walrus", "grep -rn rate . && make": "./private/calc.py:1:rate = walrus"} {
		if got := kept(t, repo, paths, command, line+"\nmake: Error 2"); got != command+"\nmake: Error 2" {
			t.Errorf("kept %q", got)
		}
	}
}

func TestErrorsOfBuildsAndTestsStay(t *testing.T) {
	repo := shop(t)
	paths := open(t, repo)
	const output = "FAIL cart\n  at load (node_modules/x/index.js:12:3)\ntests/test_new.py:4: AssertionError\nopen app.db: no such file or directory\nSee out.log"
	for _, command := range []string{
		"pytest tests/test_new.py -k 'a or b' 2>&1 | tail -20", "source .venv/bin/activate && .venv/bin/pytest", "node node_modules/x/index.js",
		"go test -run 'Cart' ./... > out.log 2>&1; tail out.log", "make 2>&1 | tee out.log", "cmake --build build", "cd build && make", "npm run build",
		"java -jar build/app.jar", "go test -coverprofile=out.log ./...", "rm -f out.log && make", "cat kept.log data/rates.csv x", "python check.py data/rates.csv",
		`git commit -m "Leave draft.csv out"`, "echo 'rate = 2' >> src/cart.py && pytest", "grep -rn rate src && make",
		`.\.venv\Scripts\pytest.exe 2>&1 | Tee-Object out.log; Get-Content out.log -Tail 9`, "@'\nload('draft.csv')\n'@ | Set-Content src\\cart.py; pytest",
	} {
		want := output
		if strings.HasPrefix(command, "grep") {
			want = "src/cart.py:1:rate = 2\nFAIL cart"
		}
		if got := kept(t, repo, paths, command, want); got != command+"\n"+want {
			t.Errorf("%s: kept only %q", command, got)
		}
	}
}

func TestAFilterThatHidesWordsMakesAFileSecret(t *testing.T) {
	repo := testrepo.New(t)
	filters := map[string]string{"rot": "tr a-z n-za-m", "values": "sed s/walrus/ENC/", "tidy": "tr -s ' '", "lfs": "echo pointer", "locked": ""}
	attributes := ""
	for name, clean := range filters {
		if attributes += fmt.Sprintf("*.%s filter=%s\n", name, name); clean != "" {
			repo.Git("config", "filter."+name+".clean", clean)
		}
		repo.Write("deals/a."+name, "buyer:  walrus\n")
	}
	repo.Write("deals/.gitattributes", attributes)
	repo.CommitAll("Deals")
	paths := open(t, repo)
	for name := range filters {
		if got, want := paths.Withholds(t.Context(), "deals/a."+name), name != "tidy" && name != "lfs"; got != want {
			t.Errorf("filter %s: withheld is %t", name, got)
		}
	}
	for command, output := range map[string]string{"git diff --exit-code": "+walrus", "make": "in deals/a.rot\nwalrus", "echo walrus > deals/new.rot": ""} {
		if got := kept(t, repo, paths, command, output); strings.Contains(got, "walrus") {
			t.Errorf("kept %q", got)
		}
	}
	if got := kept(t, repo, paths, "go test $PACKAGES", "FAIL cart"); !strings.Contains(got, "FAIL") {
		t.Errorf("kept only %q", got)
	}
}

func TestIgnoredFilesAreThoseThatGitIgnores(t *testing.T) {
	repo := testrepo.New(t)
	repo.Write(".gitignore", "# *.go\n*.pem\n!open.pem\nsecret/\n!secret/a\n/top\nlogs/**\n!logs/keep\n{a,b}\r\nCase\n")
	repo.Write("[id]/.gitignore", "*\n!*/\n!*.go\n")
	repo.Write(".git/info/exclude", "mine\n")
	testrepo.WriteFile(t, filepath.Join(repo.Getenv("HOME"), "ignore"), "*.swp\n")
	repo.Git("config", "core.excludesFile", "~/ignore")
	for _, ignoreCase := range []string{"false", "true"} {
		repo.Git("config", "core.ignoreCase", ignoreCase)
		paths := open(t, repo)
		for _, name := range strings.Fields("m.go k.pem x/open.pem secret/a x/secret/y/b top/a x/top logs/a logs/keep a {a,b} case K.PEM [id]/x/a.go [id]/x/a.txt x/mine a.swp") {
			_, err := repo.Run(t.Context(), "check-ignore", "--quiet", name)
			if got := paths.Withholds(t.Context(), name); got != (err == nil) {
				t.Errorf("%s, with core.ignoreCase %s: got %t, and git says the opposite", name, ignoreCase, got)
			}
		}
	}
}

func TestExclusionIgnoresCaseWhereGitDoes(t *testing.T) {
	repo := testrepo.New(t)
	repo.Git("config", "ctx.exclude", "Customers/**")
	for _, want := range []bool{false, true} {
		repo.Git("config", "core.ignoreCase", fmt.Sprint(want))
		if got := open(t, repo).Excluded("cUSTOMERS/list.csv"); got != want {
			t.Errorf("got %t, want %t", got, want)
		}
	}
}

func TestTheArchiveKeepsWorkThatMayYetBeCommitted(t *testing.T) {
	repo := shop(t)
	repo.Git("worktree", "add", "-q", "build/tree")
	paths := open(t, repo)
	paths.ForArchive = true
	for name, want := range map[string]bool{"private/pay.txt": true, "draft.csv": false, "build/tree/src/cart.py": false} {
		if got := paths.Withholds(t.Context(), name); got != want {
			t.Errorf("%s: withheld is %t", name, got)
		}
	}
}

func TestGitIsAskedAtMostOnce(t *testing.T) {
	repo, trace := shop(t), filepath.Join(t.TempDir(), "trace")
	paths, root := open(t, repo), filepath.ToSlash(repo.WorkTree)
	paths.Committed("src/cart.py")
	repo.Env = append(repo.Env, "GIT_TRACE="+trace)
	for want, commands := range [][]string{{"go test ./...", "cat src/cart.py", "grep -r x src"}, {"cat draft.csv", "cat private/gone.txt", "cat data/rates.csv"}} {
		var calls []*provenance.Call
		for _, command := range commands {
			calls = append(calls, &provenance.Call{Action: provenance.ActionCommand, Target: command, Dir: root, Output: "FAIL"})
		}
		paths.Judge(t.Context(), calls, slim.Options{Roots: []string{root}})
		if text, _ := os.ReadFile(trace); strings.Count(string(text), "built-in") != want {
			t.Errorf("%q: want %d processes, got\n%s", commands, want, text)
		}
	}
}

func TestASearchMayHaveFoundAnExcludedFile(t *testing.T) {
	repo := shop(t)
	search := []*provenance.Call{{Action: provenance.ActionSearch, Target: "gold", Output: "src/cart.py:1:gold\n…"}}
	if open(t, repo).Judge(t.Context(), search, slim.Options{})[0].Any() {
		t.Error("withheld, though nothing is excluded")
	}
	repo.Git("config", "ctx.exclude", "data/")
	if !open(t, repo).Judge(t.Context(), search, slim.Options{})[0].Output {
		t.Error("kept, though the part that was cut may be from an excluded file")
	}
}
