package web

import (
	"cmp"
	"os/exec"
	"runtime"

	"github.com/git-ctx/ctx/internal/system/environ"
)

// OpenBrowser starts the program that BROWSER names, or else the system's own
// opener, and does not wait for it.
func OpenBrowser(env []string, address string) error {
	program, args := "xdg-open", []string{address}
	chosen := environ.Get(env, "BROWSER")
	switch {
	case chosen != "":
	case runtime.GOOS == "darwin":
		program = "open"
	case runtime.GOOS == "windows":
		program, args = "rundll32", []string{"url.dll,FileProtocolHandler", address}
	case environ.Get(env, "DISPLAY")+environ.Get(env, "WAYLAND_DISPLAY") == "":
		return nil // xdg-open would start a text browser in our terminal
	}
	cmd := exec.Command(cmp.Or(chosen, program), args...)
	cmd.Env = env
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // only to free the process
	return nil
}
