package shell

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// files are texts by their names. In a change, gone stands for a file that was removed.
type files map[string]string

const gone = "(gone)"

var startingFiles = files{"a.py": "rate = 1\nRate = rate\n", "src/b.py": "x = old(1)\n", "src/c.txt": "old\n"}

// scripts says what each changes. An integration test holds the real PowerShell to the same.
var scripts = map[string]files{
	"@'\ndef f():\n    return '$x' `n\n'@ | Set-Content -Path new.py -Encoding utf8":                  {"new.py": "def f():\n    return '$x' `n\n"},
	"$n = 'tax'\r\n$t = @\"\r\n\"$N\" `$n`t${n}es $($n)\r\n\"@\r\nSet-Content src\\new $t":            {"src/new": "\"tax\" $n\ttaxes tax\n"},
	"set-content -Val 'it''s', \"a \"\"b\"\"\" -LiteralPath:n # why\n<# no\nrm a.py #>":               {"n": "it's\na \"b\"\n"},
	"Add-Content a.py `\n  -Value '- item'; 'end' | Out-File -Append a.py":                            {"a.py": "rate = 1\nRate = rate\n- item\nend\n"},
	"echo one two > n; 'three' >> n 2>$null; 'x' > $null":                                             {"n": "one\ntwo\nthree\n"},
	"'a', 'b' | Set-Content n -NoNewline; 'c' | Tee-Object m | Out-Null":                              {"n": "ab", "m": "c\n"},
	"$l = @(\n'a'\n'b', 'c'\n); $l += 'd'; $s = $l -join '-'; $s += '!'; Set-Content n $s":            {"n": "a-b-c-d!\n"},
	"New-Item -ItemType Directory -Force lib | Out-Null; ni lib/n -Value 'x'; Clear-Content a.py":     {"lib/n": "x", "a.py": ""},
	`Copy-Item a.py -Destination src\d.py; Move-Item src\c.txt .; Rename-Item src\b.py e.py`:          {"src/d.py": "rate = 1\nRate = rate\n", "c.txt": "old\n", "src/c.txt": gone, "src/e.py": "x = old(1)\n", "src/b.py": gone},
	`Remove-Item -Force a.py, "src\*.txt" -ErrorAction SilentlyContinue; del src\b.py -WhatIf`:        {"a.py": gone, "src/c.txt": gone},
	`Push-Location src; 'x' > n; [IO.File]::WriteAllText('m', "y"); Pop-Location; 'z' > o`:            {"src/n": "x\n", "m": "y", "o": "z\n"},
	`$p = Join-Path (Get-Location) 'n'; [System.IO.File]::WriteAllLines($p, [string[]]@('a', 'b'))`:   {"n": "a\nb\n"},
	"[IO.File]::AppendAllText(\"$PWD/a.py\", \"x`n\", (New-Object Text.UTF8Encoding $false))":         {"a.py": "rate = 1\nRate = rate\nx\n"},
	`(Get-Content a.py) -replace '^rate', 'tax' -creplace 'RATE' | Set-Content a.py`:                  {"a.py": "tax = 1\ntax = rate\n"},
	`(gc src\b.py -Raw) -replace 'old\((\d)\)', 'new($1a, $x, $&)' | Set-Content src\b.py -NoNewline`: {"src/b.py": "x = new(1a, $x, old(1))\n"},
	`(Get-Content a.py) | ForEach-Object { $_.Replace('rate', 'tax') } | Out-File n`:                  {"n": "tax = 1\nRate = tax\n"},
	"$c = [IO.File]::ReadAllText('a.py')\nif (-not $c.Contains('1')) { throw 'no' }\n$c = $c.Replace(\"1`nR\", \"2`nr\")\n" +
		"[IO.File]::WriteAllText('a.py', $c, [Text.UTF8Encoding]::new($false))": {"a.py": "rate = 2\nrate = rate\n"},
	`$c = Get-Content a.py; @('# top') + $c | Set-Content a.py`:                                                                 {"a.py": "# top\nrate = 1\nRate = rate\n"},
	`Get-ChildItem src -Recurse -Filter *.py | % { (Get-Content $_.FullName) -replace 'old', 'new' | Set-Content $_.FullName }`: {"src/b.py": "x = new(1)\n"},
	`foreach ($f in 'm', 'n') { "in $f" | Set-Content "$f.txt" }`:                                                               {"m.txt": "in m\n", "n.txt": "in n\n"},
	`$h = @{ a = 1; 'b' = 2 }; function f($x) { rm a.py }; try { 'x' > n } catch [Exception] { rm a.py } finally { 'y' > m }`:   {"n": "x\n", "m": "y\n"},
	`pwsh -NoProfile -Command "Set-Content n 'x'" && sh -c 'echo y > m'`:                                                        {"n": "x\n", "m": "y\n"},
	"'x' > n; 'unclosed": {},
}

