package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-ctx/ctx/internal/system/hint"
)

const digits = "0123456789"

// spellOutGitOptions rewrites the options that git takes and a flag set cannot: log's
// -5, and blame's -M20 and -C40. Only before "blame" does -C name a directory.
func spellOutGitOptions(args []string) []string {
	command := 0
	for ; command < len(args) && strings.HasPrefix(args[command], "-"); command++ {
		if args[command] == "-C" || args[command] == "--directory" {
			command++
		}
	}
	if command >= len(args) {
		return args
	}
	spelled := slices.Clone(args[:command])
	for i := command; i < len(args); i++ {
		letters, dashed := strings.CutPrefix(args[i], "-")
		switch short := dashed && letters != "" && letters[0] != '-'; {
		case args[i] == "--":
			return append(spelled, args[i:]...)
		case short && args[command] == "blame":
			spelled = append(spelled, spellOutLetters(letters)...)
		case short && args[command] == "log" && strings.Trim(letters, digits) == "" && args[i-1] != "-n":
			spelled = append(spelled, "-n"+letters)
		default:
			spelled = append(spelled, args[i])
		}
	}
	return spelled
}

// spellOutLetters takes apart blame's short options that stand together, as in -wC40.
func spellOutLetters(letters string) []string {
	at := strings.IndexAny(letters, "MC")
	if at < 0 || strings.Trim(letters[:at], "wslefnt") != "" { // it is in a value, as in -L:Cart
		return []string{"-" + letters}
	}
	var spelled []string
	if at > 0 {
		spelled = append(spelled, "-"+letters[:at])
	}
	name := map[byte]string{'M': "--find-moves=", 'C': "--find-copies="}[letters[at]]
	rest := strings.TrimLeft(letters[at+1:], digits)
	spelled = append(spelled, name+cmp.Or(letters[at+1:len(letters)-len(rest)], "0"))
	if rest == "" {
		return spelled
	}
	return append(spelled, spellOutLetters(rest)...)
}

// explainGitBlameOption says what to run for an option that only git blame has.
func explainGitBlameOption(cmd *cobra.Command, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return err
	}
	option := "--" + unknown.GetSpecifiedName()
	if unknown.GetSpecifiedShortnames() != "" {
		option = option[1:]
	}
	next := cmd.CommandPath()
	switch option {
	case "-p", "--porcelain", "--line-porcelain", "--incremental":
		next += " --json prints each line for a program to read"
	case "--abbrev", "--no-abbrev":
		next += " -l shows full commit ids"
	case "--after":
		next += " --since"
	case "-b", "-c", "-S", "--root", "--reverse", "--minimal", "--diff-algorithm", "--encoding", "--progress", "--no-progress",
		"--show-stats", "--score-debug", "--color-lines", "--color-by-age", "--textconv", "--no-textconv":
		next = "git blame " + option + " works without the origins"
	default:
		return err
	}
	return hint.Wrap(fmt.Errorf("blame does not take git's %s", option), next)
}
