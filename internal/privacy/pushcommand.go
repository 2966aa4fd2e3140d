package privacy

import (
	"slices"
	"strings"
)

// A pushCommand is what git push was told, and does not tell its hook.
type pushCommand struct {
	dryRun   bool
	operands []string // the remote and the refspecs
}

func parsePushOptions(args []string) pushCommand {
	var push pushCommand
	options := true
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !options || !strings.HasPrefix(arg, "-"):
			push.operands = append(push.operands, arg)
		case arg == "--":
			options = false
		case abbreviates(arg, "--dry-run"):
			push.dryRun = true
		case abbreviates(arg, "--no-dry-run"):
			push.dryRun = false
		case slices.Contains([]string{"--push-option", "--repo", "--receive-pack", "--exec"}, arg):
			i++
		case !strings.HasPrefix(arg, "--"):
			letters, value, takesValue := strings.Cut(arg, "o")
			push.dryRun = push.dryRun || strings.Contains(letters, "n")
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
