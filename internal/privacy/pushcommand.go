package privacy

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

// A pushCommand is what git push was told, and does not tell its hook.
type pushCommand struct{ dryRun, mayForce bool }

// runningPush reads the command line of the git push that started this process.
// Where there is no telling, the push counts as real, and perhaps forced.
func runningPush() pushCommand {
	pid := os.Getppid()
	for range maxAncestors {
		args, parent := describeProcess(pid)
		if push, found := parsePush(args); found {
			return push
		}
		if pid = parent; pid <= 1 {
			break
		}
	}
	return pushCommand{mayForce: true}
}

// describeProcess returns nothing for a process that cannot be looked at.
func describeProcess(pid int) (args []string, parent int) {
	id := strconv.Itoa(pid)
	switch runtime.GOOS {
	case "windows":
		return nil, 0
	case "linux":
		line, _ := os.ReadFile("/proc/" + id + "/cmdline")
		status, _ := os.ReadFile("/proc/" + id + "/status")
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		number, _, _ := strings.Cut(rest, "\n")
		parent, _ = strconv.Atoi(number)
		return strings.Split(string(line), "\x00"), parent
	}
	out, _ := exec.Command("/bin/ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", id).Output()
	number, line, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	parent, _ = strconv.Atoi(number)
	return strings.Fields(line), parent
}

// parsePush reads a command line, if it is that of git push. Git runs an alias
// as a new process, with the alias spelt out.
func parsePush(args []string) (pushCommand, bool) {
	if len(args) == 0 {
		return pushCommand{}, false
	}
	if filepath.Base(args[0]) == "git-push" {
		return parsePushOptions(args[1:]), true
	}
	for i := 1; i < len(args) && filepath.Base(args[0]) == "git"; i++ {
		if args[i] == "push" && !slices.Contains([]string{"-C", "--git-dir", "--work-tree", "--namespace"}, args[i-1]) {
			return parsePushOptions(args[i+1:]), true
		}
	}
	return pushCommand{}, false
}

func parsePushOptions(args []string) pushCommand {
	var push pushCommand
	options := true
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !options || !strings.HasPrefix(arg, "-"):
			push.mayForce = push.mayForce || strings.HasPrefix(arg, "+")
		case arg == "--":
			options = false
		case abbreviates(arg, "--dry-run"):
			push.dryRun = true
		case abbreviates(arg, "--no-dry-run"):
			push.dryRun = false
		case strings.HasPrefix(arg, "--force"), abbreviates(arg, "--mirror"):
			push.mayForce = true
		case slices.Contains([]string{"--push-option", "--repo", "--receive-pack", "--exec"}, arg):
			i++
		case !strings.HasPrefix(arg, "--"):
			letters, value, takesValue := strings.Cut(arg, "o")
			push.dryRun = push.dryRun || strings.Contains(letters, "n")
			push.mayForce = push.mayForce || strings.Contains(letters, "f")
			if takesValue && value == "" {
				i++
			}
		}
	}
	return push
}

// abbreviates is true of any start of a long option. Git has refused the ambiguous ones.
func abbreviates(arg, option string) bool {
	return len(arg) > len("--") && strings.HasPrefix(option, arg)
}
