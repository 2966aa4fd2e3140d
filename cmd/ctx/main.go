// Command ctx leads from a line of code to the agent session that wrote it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/git-ctx/ctx/internal/ui/cli"
	"github.com/git-ctx/ctx/internal/ui/hook"
)

func main() {
	dir, err := os.Getwd()
	if err != nil {
		fmt.Fprintln(os.Stderr, "ctx: cannot find the current directory:", err)
		os.Exit(2)
	}
	// Hooks run ctx itself where ctx-hook was not installed beside it.
	if len(os.Args) > 1 && hook.IsName(os.Args[1]) {
		os.Exit(hook.Process{Stdin: os.Stdin, Stderr: os.Stderr, Env: os.Environ(), Dir: dir}.Run(context.Background(), os.Args[1:]))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	app := cli.App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.Environ(), Dir: dir}
	os.Exit(app.Run(ctx, os.Args))
}
