package slim

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lines"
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

func (s *slimmer) call(step provenance.Step, abandoned bool) *provenance.Call {
	call := step.Call
	slim := &provenance.Call{Tool: call.Tool, Action: call.Action, Outcome: call.Outcome, Ended: call.Ended, ExitCode: call.ExitCode, Commit: call.Commit}
	if dir, inside := s.roots.Relative(call.Dir); inside && dir != "." {
		slim.Dir = s.Clean(dir)
	}
	guarded := s.placeOf(step) == bothPlaces || s.concernsExcluded(call)
	slim.Target = s.target(call, guarded)
	if guarded {
		return slim
	}
	slim.Output = s.output(call)
	slim.Excerpts = slices.Clone(call.Excerpts)
	if call.Outcome == provenance.Failed || abandoned && !s.Keep[step.ID] {
		slim.Excerpts = append(slim.Excerpts, s.excerpts(call.Edits)...)
	}
	return slim
}

// target keeps only a path or a program's name if the call is guarded.
func (s *slimmer) target(call *provenance.Call, guarded bool) string {
	switch {
	case call.Action == provenance.ActionEdit || call.Action == provenance.ActionRead && !strings.Contains(call.Target, "://"):
		names := []string{call.Target}
		for _, edit := range call.Edits {
			names = append(names, edit.Path)
		}
		for _, name := range names {
			if relative, inside := s.roots.Relative(name); inside && name != "" {
				return clip(s.Clean(relative), maxTarget)
			}
		}
		return ""
	case call.Action == provenance.ActionCommand:
		cleaned := provenance.CommandOf(call)
		cleaned.Text = s.text(call.Target)
		command := cleaned.WithoutBodies(ellipsis)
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

func (s *slimmer) excerpts(edits []provenance.Edit) []provenance.Excerpt {
	var excerpts []provenance.Excerpt
	for _, edit := range edits {
		name, inside := s.roots.Relative(edit.Path)
		if !inside || edit.Observed || len(excerpts) == maxExcerpts {
			continue
		}
		// A secret may span lines, so each side is cleaned whole.
		before, after := sidesOf(edit)
		if fresh := freshLines(s.text(before), s.text(after)); len(fresh) > 0 {
			excerpts = append(excerpts, provenance.Excerpt{Path: s.Clean(name), Text: clip(strings.Join(fresh, "\n"), maxExcerpt)})
		}
	}
	return excerpts
}

// sidesOf returns the text that an edit takes out and the text that it puts in.
func sidesOf(edit provenance.Edit) (before, after string) {
	switch {
	case edit.Op == provenance.OpWrite && edit.Before != nil:
		return *edit.Before, edit.New
	case edit.Op == provenance.OpWrite || edit.Op == provenance.OpReplace:
		return edit.Old, edit.New
	}
	var old, new []string
	for _, hunk := range edit.Hunks {
		for _, line := range hunk.Lines {
			if line != "" && (line[0] == ' ' || line[0] == '-') {
				old = append(old, line[1:])
			}
			if line != "" && (line[0] == ' ' || line[0] == '+') {
				new = append(new, line[1:])
			}
		}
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
func abandonedEdits(steps []provenance.Step) []bool {
	type fileLine struct {
		path string
		key  lines.Key
	}
	abandoned, removed := make([]bool, len(steps)), map[fileLine]bool{}
	for i, step := range slices.Backward(steps) {
		if step.Call == nil || step.Call.Outcome != provenance.Succeeded {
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
