package testcommand

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell"
)

// maxRuns of one command are told apart.
const maxRuns = 64

// sceneLength is where the start of a command, such as "cd api &&", gets in a reader's way.
const sceneLength = 30

// Programs returns the programs of a command that a note may have cut short, in which
// case no status is known to be theirs.
func Programs(command string) []*shell.Program {
	programs, whole := shell.Command{Text: command}.Programs()
	cut := strings.HasSuffix(command, "…")
	for _, closing := range []string{`"`, `'`, "\nEOF\n)\""} {
		if cut && !whole {
			if mended, ok := (shell.Command{Text: command + closing}).Programs(); ok {
				programs, whole = mended, true
			}
		}
	}
	for _, p := range programs {
		if cut || !whole {
			p.Proven, p.Last, p.Writes = false, false, []string{"…"}
		}
	}
	return programs
}

func runsIn(command, dir string) (runs []*Run) {
	stashed, othersMayFail := false, false
	for _, p := range Programs(command) {
		if run := recognise(p); run != nil && len(runs) < maxRuns {
			run.Scope = scopeOf(run, p, dir)
			run.successIsTheirs, run.failureIsTheirs = p.Proven, p.Last && !othersMayFail
			run.endLost, run.aside = losesEnd(p), stashed || p.Background
			runs = append(runs, run)
		}
		switch {
		case p.Name == "cd" && len(p.Args) == 1:
			dir = resolve(dir, p.Args[0])
		case p.Runs("git", "stash"):
			stashed = !hasAny(p.Args, "pop apply list show drop")
		}
		if !p.Captured {
			othersMayFail = p.Then != shell.Sequence && (othersMayFail || p.Name != "" && !listed("cd export source . echo mkdir rm sleep", p.Name))
		}
	}
	return runs
}

// Gist returns a command from its first run on, without what only set the scene.
func Gist(command string) string {
	for _, p := range Programs(command) {
		if recognise(p) != nil {
			if at := strings.Index(command, strings.Join(append([]string{p.Path}, p.Args[:min(len(p.Args), 1)]...), " ")); at >= sceneLength {
				return "… " + command[at:]
			}
			break
		}
	}
	return command
}

// losesEnd reports whether the last lines of a program's output may not be shown.
func losesEnd(p *shell.Program) bool {
	if slices.Contains(p.Before, "timeout") {
		return true
	}
	for ; p != nil; p = p.Into {
		if len(p.Writes) > 0 || p.Captured || p.Into != nil && !keepsEnd(p.Into) {
			return true
		}
	}
	return false
}

func keepsEnd(filter *shell.Program) bool {
	last := slices.ContainsFunc(filter.Args, func(arg string) bool { return strings.EqualFold(arg, "-Last") })
	name := strings.ToLower(filter.Name)
	return listed("tail tee cat tee-object out-string", name) || listed("select-object select", name) && last
}

// timesCalled counts a command's calls of a program, for tests or not.
func timesCalled(command, program string) (count int) {
	for _, p := range Programs(command) {
		if p.Name == program || slices.ContainsFunc(p.Args, func(word string) bool { return shell.ProgramName(word) == program }) {
			count++
		}
	}
	return count
}

func resolve(dir, name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); strings.IndexAny(name, "/~$") == 0 {
		return path.Clean(name)
	}
	return path.Clean(path.Join(dir, name))
}

// listed reports whether a word is in a list with spaces between its entries.
func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return listed(list, word) })
}
