// Command bench measures ctx beside git, and prints each figure with its baseline
// from the same run:
//
//	go run ./bench [-rows commit,idle] [-runs 21]
//
// It runs real binaries, in scratch repositories with a scratch home and an
// environment built from nothing. docs/internals/performance.md explains the rows.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A bench holds what all rows share.
type bench struct {
	dir  string // scratch
	bin  string // has ctx and ctx-hook
	runs int
}

// A group is the rows that one name selects.
type group struct {
	name    string
	prepare func(*bench) []row
}

var groups = []group{
	{"commit", commitRows},
	{"sessions", sessionRows},
	{"notes", noteRows},
	{"idle", idleRows},
	{"first-sight", firstSightRows},
	{"rebase", rebaseRows},
	{"blame", blameRows},
	{"transcript", transcriptRows},
	{"scale", scaleRows},
	{"team", teamRows},
}

func main() {
	if len(os.Args) > 2 && os.Args[1] == peakMemoryMode {
		printPeakMemory(os.Args[2:])
		return
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run() (err error) {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	var b bench
	rows := flag.String("rows", strings.Join(names, ","), "the groups of rows to measure")
	keep := flag.Bool("keep", false, "keep the scratch folder, for profiling")
	flag.IntVar(&b.runs, "runs", 21, "runs of each row; slow rows take a third as many")
	flag.StringVar(&b.bin, "bin", "", "a `folder` with ctx and ctx-hook, instead of building them")
	flag.Parse()
	chosen := strings.Split(*rows, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no rows are called %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	if b.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	defer catch(&err)
	scratch := must(os.MkdirTemp("", "ctx-bench-"))
	if *keep {
		fmt.Fprintln(os.Stderr, "bench: keeping", scratch)
	} else {
		defer func() { err = os.RemoveAll(scratch) }()
	}
	b.dir = must(filepath.EvalSymlinks(scratch))
	b.build()
	printHeader(os.Stdout, b.newUser())
	for _, g := range groups {
		if slices.Contains(chosen, g.name) {
			b.measure(os.Stdout, g.prepare(&b))
		}
	}
	return nil
}

// build compiles the binaries as a release does, unless it was given some.
func (b *bench) build() {
	if b.bin != "" {
		b.bin = must(filepath.Abs(b.bin))
		return
	}
	b.bin = filepath.Join(b.dir, "bin")
	const commands = "github.com/git-ctx/ctx/cmd/"
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", b.bin+string(filepath.Separator), commands+"ctx", commands+"ctx-hook")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
}

// A failure ends the benchmark: after any error its figures would mean nothing.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}
