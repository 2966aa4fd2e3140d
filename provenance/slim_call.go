package provenance

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/testcommand"
	"github.com/git-ctx/ctx/provenance/internal/lines"
)

// text returns text with short paths and without secrets.
func (s *slimmer) text(text string) string {
	if text == "" {
		return ""
	}
	for _, root := range s.roots {
		text = shortenFolder(text, root, "", ".")
	}
	return s.Clean(shortenFolder(text, s.Home, "~/", "~"))
}

func (s *slimmer) call(step Step, abandoned bool) *Call {
	call := step.Call
	slim := &Call{Tool: call.Tool, Action: call.Action, Outcome: call.Outcome, Ended: call.Ended, ExitCode: call.ExitCode, Commit: call.Commit}
	if dir, inside := s.roots.relative(call.Dir); inside && dir != "." {
		slim.Dir = s.Clean(dir)
	}
	guarded := s.placeOf(step) == bothPlaces || s.concernsExcluded(call)
	slim.Target = s.target(call, guarded)
	if guarded {
		return slim
	}
	if call.Outcome == Failed && !s.mayPrintGuarded(call) {
		slim.Output = tellingPart(s.text(call.Output))
	} else if call.Outcome == Succeeded && call.Action == ActionCommand {
		slim.Output = s.testVerdict(call)
	}
	slim.Excerpts = slices.Clone(call.Excerpts)
	if call.Outcome == Failed || abandoned && !s.Keep[step.ID] {
		slim.Excerpts = append(slim.Excerpts, s.excerpts(call.Edits)...)
	}
	return slim
}

// testVerdict keeps a test runner's own result, where a pipe hides its status.
func (s *slimmer) testVerdict(call *Call) string {
	if testcommand.Verdict(call.Target, call.Output) == "" || s.mayPrintGuarded(call) {
		return ""
	}
	// Cutting the output first could leave half a secret, so it is read again when clean.
	return clip(testcommand.Verdict(call.Target, s.text(call.Output)), maxExcerpt)
}

// target keeps only a path or a program's name if the call is guarded.
func (s *slimmer) target(call *Call, guarded bool) string {
	switch {
	case call.Action == ActionEdit || call.Action == ActionRead && !strings.Contains(call.Target, "://"):
		names := []string{call.Target}
		for _, edit := range call.Edits {
			names = append(names, edit.Path)
		}
		for _, name := range names {
			if relative, inside := s.roots.relative(name); inside && name != "" {
				return clip(s.Clean(relative), maxTarget)
			}
		}
		return ""
	case call.Action == ActionCommand:
		command := withoutHeredocs(s.text(call.Target))
		if guarded {
			command = ProgramOnly(command)
		}
		if s.Budget == 0 {
			return command
		}
		return clip(command, maxTarget)
	}
	return clip(s.text(call.Target), maxTarget)
}

func (s *slimmer) excerpts(edits []Edit) []Excerpt {
	var excerpts []Excerpt
	for _, edit := range edits {
		name, inside := s.roots.relative(edit.Path)
		if !inside || edit.Observed || len(excerpts) == maxExcerpts {
			continue
		}
		// A secret may span lines, so each side is cleaned whole.
		before, after := sidesOf(edit)
		if fresh := freshLines(s.text(before), s.text(after)); len(fresh) > 0 {
			excerpts = append(excerpts, Excerpt{s.Clean(name), clip(strings.Join(fresh, "\n"), maxExcerpt)})
		}
	}
	return excerpts
}

// sidesOf returns the text that an edit takes out and the text that it puts in.
func sidesOf(edit Edit) (before, after string) {
	switch {
	case edit.Op == OpWrite && edit.Before != nil:
		return *edit.Before, edit.New
	case edit.Op == OpWrite || edit.Op == OpReplace:
		return edit.Old, edit.New
	}
	var old, new []string
	for _, hunk := range replayHunks(edit.Hunks) {
		old, new = append(old, hunk.Old...), append(new, hunk.New...)
	}
	return strings.Join(old, "\n"), strings.Join(new, "\n")
}

// freshLines returns the lines of after that say something and are not in before.
func freshLines(before, after string) []string {
	had := lines.Count(lines.NewText(lines.Split(before)).Keys)
	return slices.DeleteFunc(lines.Split(after), func(line string) bool { return lines.Trivial(line) || had[lines.KeyOf(line)] > 0 })
}

// abandonedEdits marks the calls whose every line a later edit took out again.
// Other edits that a commit lacks may be work that is not committed yet.
func abandonedEdits(steps []Step) []bool {
	type fileLine struct {
		path string
		key  lines.Key
	}
	abandoned, removed := make([]bool, len(steps)), map[fileLine]bool{}
	for i, step := range slices.Backward(steps) {
		if step.Call == nil || step.Call.Outcome != Succeeded {
			continue
		}
		wrote, lasted := false, false
		for _, edit := range step.Call.Edits {
			before, after := sidesOf(edit)
			for _, line := range freshLines(before, after) {
				wrote, lasted = true, lasted || !removed[fileLine{edit.Path, lines.KeyOf(line)}]
			}
			for _, line := range freshLines(after, before) {
				removed[fileLine{edit.Path, lines.KeyOf(line)}] = true
			}
		}
		abandoned[i] = wrote && !lasted
	}
	return abandoned
}

// ShortID returns the same for a step's id before and after slimming.
func ShortID(id string) string { return shortID(id) }
