package harness

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

type agentsKey struct{}

// agents is the simulated sessions of one script.
type agents struct {
	sessions map[string]*agentsim.Session
	names    []string // of the variables that a shell command inherits
}

func newAgents(env *testscript.Env) *agents {
	a := &agents{sessions: map[string]*agentsim.Session{}}
	for _, entry := range env.Vars {
		name, _, _ := strings.Cut(entry, "=")
		a.names = append(a.names, name)
	}
	return a
}

const agentUsage = "agent [-s SESSION[/SUBAGENT]] prompt|say|think|title TEXT | write FILE TEXT | edit FILE TEXT TEXT | read FILE | bash TEXT | delete-log"

// agentCommand makes a simulated agent act, as agentUsage shows. A session, s1
// by default, starts in the folder where the script first uses it, and its calls
// are named toolu_s1_1, toolu_s1_2 and so on. $LOG is then its log. With "!",
// a bash command must fail.
func agentCommand(ts *testscript.TestScript, negated bool, args []string) {
	a, _ := ts.Value(agentsKey{}).(*agents)
	name := "s1"
	if len(args) > 2 && args[0] == "-s" {
		name, args = args[1], args[2:]
	}
	expect(ts, len(args) > 0 && (!negated || args[0] == "bash"), agentUsage)
	session := a.session(ts, name)
	session.Dir = ts.MkAbs(".")
	ts.Setenv("LOG", session.Log)
	speak := map[string]func(string){"prompt": session.Prompt, "say": session.Say, "think": session.Think, "title": session.Title}
	switch verb, args := args[0], args[1:]; {
	case speak[verb] != nil && len(args) == 1:
		speak[verb](text(ts, args[0]))
	case verb == "write" && len(args) == 2:
		session.Write(args[0], text(ts, args[1]))
	case verb == "edit" && len(args) == 3:
		session.Edit(args[0], text(ts, args[1]), text(ts, args[2]))
	case verb == "read" && len(args) == 1:
		session.Read(args[0])
	case verb == "bash" && len(args) == 1:
		output, code := session.Shell(text(ts, args[0]), a.environment(ts))
		_, _ = fmt.Fprint(ts.Stdout(), output)
		if negated != (code != 0) {
			ts.Fatalf("unexpected exit code %d", code)
		}
	case verb == "delete-log" && len(args) == 0:
		ts.Check(os.Remove(session.Log))
		ts.Check(os.RemoveAll(strings.TrimSuffix(session.Log, ".jsonl")))
	default:
		expect(ts, false, agentUsage)
	}
	ts.Check(session.Err())
}

func (a *agents) session(ts *testscript.TestScript, name string) *agentsim.Session {
	if a.sessions[name] == nil {
		if parent, subagent, found := strings.Cut(name, "/"); found {
			a.sessions[name] = a.session(ts, parent).Subagent(subagent)
		} else {
			a.sessions[name] = agentsim.New(ts.Getenv("HOME"), ts.MkAbs("."), name)
		}
	}
	return a.sessions[name]
}

func (a *agents) environment(ts *testscript.TestScript) []string {
	var env []string
	for _, name := range a.names {
		env = append(env, name+"="+ts.Getenv(name))
	}
	return env
}
