// Command ctx-hook is what git's hooks and agents' native hooks run. It is apart
// from ctx so that it starts quickly, and it always exits 0.
package main

import (
	"context"
	"os"

	"github.com/git-ctx/ctx/internal/hook"
)

func main() {
	dir, err := os.Getwd()
	if err != nil {
		return
	}
	hook.Process{Stdin: os.Stdin, Stderr: os.Stderr, Env: os.Environ(), Dir: dir}.Run(context.Background(), os.Args[1:])
}
