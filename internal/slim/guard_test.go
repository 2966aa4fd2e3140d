package slim_test

import (
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

func keptOf(step provenance.Step, exclude func(string) bool) string {
	session := sessionOf(say(provenance.Prompt, "Go"), edit(root+"/a.py", "x", "y"), step)
	return strings.Join(transcript(slimmed(session, slim.Options{Exclude: exclude})), "\n")
}

func TestSlimKeepsNoTextOfExcludedFiles(t *testing.T) {
	exclude := func(path string) bool {
		return strings.HasPrefix(path, "customers/") || strings.HasPrefix(path, "my docs/") || path == "Payroll" || path == "data/x.csv"
	}
	for _, text := range []string{
		"cd customers && cat a.txt", "cd data; cat x.csv", "cat Payroll", "cat <Payroll", "git show HEAD:Payroll", "grep -rh Roe data",
		"cat data/*", `cat "my docs/a.txt"`, `cat my\ docs/a.txt`, "cat $file", "find . | xargs cat", "git diff --exit-code",
		"python - <<E\nprint(open('Payroll').read())\nE",
	} {
		if kept := keptOf(failing(command(text), "Jane Roe"), exclude); strings.Contains(kept, "Jane") {
			t.Errorf("%s: kept\n%s", text, kept)
		}
	}
	if kept := keptOf(failing(command("make check"), "+++ b/customers/a.txt\n+Jane Roe"), exclude); strings.Contains(kept, "Jane") {
		t.Errorf("kept a diff:\n%s", kept)
	}
	if kept := keptOf(failing(command("go test ./... | grep FAIL; echo $?"), "FAIL cart"), exclude); !strings.Contains(kept, "FAIL cart") {
		t.Errorf("lost an ordinary error:\n%s", kept)
	}
}

func TestSlimKeepsNoTextOfFilesOutside(t *testing.T) {
	for _, text := range []string{
		"cat ~/diary.txt", `cat "${HOME}"/diary.txt`, "cd; cat diary.txt", "cd ~ && cat diary.txt", "grep -r Roe ~", "echo Jane >>~/diary.txt",
		"wc </home/dev/diary.txt", "dd if=/etc/shop.conf", `perl -e 'open F, "/home/dev/diary.txt"'`, "head /tmp/export.csv", "tail /var/log/mail.log",
		`Get-Content $env:USERPROFILE\diary.txt`, `python check.py "$env:APPDATA\diary.txt"`, `'Jane' | Add-Content ~\diary.txt`, `cmd /c type %USERPROFILE%\diary.txt`,
		`[IO.File]::ReadAllText('D:\diary.txt')`, `python check.py D:\diary.txt`,
	} {
		if kept := keptOf(failing(command(text), "Jane Roe"), nil); strings.Contains(kept, "Jane") {
			t.Errorf("%s: kept\n%s", text, kept)
		}
	}
	for _, text := range []string{
		"go test >/tmp/out 2>/dev/null; tail /tmp/out", "PATH=$HOME/go/bin:$PATH make", "~/.venv/bin/pytest", "make | sed /warning/d", "python /tmp/try.py",
	} {
		if kept := keptOf(failing(command(text), "FAIL cart"), nil); !strings.Contains(kept, "FAIL cart") {
			t.Errorf("%s: lost the error:\n%s", text, kept)
		}
	}
}

func TestSlimKeepsNoTextOfFilesThatNothingNames(t *testing.T) {
	for text, kept := range map[string]bool{
		"grep -rh Roe .; false": false, "find . -name '*.csv' | xargs cat": false, `for f in data/*; do cat "$f"; done`: false,
		"Get-ChildItem -Recurse | ForEach-Object { Get-Content $_ }": false, "cat ${(U)x}": false, `ls | while read f; do head "$f"; done`: false, "pytest | Select-String FAIL": true,
		"grep -rn Roe src && make": true, "make | tail -n $N": true, "go test >$LOG; tail $LOG": true, "pytest $ARGS": true,
	} {
		if got := keptOf(failing(command(text), "Jane"), nil); strings.Contains(got, "Jane") != kept {
			t.Errorf("%s: kept\n%s", text, got)
		}
	}
}
