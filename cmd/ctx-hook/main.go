// Looking up a container's processor limit is not worth it for so short a run.
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0

// Command ctx-hook is what git's hooks and agents' native hooks run. It is apart
// from ctx so that it starts quickly.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/git-ctx/ctx/internal/ui/hook"
)

func main() {
	// A usual commit then ends before the first collection, at 8 MB. More would
	// take the first reading of a long log past 64 MB.
	debug.SetGCPercent(200)
	runtime.MemProfileRate = 0
	dir, err := os.Getwd()
	if err != nil {
		return
	}
	os.Exit(hook.Process{Stdin: os.Stdin, Stderr: os.Stderr, Env: os.Environ(), Dir: dir}.Run(context.Background(), os.Args[1:]))
}
