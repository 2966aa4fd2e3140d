package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/shell/powershell"
	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// A Dialect is a shell's language. Where none is stated, the text decides.
type Dialect string

// The dialects.
const (
	POSIX      Dialect = "posix"
	PowerShell Dialect = "powershell"
)

// DialectOf returns the dialect that the name of a tool or a shell states, if any.
// A tool named "bash" states none: on Windows some agents run PowerShell with it.
func DialectOf(name string) Dialect {
	if name = strings.ToLower(ProgramName(name)); name == "powershell" || name == "pwsh" {
		return PowerShell
	}
	return ""
}

// A Command is a text that was given to a shell. Only Text is needed.
type Command struct {
	Text    string
	Dialect Dialect
	Dir     string // where it started
	Home    string // the user's folder, which is otherwise guessed from Dir
}

// A tree is a command's statements, as far as the first error.
type tree struct {
	statements []*syntax.Stmt
	whole      bool
	dialect    Dialect
	quoted     []shellsyntax.Span // only of PowerShell, whose tree has no positions
	end        int                // likewise: where the statements end
}

// parseAnew takes a text of no stated dialect for PowerShell if it has something that only
// PowerShell has. A POSIX shell's escaped quote can make a string's text look so.
func (c Command) parseAnew() tree {
	var script powershell.Script
	if c.Dialect != POSIX {
		script = powershell.Parse(c.Text)
	}
	misread := !script.Whole && (strings.Contains(c.Text, `\'`) || strings.Contains(c.Text, `\"`))
	if c.Dialect != PowerShell && (!script.Distinct || misread) {
		if statements, whole := shellsyntax.Parse(c.Text); whole || !script.Distinct {
			return tree{statements: statements, whole: whole, dialect: POSIX}
		}
	}
	return tree{script.Statements, script.Whole, PowerShell, script.Quoted, script.End}
}

// ProgramName returns a program's name as on any system: C:\Tools\NPM.cmd is npm.
func ProgramName(word string) string {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if lower := strings.ToLower(name); slices.Contains([]string{".exe", ".cmd", ".bat"}, path.Ext(lower)) {
		name = strings.TrimSuffix(lower, path.Ext(lower))
	}
	if name == "py" {
		return "python"
	}
	return name
}

// Inner returns the command that a program's words give to a shell, as in "bash -lc TEXT".
func Inner(words []string) (Command, bool) {
	if len(words) < 3 {
		return Command{}, false
	}
	switch name := ProgramName(words[0]); {
	case slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish"}, name):
		for i := 1; i+1 < len(words) && (strings.HasPrefix(words[i], "-") || strings.HasSuffix(words[i-1], "o")); i++ {
			if flag := words[i]; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.HasSuffix(flag, "c") {
				return Command{Text: words[i+1], Dialect: POSIX}, true
			}
		}
	case DialectOf(name) == PowerShell || name == "cmd": // whose simple commands read the same
		for i, word := range words[:len(words)-1] {
			if word = strings.ToLower(word); word == "-file" || word == "-f" {
				break
			} else if word == "/c" || len(word) > 1 && strings.HasPrefix("-command", word) {
				return Command{Text: strings.Join(words[i+1:], " "), Dialect: PowerShell}, true
			}
		}
	}
	return Command{}, false
}

// The bounds keep the remembered trees to a few megabytes at worst.
const (
	maxRecent     = 64
	maxRecentText = 1 << 10
)

// recent holds the trees of short commands. Recording asks many things about each
// command, and an agent repeats its own.
var recent = struct {
	sync.Mutex
	trees map[Command]tree
}{trees: map[Command]tree{}}

// parse returns a tree whose statements are shared, and must not be changed.
func (c Command) parse() tree {
	if len(c.Text) > maxRecentText {
		return c.parseAnew()
	}
	key := Command{Text: c.Text, Dialect: c.Dialect}
	recent.Lock()
	t, found := recent.trees[key]
	recent.Unlock()
	if !found {
		key.Text = strings.Clone(key.Text) // it may be a piece of a long record
		t = key.parseAnew()
		recent.Lock()
		if len(recent.trees) == maxRecent {
			clear(recent.trees)
		}
		recent.trees[key] = t
		recent.Unlock()
	}
	t.quoted = slices.Clone(t.quoted)
	return t
}
