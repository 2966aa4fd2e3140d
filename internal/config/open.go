package config

import (
	"context"
	"errors"
	"sync"

	"github.com/git-ctx/ctx/internal/git"
)

// Open returns the repository that holds dir, and its settings as [Load] does. Git is
// asked for both at once.
func Open(ctx context.Context, dir string, env []string) (*git.Repo, Config, error) {
	var settings git.Config
	var readErr error
	var reading sync.WaitGroup
	reading.Go(func() { settings, readErr = git.In(dir, env).Config(ctx) })
	repo, err := git.Open(ctx, dir, env)
	if reading.Wait(); err != nil {
		return nil, Config{}, err
	}
	config, err := Parse(settings)
	return repo, config.Tightened(ctx, repo), errors.Join(readErr, err)
}
