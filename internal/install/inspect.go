package install

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/git"
)

// A State is how well ctx is installed in a repository.
type State struct {
	Installed      bool     // ctx init was run here, or globally with some effect here
	Dir            string   // of the hook files; empty if git's config runs the hooks
	Displaced      []string // the hooks that do not reach ctx
	AwaitsHusky    bool     // the files are there, but nothing runs them in this work tree
	Program        string
	ProgramMissing bool
	RewriteRef     bool // git itself carries notes through an amend or a rebase
}

// Inspect finds out whether git will run ctx. It changes nothing.
func Inspect(ctx context.Context, repo *git.Repo, current git.Config) (State, error) {
	f, err := findFolder(ctx, repo)
	if err != nil {
		return State{}, err
	}
	state := State{Program: current.Get(ProgramKey), RewriteRef: slices.Contains(current.All(rewriteKey), rewriteRefs)}
	state.Installed = state.Program != ""
	state.ProgramMissing = state.Installed && !isExecutable(state.Program)
	configHooks := hasConfigHooks(ctx, repo)
	for _, h := range hooks {
		if configHooks && isConfigured(current, h) {
			continue
		}
		state.Dir, state.AwaitsHusky = f.dir, f.awaitsHusky()
		if !f.runs(h) {
			state.Displaced = append(state.Displaced, h.name)
		}
	}
	// A global install does not reach every repository.
	if len(state.Displaced) == len(hooks) && !WasRunIn(ctx, repo) {
		state.Installed = false
	}
	return state, nil
}

// WasRunIn reports whether [Install] was run in this repository, whatever is installed globally.
func WasRunIn(ctx context.Context, repo *git.Repo) bool {
	_, err := repo.Run(ctx, "config", "--local", "--get", ProgramKey)
	return err == nil
}

func isConfigured(current git.Config, h hook) bool {
	if setting, set := current.Lookup(h.key("enabled")); set {
		if enabled, _ := git.ParseBool(setting); !enabled {
			return false
		}
	}
	return current.Get(h.key("event")) == h.name && current.Get(h.key("command")) != ""
}
