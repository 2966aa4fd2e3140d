// Command ctx-action is what the GitHub Action and the GitLab job run. It takes
// its settings from the runner's variables.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/git-ctx/ctx/internal/review/github"
	"github.com/git-ctx/ctx/internal/review/gitlab"
)

func main() {
	run := github.Run
	if os.Getenv("GITLAB_CI") != "" && os.Getenv("GITHUB_ACTIONS") == "" {
		run = gitlab.Run
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := run(ctx, os.Environ(), os.Stdout)
	stop()
	os.Exit(code)
}
