package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// A user has a scratch home. Git has only a name for them, and otherwise its
// default settings.
type user struct {
	home, bin string
	env       []string
}

func (b *bench) newUser() *user {
	home := must(os.MkdirTemp(b.dir, "home"))
	writeFile(filepath.Join(home, ".gitconfig"), "[user]\n\tname = Dev\n\temail = dev@example.com\n")
	return &user{home, b.bin, environ.Isolated(home, b.bin+string(filepath.ListSeparator)+os.Getenv("PATH"))}
}

func (u *user) command(dir, program string, args ...string) *exec.Cmd {
	if program == "ctx" {
		program = filepath.Join(u.bin, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(u.env)
	return cmd
}

func (u *user) run(dir, program string, args ...string) string {
	out, _ := timed(u.command(dir, program, args...))
	return out
}

// timed runs a command that must succeed, and returns what it printed.
func timed(cmd *exec.Cmd) (string, sample) {
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if err != nil {
		check(fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out.Bytes()))
	}
	return out.String(), sample{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

func writeFile(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

func backdate(path string, age time.Duration) {
	when := time.Now().Add(-age)
	check(os.Chtimes(path, when, when))
}
