package git

import (
	"os/exec"
	"syscall"
)

// detach runs cmd without the user's console.
func detach(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}

// StartApart starts a program that outlives the hook and the git that ran it.
func StartApart(cmd *exec.Cmd) error {
	detach(cmd)
	return cmd.Start()
}