// changesBy plays a script's effects on the starting files.
func changesBy(script string) files {
	now := maps.Clone(startingFiles)
	for _, e := range (Command{Text: script, Dialect: PowerShell, Dir: dir}).Summarize().Effects {
		names, from := []string{strings.TrimPrefix(e.Path, dir+"/")}, strings.TrimPrefix(e.From, dir+"/")
		if pattern := names[0] + "/" + e.Glob; e.Glob != "" {
			names = slices.DeleteFunc(slices.Collect(maps.Keys(now)), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
		}
		for _, name := range names {
			switch e.Op {
			case Write:
				now[name] = e.Text
			case Append:
				now[name] += e.Text
			case Copy:
				now[name] = now[from]
			case Move:
				now[name] = now[from]
				delete(now, from)
			case Remove:
				delete(now, name)
			case Filter:
				now[name] = strings.Join(e.Filter(lines.Split(now[name])), "\n") + "\n"
			default:
				now[name] = "an effect that no script has"
			}
		}
	}
	return changed(now)
}

func changed(now files) files {
	changes := files{}
	for name := range startingFiles {
		changes[name] = gone
	}
	maps.Copy(changes, now)
	maps.DeleteFunc(changes, func(name, text string) bool { was, ok := startingFiles[name]; return ok && was == text })
	return changes
}

func TestPowerShellEffects(t *testing.T) {
	for script, want := range scripts {
		if diff := cmp.Diff(want, changesBy(script)); diff != "" {
			t.Errorf("%s:\n%s", script, diff)
		}
	}
}

func TestTheTextTellsAnUnstatedDialect(t *testing.T) {
	for command, want := range map[string]Dialect{
		"@'\nx\n'@ | python -": PowerShell, `.\gradlew.bat test`: PowerShell, `$env:CI = 1; npm test`: PowerShell, "make 2>$null": PowerShell,
		`& "C:\x\pytest.exe"`: PowerShell, "cd a; get-content b": PowerShell, "Set-Content a b; 'cut short": PowerShell,
		"cat > a.ps1 <<E\nSet-Content a b\nE": POSIX, `git commit -m "Use Set-Content"`: POSIX, `pwsh -c "\$env:A = 1"`: POSIX, `docker pull "$env:latest"`: POSIX, "a & b": POSIX,
		"add-apt-repository x": POSIX, "echo 'it'\\''s\nGet-Content b'": POSIX, "[ $a = b ] && c": POSIX, "(cd a; x=1; $x)": POSIX,
	} {
		if got := (Command{Text: command}).parse().dialect; got != want {
			t.Errorf("%s: read as %s", command, got)
		}
	}
}

func TestPowerShellPrograms(t *testing.T) {
	for command, want := range map[string]string{
		`$env:CI = '1'; & "C:\Program Files\Py\PYTEST.exe" -k a,b *> $null`: "CI=1 [] [pytest,-k,a,b] >/dev/null + ?",
		`.\gradlew.bat test 2>&1 | select -Last 5`:                          "[gradlew,test] |Select-Object [Select-Object,-Last,5] + ?",
		`cmd /c "cd web && npm.cmd test"`:                                   "[Set-Location,web] + [npm,test] + ?",
		`py -m pytest; if ($LASTEXITCODE -ne 0) { exit 1 }`:                 "[python,-m,pytest] [Write-Output,$lastexitcode] $ |-ne [-ne,0] $ null=$ [] [exit,1]",
	} {
		if got := outlined(Command{Text: command, Dialect: PowerShell}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestWithoutBodies(t *testing.T) {
	for command, want := range map[string]string{
		"cat <<A >a; cat <<-'B'\n$x `y`\nA\n\tb\n\tB\nls":     "cat <<A >a; cat <<-'B'\n…\nA\n…\n\tB\nls",
		"git commit -m \"$(cat <<'E'\na\n\nb\nE\n)\" && ls":   "git commit -m \"$(cat <<'E'\n…\nE\n)\" && ls",
		"ssh host 'cat > a <<E\nb\nE\nls'; ls":                "ssh host 'cat > a <<E\n…\nE\nls'; ls",
		"echo $((1 << 2))\nls <<< a\nls":                      "echo $((1 << 2))\nls <<< a\nls",
		"cat <<E\na\nE\nls\ncat <<F | (\nb\nF":                "cat <<E\n…\nE\nls\ncat <<F | (\n…",
		"$a = @'\nb\n'@; @\"\nc $a\n\"@ | sc a":               "$a = @'\n…\n'@; @\"\n…\n\"@ | sc a",
		"pwsh -c \"@'\nb\n'@ > a\"":                           "pwsh -c \"@'\n…\n'@ > a\"",
		"@'\nnever closed\n '@ | Set-Content a":               "@'\n…",
		"cat <<E\n" + strings.Repeat("a\n", maxCommand) + "E": "cat <<E\n…",
	} {
		got := Command{Text: command}.WithoutBodies("…")
		if again := (Command{Text: got}).WithoutBodies("…"); got != want || again != want {
			t.Errorf("%.80q:\n got %.80q\nthen %.80q\nwant %q", command, got, again, want)
		}
	}
}

func readEveryWay(text string) {
	for _, dialect := range []Dialect{"", PowerShell} {
		c := Command{Text: text, Dialect: dialect, Dir: dir}
		for _, effect := range c.Summarize().Effects {
			if effect.Filter != nil {
				effect.Filter([]string{"a", ""})
			}
		}
		c.Programs()
		c.WithoutBodies("…")
	}
}

func TestHostilePowerShellIsBounded(t *testing.T) {
	for _, unit := range []string{"(", `"$(`, "@{a=", "-not ", "[a]", "$a[", "$a=", "if(1){}else", "a|", "$a.b", "1+", "& {", "@\"\n$("} {
		text := strings.Repeat(unit, 100_000/len(unit))
		if readEveryWay(text); len(Command{Text: text + "; rm a", Dialect: PowerShell, Dir: dir}.Summarize().Effects) > 0 {
			t.Errorf("%s was followed to any depth", unit)
		}
	}
	for _, doubling := range []string{"$a += $a;", "$a = $a, $a;", `$a = "$a$a";`, "$a = $a -replace '.', '$&$&';", "$a = $a, $a -join $a;"} {
		for _, start := range []string{"$a = 'x';", "$a = gc a -Raw;", "$a = gc a;"} {
			for _, e := range (Command{Text: start + strings.Repeat(doubling, 60) + "$a | sc a", Dialect: PowerShell, Dir: dir}).Summarize().Effects {
				if len(e.Text) > 2*maxCommand || e.Filter != nil && len(e.Filter([]string{"a"})[0]) > 2*maxCommand {
					t.Errorf("%s grew past the limit", doubling)
				}
			}
		}
	}
}

func FuzzCommand(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Add("cat <<A | bash -c \"cat <<B\nb\nB\"\na $(c <<D\nd\nD\n)\nA")
	f.Fuzz(func(_ *testing.T, text string) { readEveryWay(text) })
}
