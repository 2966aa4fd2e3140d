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
