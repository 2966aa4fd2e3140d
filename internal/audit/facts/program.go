package facts

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/shell"
)

// Lists of words, each between spaces.
const (
	// preparers set the scene for the command that matters.
	preparers = " cd pushd export source set echo printf mkdir true : . Set-Location Push-Location Write-Output Write-Host "
	// quick programs have no slow case to speak of. They are never what a longer command is for.
	quick = " cat head tail ls pwd wc which sed awk cut sort uniq tee jq touch chmod ln cp mv rm git-add git-status git-diff git-log git-show " +
		"git-branch git-checkout git-switch git-stash git-rev-parse " +
		"Get-Content Set-Content Add-Content Out-File Get-ChildItem Select-Object Join-Path Test-Path New-Item Copy-Item Move-Item Remove-Item "
	// lookers change no file.
	lookers = " cd echo cat head tail ls pwd wc which type command sed cut sort uniq jq grep rg find tree diff stat file " +
		"git-status git-diff git-log git-show git-grep git-ls-files Get-Content Get-ChildItem Select-String Select-Object Test-Path "
	// suites are programs whose first argument is a subcommand, and never data.
	suites = " git gh go npm npx pnpm yarn bun deno cargo docker podman kubectl helm terraform make just mise uv pip poetry " +
		"bundle dotnet mvn gradle gradlew brew apt apt-get swift "
	// scriptRunners take the name of a script or a program after "run".
	scriptRunners = " npm pnpm yarn bun mise uv poetry "
)

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// isQuick reports whether a name that [Program] gave is of a command that ends at once.
func isQuick(name string) bool {
	return listed(preparers, name) || listed(quick, strings.ReplaceAll(name, " ", "-"))
}

// OnlyLooks reports whether a command can do no more than show things.
func OnlyLooks(command string) bool {
	c := shell.Command{Text: command}
	programs, whole := c.Programs()
	return whole && !slices.ContainsFunc(programs, func(p *shell.Program) bool {
		name := strings.ReplaceAll(nameOf(p.Name, p.Args), " ", "-")
		return !listed(lookers, name) || slices.ContainsFunc(p.Writes, func(file string) bool { return !strings.HasPrefix(file, "/dev/") }) ||
			listed(" sed find ", name) && slices.ContainsFunc(p.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "-exec" })
	})
}

// Program names what a shell command is for, as in "go test" or "pytest". It
// takes no other argument, so it cannot pick up a secret.
func Program(command string) string {
	best := ""
	programs, _ := shell.Command{Text: command}.Programs()
	for _, p := range programs {
		switch name := nameOf(p.Name, p.Args); {
		case name == "":
		case !isQuick(name):
			return name
		case best == "" || listed(preparers, best) && !listed(preparers, name):
			best = name
		}
	}
	return best
}

// nameOf returns a simple command's program, with the subcommand, script or
// module that says what it does.
func nameOf(name string, args []string) string {
	if name == "git" && len(args) > 2 && args[0] == "-C" {
		args = args[2:]
	}
	python := strings.HasPrefix(name, "python")
	for python && len(args) > 0 && listed(" -B -I -u ", args[0]) {
		args = args[1:]
	}
	switch {
	case !isPlainWord(name):
		return ""
	case len(args) > 1 && isSubcommand(args[1]) &&
		(args[0] == "run" && listed(scriptRunners, name) || args[0] == "-m" && python):
		return name + " " + args[0] + " " + args[1]
	case len(args) > 0 && isSubcommand(args[0]) && listed(suites, name):
		return name + " " + args[0]
	}
	return strings.Clone(name)
}

// missingProgram returns the program of a command that the shell did not find,
// unless it may be a password that was pasted in the wrong place.
func missingProgram(call *provenance.Call) string {
	name := unfoundWord(call)
	if !strings.ContainsAny(name, " .-") && judge.LooksLikePassword(name) { // python3.12 and gcc-14 are programs
		return ""
	}
	return name
}

func unfoundWord(call *provenance.Call) string {
	programs, _ := provenance.CommandOf(call).Programs()
	for _, p := range programs {
		name := p.Path
		for _, complaint := range []string{name + ": command not found", name + ": not found", "command not found: " + name, name + "' is not recognized"} {
			if isPlainWord(name) && strings.Contains(call.Output, complaint) {
				return strings.Clone(name)
			}
		}
	}
	return Program(call.Target)
}

func isPlainWord(word string) bool {
	const longest = 32
	return word != "" && len(word) <= longest && isAlphanumeric(rune(word[0])) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._+-", r) })
}

func isSubcommand(word string) bool {
	return isPlainWord(strings.ReplaceAll(word, ":", "-")) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-:") == ""
}
