package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// waitDelay bounds the wait for a child of git, such as ssh, that keeps git's
// pipes open after git has ended.
const waitDelay = time.Second

// readSize is how much of git's output is read at once.
const readSize = 64 << 10

// An Error says which git command failed, and what it printed.
type Error struct {
	Args     []string
	ExitCode int // -1 if git did not run to its end
	Stderr   string
	Err      error
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", subcommand(e.Args), cmp.Or(strings.TrimPrefix(e.Stderr, "fatal: "), e.Err.Error()))
}

func (e *Error) Unwrap() error { return e.Err }

// subcommand leaves out the other arguments, where a URL may hold a password.
func subcommand(args []string) string {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || args[i-1] != "-c" && args[i-1] != "-C") {
			return arg
		}
	}
	return ""
}

// ExitCode returns the status with which git failed, 0 for no error, and -1 for
// any other error.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.ExitCode
	}
	return -1
}

// A Command is one run of git.
type Command struct {
	ctx    context.Context
	cmd    *exec.Cmd
	stdout io.Reader // once started
	stderr bytes.Buffer
}

// Command prepares a run of git. Its messages are in English, so that callers
// can tell them apart.
func (r *Repo) Command(ctx context.Context, args ...string) *Command {
	c := &Command{ctx: ctx, cmd: exec.CommandContext(ctx, "git", args...)}
	c.cmd.Dir = cmp.Or(r.WorkTree, r.GitDir)
	c.cmd.Env = slices.Concat(r.Env, []string{"LC_ALL=C"})
	c.cmd.Stderr = &c.stderr
	c.cmd.WaitDelay = waitDelay
	return c
}

// Run returns what git prints, even when it fails.
func (r *Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.Command(ctx, args...).Output()
}

// Line returns what git prints, without the final newline.
func (r *Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Input gives git its standard input.
func (c *Command) Input(stdin io.Reader) *Command {
	c.cmd.Stdin = stdin
	return c
}

// InputLines gives git one item a line.
func (c *Command) InputLines(items []string) *Command {
	if len(items) == 0 {
		return c
	}
	return c.Input(strings.NewReader(strings.Join(items, "\n") + "\n"))
}

// Env adds NAME=value settings to git's environment.
func (c *Command) Env(settings ...string) *Command {
	c.cmd.Env = append(c.cmd.Env, settings...)
	return c
}

// Output runs the command and returns what it prints, even when it fails.
func (c *Command) Output() ([]byte, error) {
	var out wholeOutput
	c.cmd.Stdout = &out
	err := c.failure(c.cmd.Run())
	if err == nil && !out.ended {
		err = c.failure(io.ErrUnexpectedEOF)
	}
	return out.Bytes(), err
}

// wholeOutput knows whether it was read to its end, which [waitDelay] may prevent.
type wholeOutput struct {
	bytes.Buffer
	ended bool
}

func (o *wholeOutput) ReadFrom(r io.Reader) (int64, error) {
	n, err := o.Buffer.ReadFrom(r)
	o.ended = err == nil
	return n, err
}

// Stream runs the command and hands its output to read as it comes. If read
// fails, git is stopped.
func (c *Command) Stream(read func(*bufio.Reader) error) error {
	stdout, err := c.start()
	if err != nil {
		return err
	}
	if err := read(stdout); err != nil {
		_ = c.cmd.Process.Kill() // it may have ended already
		// Output that stops short is explained by git's own failure.
		if failure := c.failure(c.cmd.Wait()); ExitCode(failure) > 0 || c.ctx.Err() != nil {
			return cmp.Or(failure, err)
		}
		return err
	}
	_, _ = io.Copy(io.Discard, stdout) // Wait reports what matters
	return c.failure(c.cmd.Wait())
}

func (c *Command) start() (*bufio.Reader, error) {
	stdout, err := c.cmd.StdoutPipe()
	if c.stdout = stdout; err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		return nil, c.failure(err)
	}
	return bufio.NewReaderSize(stdout, readSize), nil
}

func (c *Command) failure(err error) error {
	// Git succeeded, and left a child behind, as ssh does to share a connection.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	failure := &Error{Args: c.cmd.Args[1:], ExitCode: -1, Stderr: strings.TrimSpace(c.stderr.String()), Err: cmp.Or(c.ctx.Err(), err)}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failure.ExitCode = exit.ExitCode()
	}
	return failure
}
