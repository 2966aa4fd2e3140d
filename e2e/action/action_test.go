// Package action_test runs ctx-action, with real git, against a fake GitHub and a fake GitLab.
package action_test

import (
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

func TestScripts(t *testing.T) { testscript.Run(t, params(t, "testdata", nil)) }

type serverKey struct{}

// tokens are valid on every script's server.
var tokens = map[string]fakehub.Grant{
	"person-token":  {Login: "dev", Contents: fakehub.Write, PullRequests: fakehub.Write},
	"comment-token": {Login: fakehub.Bot, Repository: fakehub.Repository, Contents: fakehub.Read, PullRequests: fakehub.Write},
	"carry-token":   {Login: fakehub.Bot, Repository: fakehub.Repository, Contents: fakehub.Write, PullRequests: fakehub.Read},
	"read-token":    {Login: fakehub.Bot, Repository: fakehub.Repository, Contents: fakehub.Read, PullRequests: fakehub.Read},
	"agent-token":   {Login: fakehub.Bot, Repository: fakehub.Repository, Contents: fakehub.Write, PullRequests: fakehub.Write},
	"notes-token":   {Login: "robot", Repository: "acme/notes", Contents: fakehub.Write},
}

// params gives each script a GitHub, which a person reaches at $GITHUB.
func params(t *testing.T, dir string, extra map[string]harness.Command) testscript.Params {
	commands := map[string]harness.Command{"github": githubCommand, "action": actionCommand}
	maps.Copy(commands, extra)
	p := harness.Params(t, dir, commands)
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		server, err := fakehub.New(filepath.Join(env.WorkDir, "github"))
		if err != nil {
			return err
		}
		env.Defer(func() {
			if err := server.Close(); err != nil {
				t.Error(err)
			}
		})
		for token, grant := range tokens {
			server.Allow(token, grant)
		}
		env.Values[serverKey{}] = server
		env.Setenv("ACTION_PROGRAM", filepath.Join(harness.Binaries(t), "ctx-action"))
		env.Setenv("SERVER", server.URL)
		env.Setenv("GITHUB", strings.Replace(server.URL, "//", "//dev:person-token@", 1))
		return setup(env)
	}
	return p
}

func serverOf(ts *testscript.TestScript) *fakehub.Server {
	server, _ := ts.Value(serverKey{}).(*fakehub.Server)
	return server
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}
