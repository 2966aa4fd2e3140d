// Package rewrite_test rewrites history with real git, once the agents' logs are
// gone, and checks what becomes of the notes.
package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) { testscript.Run(t, harness.Params(t, "testdata", commands())) }

func commands() map[string]harness.Command {
	return map[string]harness.Command{"setup": setup, "work": work, "hand": hand, "stored": stored, "todo": todo, "exercise": exercise}
}

func run(ts *testscript.TestScript, name string, args ...string) {
	harness.Commands()[name](ts, false, args)
}

func git(ts *testscript.TestScript, args ...string) { ts.Check(ts.Exec("git", args...)) }

// setup [OPTION...] runs ctx init, with a deadline that a busy machine can meet.
func setup(ts *testscript.TestScript, _ bool, args []string) {
	git(ts, "config", "ctx.deadline", "1m")
	ts.Check(ts.Exec("ctx", append([]string{"init"}, args...)...))
}

// work SESSION FILE [OLD] NEW [OPTION...] has an agent write or edit a file, and
// a person commit it with the options. The log is then deleted.
func work(ts *testscript.TestScript, _ bool, args []string) {
	session := args[0]
	edit, options := splitOptions(args[1:])
	run(ts, "agent", "-s", session, "prompt", "The task of "+session)
	run(ts, "agent", append([]string{"-s", session, map[int]string{2: "write", 3: "edit"}[len(edit)]}, edit...)...)
	commit(ts, "Work of "+session, options)
	run(ts, "agent", "-s", session, "delete-log")
}

// hand FILE [OLD] NEW [OPTION...] is work for a person.
func hand(ts *testscript.TestScript, _ bool, args []string) {
	edit, options := splitOptions(args)
	run(ts, map[int]string{2: "write", 3: "replace"}[len(edit)], edit...)
	commit(ts, "By hand in "+edit[0], options)
}

func splitOptions(args []string) (operands, options []string) {
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--") }); i >= 0 {
		return args[:i], args[i:]
	}
	return args, nil
}

func commit(ts *testscript.TestScript, message string, options []string) {
	if options == nil {
		options = []string{"--message", message}
	}
	git(ts, "add", "--all")
	git(ts, append([]string{"commit", "--quiet"}, options...)...)
}

// stored REV SESSION... checks the sessions of a commit's own note, without running ctx.
func stored(ts *testscript.TestScript, _ bool, args []string) {
	git(ts, "rev-parse", "--verify", args[0])
	_ = ts.Exec("git", "notes", "--ref=ctx", "show", args[0]) // there may be none
	var got []string
	for _, session := range notes.Parse([]byte(ts.ReadFile("stdout"))).Sessions() {
		if got = append(got, session.ID); len(session.Steps) == 0 {
			ts.Fatalf("session %s has lost its steps", session.ID)
		}
	}
	if slices.Sort(got); !slices.Equal(got, args[1:]) {
		ts.Fatalf("the note of %s has the sessions %q, want %q", args[0], got, args[1:])
	}
}

// todo SCRIPT has sed edit the next interactive rebase's list.
func todo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GIT_SEQUENCE_EDITOR", "sed -i.bak '"+args[0]+"'")
}

// exercise FILE puts a new file through each way in which ctx finds predecessors.
func exercise(ts *testscript.TestScript, _ bool, args []string) {
	file := args[0]
	check := func(sessions ...string) {
		stored(ts, false, append([]string{"HEAD"}, sessions...))
		run(ts, "origins", file, "agent:"+sessions[0], "other", "agent:"+sessions[1])
	}
	first, second := "a-"+strings.ReplaceAll(file, "/", "-"), "b-"+strings.ReplaceAll(file, "/", "-")
	git(ts, "checkout", "--quiet", "--detach")
	git(ts, "tag", "--force", "base")
	moveOn := func(message string) {
		git(ts, "tag", "--force", "old")
		git(ts, "checkout", "--quiet", "base")
		git(ts, "commit", "--quiet", "--allow-empty", "--message", message)
	}
	work(ts, false, []string{first, file, `first = compute("` + file + `")\n`})
	hand(ts, false, []string{file, `\n`, `\nsecond = by_hand()\n`, "--amend", "--no-edit"})
	work(ts, false, []string{second, file, `by_hand()\n`, `by_hand()\nthird = compute(3)\n`})
	git(ts, "reset", "--soft", "base")
	git(ts, "commit", "--quiet", "--message", "Both")
	check(first, second)
	for _, steps := range [][]string{
		{"cherry-pick old"}, {"rebase HEAD old"}, {"merge --squash old", "commit -m Squashed"}, {"cherry-pick -n old", "commit -m Picked"},
	} {
		moveOn(steps[0])
		for _, step := range steps {
			git(ts, strings.Fields(step)...)
		}
		check(first, second)
	}
	moveOn("Unhooked")
	ts.Setenv("CTX_DISABLE", "1")
	git(ts, "cherry-pick", "old")
	ts.Setenv("CTX_DISABLE", "")
	stored(ts, false, []string{"HEAD"})
	ts.Check(ts.Exec("ctx", "backfill"))
	check(first, second)
}
