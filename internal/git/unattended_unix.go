//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach runs cmd without a terminal. When its time is up, its children end
// with it, by a signal that lets git remove its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// StartApart starts a program that outlives the hook and the git that ran it.
func StartApart(cmd *exec.Cmd) error {
	// A hook inherits git's connection to the server, which must close when git closes it.
	const firstInherited, lastInherited = 3, 255
	for fd := firstInherited; fd <= lastInherited; fd++ {
		syscall.CloseOnExec(fd)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
