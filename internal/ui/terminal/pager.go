package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// Buffered gives write a buffer in front of out. Since the buffer keeps its
// first error, write need not check each print.
func Buffered(out io.Writer, write func(*bufio.Writer) error) error {
	buffer := bufio.NewWriter(out)
	return cmp.Or(write(buffer), buffer.Flush())
}

// Page shows what write prints in a pager, which is a shell command. Quitting
// the pager early is no error.
func Page(ctx context.Context, pager string, env []string, out, errOut io.Writer, write func(*bufio.Writer) error) error {
	if pager == "" || pager == "cat" {
		return Buffered(out, write)
	}
	// An interrupt belongs to the pager, which must be left to restore the screen.
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "sh", "-c", pager)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, out, errOut
	if _, set := environ.Lookup(env, "LESS"); !set {
		cmd.Env = slices.Concat(env, []string{"LESS=FRX"})
	}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return Buffered(out, write) // no shell, as on a plain Windows
	}
	writeErr := Buffered(input, write)
	_ = input.Close() // Wait reports what matters
	const commandNotFound = 127
	if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); ok && exit.ExitCode() == commandNotFound {
		return fmt.Errorf("cannot run the pager %q: set core.pager, or use --no-pager", pager)
	}
	if errors.Is(writeErr, syscall.EPIPE) {
		return nil
	}
	return writeErr
}
