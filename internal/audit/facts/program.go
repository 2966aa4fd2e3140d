package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance"
)

// Lists of words, each between spaces.
const (
	// preparers set the scene for the command that matters.
	preparers = " cd pushd export source set echo printf mkdir true : . "
	// wrappers run the rest of their words as a command.
	wrappers = " sudo env time timeout nice nohup command exec if while until then do ! "
	// suites are programs whose first argument is a subcommand, and never data.
	suites = " git gh go npm npx pnpm yarn bun deno cargo docker podman kubectl helm terraform make just mise uv pip poetry " +
		"bundle dotnet mvn gradle gradlew brew apt apt-get swift "
)

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// program names what a shell command is for, as in "go test" or "pytest". It
// takes no other argument, and stops at the first quoted text that could hide a
// separator, so it cannot pick up a secret.
func program(command string) string {
	first := ""
	for _, words := range simpleCommands(command) {
		name := path.Base(words[0])
		if !isPlainWord(name) {
			continue
		}
		if listed(suites, name) && len(words) > 1 && isSubcommand(words[1]) {
			return name + " " + words[1]
		}
		if !listed(preparers, name) {
			return strings.Clone(name)
		}
		if first == "" {
			first = strings.Clone(name)
		}
	}
	return first
}

// missingProgram returns the program of a command that the shell did not find.
func missingProgram(call *provenance.Call) string {
	for _, words := range simpleCommands(call.Target) {
		name := words[0]
		for _, complaint := range []string{name + ": command not found", name + ": not found", "command not found: " + name} {
			if isPlainWord(name) && strings.Contains(call.Output, complaint) {
				return strings.Clone(name)
			}
		}
	}
	return program(call.Target)
}

// simpleCommands returns the words of the first few commands, each from its program on.
func simpleCommands(command string) (commands [][]string) {
	const enough = 400
	command = command[:min(len(command), enough)]
	for piece := range strings.FieldsFuncSeq(command, func(r rune) bool { return r == '\n' || r == ';' || r == '&' || r == '|' }) {
		words := strings.Fields(strings.TrimLeft(piece, " \t({"))
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		start := slices.IndexFunc(words, func(word string) bool {
			return !listed(wrappers, word) && !strings.Contains(word, "=") && (word[0] < '0' || word[0] > '9')
		})
		if start >= 0 && isBalanced(strings.Join(words[:start], " ")) {
			commands = append(commands, words[start:])
		}
		if !isBalanced(piece) {
			break
		}
	}
	return commands
}

// isBalanced reports whether what follows text is outside its quotes.
func isBalanced(text string) bool {
	if strings.Contains(text, "<<") || strings.Contains(text, `\`) || strings.Contains(text, "'") && strings.Contains(text, `"`) {
		return false
	}
	return strings.Count(text, "'")%2 == 0 && strings.Count(text, `"`)%2 == 0
}

func isPlainWord(word string) bool {
	const longest = 32
	return word != "" && len(word) <= longest && isAlphanumeric(rune(word[0])) &&
		!strings.ContainsFunc(word, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._+-", r) })
}

func isSubcommand(word string) bool {
	return isPlainWord(word) && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}
