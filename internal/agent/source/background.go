package source

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

var (
	// runsOn is how agents say, in a result's first or last line, that a command has not ended.
	runsOn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:Output: )?(?:(?:Command|<command) .{0,120}?(?:(?:in|to) (?:the |detached )?background|backgrounded|is still running)|` +
			`Background (?:command|shell|process) started)`)
	})
	handleIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:\bP?ID|shellId|sessionId|task_id): ([\w-]+)`) })
)

// leavesRunning reports whether a result only says that a command goes on. The call then
// stays pending, for [Builder.FinishLate].
func (b *Builder) leavesRunning(id string, call *provenance.Call, result Result) bool {
	if call.Action != provenance.ActionCommand || call.Outcome != provenance.Pending || result.Failed || result.ExitCode != 0 || result.Output == nil {
		return false
	}
	output := strings.TrimSpace(result.Output())
	first, _, _ := strings.Cut(output, "\n")
	for _, line := range [...]string{first, output[strings.LastIndexByte(output, '\n')+1:]} {
		if !strings.Contains(line, "ackground") && !strings.Contains(line, "still running") || !runsOn().MatchString(line) {
			continue
		}
		if handle := handleIn().FindStringSubmatch(line); handle != nil {
			b.renamed[handleName(handle[1])] = b.latest(id)
		}
		if !testcommand.Checks(call.Target) { // a server would hold the segment open for nothing
			b.Release(id)
		}
		return true
	}
	return false
}

func handleName(handle string) string { return "\x00running " + handle }

// FinishLate gives its result to a command that ran on under a handle, such as a task's
// id. A bare notice is followed by the output if the agent asks for it; nothing else is changed later.
func (b *Builder) FinishLate(handle string, result Result) {
	if call := b.Lookup(handleName(handle)); call != nil && (call.Outcome == provenance.Pending || call.Output == "" && result.Output != nil) {
		if !call.Ended.IsZero() {
			result.Ended = call.Ended
		}
		b.Finish(handleName(handle), result)
	}
}
