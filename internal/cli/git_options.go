package cli

import (
	"cmp"
	"slices"
	"strings"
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
	if at < 0 || strings.Trim(letters[:at], "wslef") != "" { // it is in a value, as in -L:Cart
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
