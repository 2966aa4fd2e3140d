package query

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A Story is the steps around the one that wrote a line. Any of them may be missing.
type Story struct {
	Transcript *Transcript
	Task       string
	Reason     []Quote
	Failures   []Step // the calls that failed on the way to the edit
	Abandoned  []Step // the request's earlier edits of the file, of which nothing was committed
	Edit       *Step
	Test       *Step // the first test that ran after the edit
	// Retest is the request's last test, if Test failed.
	Retest *Step

	request *intent.Request
}

// A Quote is the part of a step's text that tells why.
type Quote struct {
	Role intent.Role
	Step Step
	Text string
}

// Quoted returns the steps that are quoted in any of some roles.
func (s Story) Quoted(roles ...intent.Role) (steps []Step) {
	for _, quote := range s.Reason {
		if slices.Contains(roles, quote.Role) {
			steps = append(steps, quote.Step)
		}
	}
	return steps
}

// Prompts returns the steps by which the work was asked for.
func (s Story) Prompts() []Step {
	return slices.DeleteFunc(s.Quoted(intent.RoleEarlier, intent.RoleOffered, intent.RoleAsked, intent.RolePlan), func(step Step) bool {
		return step.Kind == provenance.Plan
	})
}

// tell finds the story of a line. For a transcript that claims no lines, it
// has the prompts and the failures.
func tell(show *Show, line BlameLine) Story {
	story := Story{Transcript: &show.Transcripts[0]}
	if line.Origin.Credited() {
		i := slices.IndexFunc(show.Transcripts, func(t Transcript) bool { return t.Session.ID == line.Session })
		if i < 0 {
			return Story{}
		}
		story.Transcript = &show.Transcripts[i]
	}
	steps, conversation := story.Transcript.Steps, intent.Read(story.Transcript.Session.Steps)
	edit := conversation.Find(line.Call)
	if edit < 0 || steps[edit].Call == nil {
		story.tellWithoutEdit(conversation, line)
		return story
	}
	story.Edit, story.request = &steps[edit], conversation.Behind(edit)
	story.Task = show.Commits[0].taskBehind(line.Source)
	focus := focusOn(line, steps[edit])
	for _, quote := range conversation.Reason(edit, focus) {
		story.Reason = append(story.Reason, Quote{quote.Role, steps[quote.Step], quote.Text})
	}
	story.lookBack(steps[conversation.At(edit).Start:edit], focus)
	story.lookAhead(conversation, edit)
	return story
}

func (s *Story) tellWithoutEdit(conversation *intent.Conversation, line BlameLine) {
	const mostPrompts, room = 3, 400
	s.Task = s.Transcript.Task
	for _, r := range conversation.Requests {
		if r.Prompt >= 0 && r.Move() < intent.Nudge && len(s.Reason) < mostPrompts {
			s.Reason = append(s.Reason, Quote{intent.RoleAsked, s.Transcript.Steps[r.Prompt], prose.Digest(r.Asked(), room)})
		}
	}
	for _, step := range s.Transcript.Steps {
		if step.Failed() && !line.Origin.Credited() {
			s.Failures = append(s.Failures, step)
		}
	}
}

// focusOn describes a line by its words, those of the lines that were written around it, and its file.
func focusOn(line BlameLine, edit Step) prose.Focus {
	const near, far = 3, 12 // lines
	place := line.Written
	name := path.Base(place.Path)
	focus := prose.Focus{Names: []string{name, "L" + strconv.Itoa(place.Number)}, Terms: prose.Terms{}.Add(strings.TrimSuffix(name, path.Ext(name)), 0.7).Add(line.Text, 1.5)}
	for _, written := range edit.Wrote {
		for _, other := range written.Lines {
			if distance := max(other.Number-place.Number, place.Number-other.Number); written.Path == place.Path && distance <= near {
				focus.Terms.Add(other.Text, 0.8)
			} else if written.Path == place.Path && distance <= far {
				focus.Terms.Add(other.Text, 0.4)
			}
		}
	}
	return focus
}

// LastTest returns the last of the story's tests and its result, or nil and "".
func (s Story) LastTest() (*Step, TestResult) {
	test := cmp.Or(s.Retest, s.Test)
	if test == nil {
		return nil, ""
	}
	return test, TestResultOf(test.Call)
}

// lookBack keeps the failures that name the file, and the tests that failed since
// the agent last changed another file.
func (s *Story) lookBack(earlier []Step, focus prose.Focus) {
	adjacent := true
	for _, step := range slices.Backward(earlier) {
		call := step.Call
		switch {
		case call == nil || step.Thread != s.Edit.Thread:
		case step.Failed():
			if focus.NamedIn(call.Target) || focus.NamedIn(call.Output) || adjacent && RunsTests(call) {
				s.Failures = slices.Insert(s.Failures, 0, step)
			}
		case call.Target != s.Edit.Call.Target:
			adjacent = adjacent && call.Action != provenance.ActionEdit
		case len(call.Excerpts) > 0 && len(step.Wrote) == 0:
			s.Abandoned = slices.Insert(s.Abandoned, 0, step)
		}
	}
}

// lookAhead stops where another request begins to change things.
func (s *Story) lookAhead(conversation *intent.Conversation, edit int) {
	steps := s.Transcript.Steps
	for i := edit + 1; i < len(steps); i++ {
		step := &steps[i]
		switch other := conversation.At(i) != conversation.At(edit); {
		case step.Call == nil || step.Thread != "" && step.Thread != s.Edit.Thread:
		case other && (s.Test != nil || step.Call.Action == provenance.ActionEdit && step.Call.Target != s.Edit.Call.Target && conversation.Behind(i) != s.request):
			return
		case !RunsTests(step.Call):
		case s.Test == nil:
			s.Test = step
		case s.Test.Failed() || TestResultOf(s.Test.Call) == TestFailed:
			s.Retest = step
		}
	}
}
