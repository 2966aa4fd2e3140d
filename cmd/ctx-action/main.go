// Command ctx-action is what the GitHub Action runs. It takes its settings from
// the runner's GITHUB_* and INPUT_* variables.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/git-ctx/ctx/internal/review/action"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := action.Run(ctx, os.Environ(), os.Stdout)
	stop()
	os.Exit(code)
}
