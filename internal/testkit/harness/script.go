package harness

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// A Command is a command of a script.
type Command = func(ts *testscript.TestScript, negated bool, args []string)

// Commands returns what every script can use. In TEXT, \n, \r, \t and \e stand
// for those characters, and @FILE stands for a file's content.
//
//	repo DIR [OPTION...]    git init with the options, cd, and a first commit of README
//	user NAME               become another user, with a home of their own
//	write FILE TEXT         a person writes a file
//	append FILE TEXT
//	replace FILE TEXT TEXT
//	age AGE FILE...         date files back, by 1h or 25d
//	save VARIABLE           set a variable to the last command's output
//	origins [REV] FILE W... ctx blame gives each line the origin W, or ORIGIN:SESSION, or ORIGIN:SESSION:CALL
//	git-http DIR            serve DIR's repositories at $GIT_URL, on loopback
//	agent ...               see agentCommand
func Commands() map[string]Command {
	return map[string]Command{
		"repo": repoCommand, "user": userCommand, "save": saveCommand, "origins": originsCommand,
		"write": writeCommand, "append": appendCommand, "replace": replaceCommand, "age": ageCommand,
		"git-http": gitHTTPCommand, "agent": agentCommand,
	}
}

// RunScripts runs the *.txtar scripts in dir, each in a scratch folder with a
// scratch home. They have the extra commands too.
func RunScripts(t *testing.T, dir string, extra map[string]Command) {
	t.Helper()
	testscript.Run(t, Params(t, dir, extra))
}

// Params returns the settings of [RunScripts], for a test that adds to them.
// The condition [git:2.45] holds from that version of git on.
func Params(t *testing.T, dir string, extra map[string]Command) testscript.Params {
	t.Helper()
	return ParamsWith(Path(t), dir, extra)
}

// ParamsWith is [Params] for the ctx that a PATH finds.
func ParamsWith(path, dir string, extra map[string]Command) testscript.Params {
	commands := Commands()
	maps.Copy(commands, extra)
	return testscript.Params{
		Dir: dir, Cmds: commands, Condition: gitVersionCondition, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, environ.Isolated(home, path)...)
			env.Vars = append(env.Vars, "GIT_EDITOR=true", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
			env.Values[agentsKey{}] = newAgents(env)
			return makeHome(home)
		},
	}
}

func makeHome(home string) error {
	if _, err := os.Stat(home + "/.gitconfig"); err == nil {
		return nil
	}
	return writeFile(filepath.Join(home, ".gitconfig"), testrepo.Gitconfig)
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

func expect(ts *testscript.TestScript, usable bool, usage string) {
	if !usable {
		ts.Fatalf("usage: %s", usage)
	}
}

func text(ts *testscript.TestScript, arg string) string {
	if file, found := strings.CutPrefix(arg, "@"); found {
		return ts.ReadFile(file)
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\e`, "\x1b").Replace(arg)
}

func repoCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) > 0, "repo DIR [OPTION...]")
	ts.Check(ts.Exec("git", append([]string{"init", "--quiet"}, args...)...))
	ts.Check(ts.Chdir(args[0]))
	ts.Check(writeFile(ts.MkAbs("README"), "A scratch repository.\n"))
	ts.Check(ts.Exec("git", "add", "README"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--message", "Start"))
}

func userCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 1, "user NAME (the first one's is home)")
	home := filepath.Join(ts.Getenv("WORK"), args[0])
	ts.Check(makeHome(home))
	ts.Setenv("HOME", home)
	ts.Setenv("USERPROFILE", home)
}

func saveCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 1, "save VARIABLE")
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

func ageCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) > 1, "age AGE FILE...")
	ago, err := config.ParseDuration(args[0])
	ts.Check(err)
	for _, file := range args[1:] {
		ts.Check(os.Chtimes(ts.MkAbs(file), time.Time{}, time.Now().Add(-ago)))
	}
}

func writeCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 2, "write FILE TEXT")
	ts.Check(writeFile(ts.MkAbs(args[0]), text(ts, args[1])))
}

func appendCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 2, "append FILE TEXT")
	ts.Check(writeFile(ts.MkAbs(args[0]), ts.ReadFile(args[0])+text(ts, args[1])))
}

func replaceCommand(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, !negated && len(args) == 3, "replace FILE TEXT TEXT")
	before, after, found := strings.Cut(ts.ReadFile(args[0]), text(ts, args[1]))
	if !found {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(writeFile(ts.MkAbs(args[0]), before+text(ts, args[2])+after))
}

func originsCommand(ts *testscript.TestScript, negated bool, args []string) {
	first := 1
	for first < len(args) && !isOrigin(args[first]) {
		first++
	}
	expect(ts, !negated && first <= 2 && first < len(args), "origins [REV] FILE ORIGIN...")
	blame := append([]string{"blame", "--json"}, args[:first-1]...)
	ts.Check(ts.Exec("ctx", append(blame, "--", args[first-1])...))
	var result struct {
		Lines []struct{ Origin, Session, Call string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	want := args[first:]
	var got []string
	for i, line := range result.Lines {
		parts := []string{line.Origin, line.Session, line.Call}
		if i < len(want) {
			parts = parts[:min(strings.Count(want[i], ":")+1, len(parts))]
		}
		got = append(got, strings.Join(parts, ":"))
	}
	if got, want := strings.Join(got, " "), strings.Join(want, " "); got != want {
		ts.Fatalf("origins of %s\n got: %s\nwant: %s", args[first-1], got, want)
	}
}

func isOrigin(word string) bool {
	switch origin, _, _ := strings.Cut(word, ":"); origin {
	case "agent", "edited", "command", "other", "unrecorded":
		return true
	}
	return false
}
