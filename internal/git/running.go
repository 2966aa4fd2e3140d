package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// maxAncestors leaves room for the shells and hook managers between git and its hook.
const maxAncestors = 12

// RunningCommand returns the arguments of the git subcommand that started this
// process, of which git tells a hook only a few. It finds nothing on Windows.
func RunningCommand(subcommand string) (args []string, found bool) {
	pid := os.Getppid()
	for range maxAncestors {
		line, parent := describeProcess(pid)
		if args, found := SubcommandArgs(line, subcommand); found {
			return args, true
		}
		if pid = parent; pid <= 1 {
			break
		}
	}
	return nil, false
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
