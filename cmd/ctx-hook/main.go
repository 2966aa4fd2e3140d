// Command ctx-hook is what git's hooks and agents' native hooks run. It is apart
// from ctx so that it starts quickly, and it always exits 0.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/git-ctx/ctx/internal/hook"
)

func main() {
	// A usual commit then ends before the first collection, at 12 MB.
	debug.SetGCPercent(300)
	dir, err := os.Getwd()
	if err != nil {
		return
	}
	hook.Process{Stdin: os.Stdin, Stderr: os.Stderr, Env: os.Environ(), Dir: dir}.Run(context.Background(), os.Args[1:])
}
