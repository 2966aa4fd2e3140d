package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

const (
	patchApplied = "Success. Updated the following files"
	patchRefused = "apply_patch verification failed"
)

// An output is what a tool told the model. It has no flag for failure.
type output struct {
	text     string
	started  bool // a process was started, or written to
	exitCode int
	process  string // its id, while it runs on
}

// parseOutput takes apart the forms that Codex has used: an object, or text
// with a header that ends in "Output:".
func parseOutput(text string) output {
	if strings.HasPrefix(text, "{") {
		if out, ok := parseObjectOutput(lazyjson.Parse([]byte(text))); ok {
			return out
		}
	}
	header, body, found := strings.Cut(text, "\nOutput:\n")
	if !found || !strings.Contains(header, "Wall time") {
		return output{text: text}
	}
	out := output{text: body, started: true}
	for line := range strings.SplitSeq(header, "\n") {
		switch last := strings.LastIndexByte(line, ' ') + 1; line[:last] {
		case "Exit code: ", "Process exited with code ":
			out.exitCode, _ = strconv.Atoi(line[last:])
		case "Process running with session ID ":
			out.process = line[last:]
		}
	}
	return out
}

func parseObjectOutput(object lazyjson.Value) (output, bool) {
	if object.Get("value").IsObject() {
		object = object.Get("value") // from Promise.allSettled
	}
	exit := cmp.Or(object.Any("exit_code"), object.Get("metadata", "exit_code"))
	out := output{text: object.Get("output").String(), started: true, exitCode: int(exit.Int())}
	if process := object.Get("session_id"); process.Exists() && !exit.Exists() {
		out.process = strings.Trim(string(process.Raw()), `"`)
	}
	return out, exit.Exists() || object.Get("wall_time_seconds").Exists()
}

func (o output) result(failed bool) source.Result {
	return source.Result{Failed: failed, ExitCode: o.exitCode, Output: func() string { return o.text }}
}

// failed reports whether the output shows that a call failed, exit code aside.
func (o output) failed(call *provenance.Call) bool {
	switch {
	case isServed(call.Tool):
	case call.Action == provenance.ActionEdit:
		return !strings.Contains(o.text, patchApplied)
	case call.Action == provenance.ActionCommand:
		return !o.started
	}
	refusals := []string{
		"aborted", "err: ", "failed to parse function arguments", "unsupported call", "unsupported custom tool call",
		"tool call error", "unable to locate image", "collab spawn failed", "write_stdin failed",
	}
	return slices.ContainsFunc(refusals, func(start string) bool { return strings.HasPrefix(o.text, start) })
}
