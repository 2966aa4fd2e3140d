package privacy

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// A pushCommand is what git push was told, and does not tell its hook.
type pushCommand struct{ dryRun, mayForce bool }

// runningPush reads the command line of the git push that started this process.
// Where there is no telling, the push counts as real, and perhaps forced.
func runningPush() pushCommand {
	if args, found := git.RunningCommand("push"); found {
		return parsePushOptions(args)
	}
	return pushCommand{mayForce: true}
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
