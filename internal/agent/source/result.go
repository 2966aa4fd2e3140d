package source

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// How much of a result's text is kept, half from each end.
const (
	successOutput = 4 << 10
	failureOutput = 16 << 10
	shownOutput   = 128 << 10 // of a file that was read
	secretOutput  = 256 << 10 // redaction learns the values in it
)

const clipMark = "\n[…]\n"

// A Result is how a call ended.
type Result struct {
	Failed   bool
	ExitCode int // any but 0 is a failure too
	Ended    time.Time
	Output   func() string  // may be nil; not called if the text would be dropped
	Detail   lazyjson.Value // whatever else the agent logged, which may hold a person's answers
}

// AfterEcho returns the result of a command whose output starts by repeating it, and
// ends with its exit code. That is taken unless the log has the code elsewhere.
func (r Result) AfterEcho(call *provenance.Call, hasCode bool) Result {
	if call.Action == provenance.ActionCommand {
		output := strings.TrimPrefix(r.Output(), "Command: "+call.Target+"\n")
		if r.Output = func() string { return output }; !hasCode {
			r.ExitCode = ExitCodeAfter("\nExit Code: ", output)
		}
	}
	return r
}

// Apply records the result in a call whose Action and Target are set.
func (r Result) Apply(call *provenance.Call) {
	call.Outcome, call.ExitCode, call.Ended = provenance.Succeeded, r.ExitCode, r.Ended
	limit := successOutput
	if r.Failed || r.ExitCode != 0 {
		call.Outcome, limit = provenance.Failed, failureOutput
	} else if call.Action == provenance.ActionEdit || call.Action == provenance.ActionRead && !redact.IsSecretFile(call.Target) {
		return
	}
	if r.Output == nil {
		return
	}
	output := r.Output()
	if call.Action == provenance.ActionCommand && call.Commit == "" && strings.Contains(call.Target, "git") {
		call.Commit = commitIn(output)
	}
	if len(output) > limit && redact.RevealsSecrets(call) {
		limit = secretOutput
	}
	call.Output = clip(output, limit)
	if len(output) > limit && checksCode(call) {
		call.Output = withFaults(call.Output, output)
	}
}

// checksCode reports whether a call's output may tell of a failure that its status hides.
func checksCode(call *provenance.Call) bool {
	return call.Action == provenance.ActionCommand && testcommand.Checks(call.Target)
}

// withFaults puts the failing tests and compiler's errors that were clipped back in.
func withFaults(clipped, whole string) string {
	const longest, searched = 400, 1 << 20
	lost := slices.DeleteFunc(testcommand.Faults(clip(whole, searched)), func(line string) bool { return len(line) > longest || strings.Contains(clipped, line) })
	if len(lost) == 0 {
		return clipped
	}
	return strings.Replace(clipped, clipMark, clipMark+strings.Join(lost, "\n")+clipMark, 1)
}

// showedMore reports whether a call showed text of which its Output lacks some.
func showedMore(call *provenance.Call) bool {
	return call.Action == provenance.ActionRead && call.Outcome == provenance.Succeeded || strings.Contains(call.Output, clipMark)
}

// ExitCodeAfter returns the number that follows the last label in output, or 0.
func ExitCodeAfter(label, output string) int {
	i := strings.LastIndex(output, label)
	if i < 0 {
		return 0
	}
	rest := output[i+len(label):]
	code, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))])
	return code
}

// clip keeps the ends of a long text. It cuts between lines or words where it
// can, because redaction would not recognise half a secret.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	head, tail := text[:limit/2], text[len(text)-limit/2:]
	for _, separator := range []string{"\n", " "} {
		if i := strings.LastIndex(head, separator); i > len(head)/2 {
			head = head[:i]
			break
		}
	}
	for _, separator := range []string{"\n", " "} {
		if i := strings.Index(tail, separator); 0 <= i && i < len(tail)/2 {
			tail = tail[i+1:]
			break
		}
	}
	if text = head + clipMark + tail; !utf8.ValidString(text) {
		return strings.ToValidUTF8(text, "")
	}
	return text
}

// commitIn returns the last commit that git announced in output, in a line such
// as "[main (root-commit) 1a2b3c4] Subject". Some agents label the first line.
func commitIn(output string) (commit string) {
	const minLength, maxLength = 7, 64
	for text := range strings.Lines(output) {
		text = strings.TrimPrefix(strings.TrimPrefix(text, "Stdout: "), "Output: ")
		if !strings.HasPrefix(text, "[") {
			continue
		}
		label, _, closed := strings.Cut(text, "] ")
		space := strings.LastIndexByte(label, ' ')
		id := label[space+1:]
		if closed && space > 1 && minLength <= len(id) && len(id) <= maxLength && strings.Trim(id, "0123456789abcdef") == "" {
			commit = id
		}
	}
	return strings.Clone(commit)
}
