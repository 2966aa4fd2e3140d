package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// maxAncestors leaves room for the shells and hook managers between git and its hook.
const maxAncestors = 12

// A Process is a run of a git subcommand.
type Process struct {
	ID   int
	Args []string // those after the subcommand, of which git tells a hook only a few
}

// Running returns the run of a subcommand that started this process, or else the
// zero Process. It finds nothing on Windows.
func Running(subcommand string) Process {
	pid := os.Getppid()
	for range maxAncestors {
		line, parent := describeProcess(pid)
		if args, found := SubcommandArgs(line, subcommand); found {
			return Process{pid, args}
		}
		if pid = parent; pid < 1 {
			break
		}
	}
	return Process{}
}

// Runs reports whether the process has yet to end. Its id alone would not tell: it
// lasts until the parent asks for the exit status, and is then given out again.
func (p Process) Runs(subcommand string) bool {
	line, _ := describeProcess(p.ID)
	_, found := SubcommandArgs(line, subcommand)
	return found
}

// Stop ends the process, by a signal that lets git remove its locks.
func (p Process) Stop() error {
	if p.ID == 0 {
		return os.ErrNotExist
	}
	process, err := os.FindProcess(p.ID)
	if err != nil {
		return err
	}
	return process.Signal(syscall.SIGTERM)
}

// ErrorPipe opens the process's standard error, if that is a pipe and the system lets it.
func (p Process) ErrorPipe() *os.File {
	path := "/proc/" + strconv.Itoa(p.ID) + "/fd/2"
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return nil
	}
	pipe, _ := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0) // nil if the reader has gone
	return pipe
}

// SubcommandArgs returns what follows a subcommand, if a command line runs it.
// Git runs an alias as a new process, with the alias spelt out.
func SubcommandArgs(line []string, subcommand string) (args []string, found bool) {
	if len(line) == 0 {
		return nil, false
	}
	if filepath.Base(line[0]) == "git-"+subcommand {
		return line[1:], true
	}
	for i := 1; i < len(line) && filepath.Base(line[0]) == "git"; i++ {
		if line[i] == subcommand && !slices.Contains([]string{"-C", "--git-dir", "--work-tree", "--namespace"}, line[i-1]) {
			return line[i+1:], true
		}
	}
	return nil, false
}

// describeProcess returns nothing for a process that cannot be looked at.
func describeProcess(pid int) (line []string, parent int) {
	id := strconv.Itoa(pid)
	switch runtime.GOOS {
	case "windows":
		return nil, 0
	case "linux":
		words, _ := os.ReadFile("/proc/" + id + "/cmdline")
		status, _ := os.ReadFile("/proc/" + id + "/status")
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		number, _, _ := strings.Cut(rest, "\n")
		parent, _ = strconv.Atoi(number)
		return strings.Split(string(words), "\x00"), parent
	}
	out, _ := exec.Command("/bin/ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", id).Output()
	number, words, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	parent, _ = strconv.Atoi(number)
	return strings.Fields(words), parent
}
