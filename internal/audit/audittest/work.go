package audittest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Work adds about n steps of a varied day's work, with every kind of finding in
// it now and then. The same seed gives the same steps.
func (l *Log) Work(seed uint64, n int) *Log {
	random := rand.New(rand.NewPCG(seed, 0))
	source := strings.Repeat("\tif err != nil {\n\t\treturn fmt.Errorf(\"open %q: %w\", name, err)\n\t}\n", 400)
	l.Prompt("Make the cart handle discounts")
	for range n {
		file := fmt.Sprintf("%s/src/part%d.go", l.Dir, random.IntN(4))
		l.Took = time.Duration(1+random.IntN(900)) * time.Millisecond
		switch choice := random.IntN(100); {
		case choice < 40:
			l.Succeed("Read", file, source[:random.IntN(len(source))])
		case choice < 60:
			l.Succeed("Edit", file, "The file has been updated.")
		case choice < 75:
			l.Took *= 50
			l.Succeed("Bash", "cd src && go test ./...", "ok")
		case choice < 83:
			l.Say("Done: the cart is updated.").Prompt("Now the next part, please")
		default:
			l.stumble(random, file)
		}
	}
	return l
}

func (l *Log) stumble(random *rand.Rand, file string) {
	failures := [][3]string{
		{"Bash", "npm test", "Exit code 1\n2 failing"},
		{"Bash", "git push --force", "PreToolUse:Bash hook error: [guard.sh]: no forced pushes"},
		{"Bash", "npm install", "This command requires approval"},
		{"Bash", "echo 'a", "Exit code 2\nbash: -c: line 1: unexpected EOF while looking for matching `''"},
		{"Bash", "make all", "Command timed out after 2m 0s"},
		{"Read", file, "<tool_use_error>File does not exist.</tool_use_error>"},
		{"Read", file, "<tool_use_error>Sibling tool call errored</tool_use_error>"},
		{"Edit", file, "<tool_use_error>String to replace not found in file.</tool_use_error>"},
		{"Edit", file, "The user doesn't want to proceed with this tool use."},
		{"Task", "Survey the code", "Maximum number of concurrent subagents reached"},
	}
	choice := random.IntN(len(failures) + 1)
	if choice == len(failures) {
		l.Succeed("Edit", "/srv/other/main.go", "The file has been updated.")
		return
	}
	for range max(1, random.IntN(10)-5) {
		l.Fail(failures[choice][0], failures[choice][1], failures[choice][2])
	}
}
