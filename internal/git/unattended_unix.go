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
