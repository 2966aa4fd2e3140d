package message

import (
	"slices"
	"strings"
)

// LaterVariable is set by ctx's hooks where the user has a commit-msg hook, which
// must see the message before the trailer is added.
const LaterVariable = "CTX_TRAILER_LATER"

// A Command is what git commit was told, and does not tell its hooks.
type Command struct {
	Amend, NoVerify   bool
	Cleanup, Template string
}

// ParseCommand reads the arguments of git commit.
func ParseCommand(args []string) Command {
	var c Command
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		is := func(option string) bool { return len(name) > len("--") && strings.HasPrefix(option, name) }
		takesValue := slices.ContainsFunc([]string{
			"--message", "--file", "--reuse-message", "--reedit-message", "--template", "--cleanup", "--author", "--date", "--fixup", "--squash", "--trailer",
		}, is)
		if letters := args[i]; strings.HasPrefix(letters, "-") && !strings.HasPrefix(letters, "--") {
			// The rest of a word is the value of the first letter that can have one.
			if at := strings.IndexAny(letters, "mFCctSu"); at >= 0 {
				letters, value = letters[:at+1], letters[at+1:]
			}
			c.NoVerify = c.NoVerify || strings.Contains(letters, "n")
			name, hasValue, takesValue = "-"+letters[len(letters)-1:], value != "", strings.ContainsAny(letters, "mFCct")
		}
		if takesValue && !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case is("--amend"):
			c.Amend = true
		case is("--no-verify"):
			c.NoVerify = true
		case is("--cleanup"):
			c.Cleanup = value
		case is("--template"), name == "-t":
			c.Template = value
		}
	}
	return c
}
