package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance"
)

// A Story is the steps around the one that wrote a line. Any of them may be missing.
type Story struct {
	Transcript *Transcript
	// Prompts ends with the prompt of the edit's turn. If that is a short reply, the
	// message that it answers comes first, and for a mere "yes" the earlier prompt too.
	Prompts   []Step
	Reasoning *Step  // the last thought or message before the edit
	Failures  []Step // the turn's calls that failed before the edit
	Abandoned []Step // the turn's earlier edits of the file, of which nothing was committed
	Edit      *Step
	Test      *Step // the first test that ran after the edit
	// Retest is the turn's last test, if Test failed.
	Retest *Step
}

// tell finds the story of a source. For a transcript that claims no lines, it
// has the task and the failures.
func tell(show *Show, source provenance.Source) Story {
	story := Story{Transcript: &show.Transcripts[0]}
	if source.Origin.Credited() {
		i := slices.IndexFunc(show.Transcripts, func(t Transcript) bool { return t.Session.ID == source.Session })
		if i < 0 {
			return Story{}
		}
		story.Transcript = &show.Transcripts[i]
	}
	steps, raw := story.Transcript.Steps, story.Transcript.Session.Steps
	edit := slices.IndexFunc(steps, func(step Step) bool { return step.Number == show.Focus })
	if edit < 0 {
		story.Prompts = matching(steps, func(step Step) bool { return isPrompt(*step.Step) })
		if !source.Origin.Credited() {
			story.Failures = matching(steps, Step.Failed)
		}
		return story
	}
	prompt := promptBefore(raw, edit)
	story.Edit, story.Prompts = &steps[edit], asked(story.Transcript, prompt)
	story.lookBack(steps[prompt+1 : edit])
	story.lookAhead(steps[edit+1:])
	return story
}

func asked(transcript *Transcript, prompt int) []Step {
	if prompt < 0 {
		return nil
	}
	steps := transcript.Steps
	assents := Substance(steps[prompt].Text) == ""
	var lead []Step
	if earlier := promptBefore(transcript.Session.Steps, prompt); assents && earlier >= 0 {
		lead = append(lead, steps[earlier])
	}
	if prompt > 0 && steps[prompt-1].IsMessage() && (assents || answers(steps[prompt], steps[prompt-1])) {
		lead = append(lead, steps[prompt-1])
	}
	return append(lead, steps[prompt])
}

// answers reports whether a prompt is a short reply, such as "use the cache then",
// to a message that asks something or lists things.
func answers(prompt, message Step) bool {
	const short = 60 // bytes
	return len(prompt.Text) <= short && strings.ContainsAny(strings.TrimSpace(message.Text), "?？\n")
}

// IsMessage reports whether the step is something that the agent said to the person.
func (s Step) IsMessage() bool { return s.Kind == provenance.Message || s.Kind == provenance.Closing }

// LastTest returns the last of the story's tests and its result, or nil and "".
func (s Story) LastTest() (*Step, TestResult) {
	test := cmp.Or(s.Retest, s.Test)
	if test == nil {
		return nil, ""
	}
	return test, TestResultOf(test.Call)
}

func (s *Story) lookBack(turn []Step) {
	for i, step := range turn {
		switch {
		case step.Failed():
			s.Failures = append(s.Failures, step)
		case step.Call == nil:
			// A thought explains more than the announcement that follows it.
			follows := i > 0 && s.Reasoning == &turn[i-1] && turn[i-1].Kind == provenance.Reasoning && step.Kind != provenance.Reasoning
			if step.Thread == s.Edit.Thread && step.Kind != provenance.Prompt && step.Text != "" && !follows {
				s.Reasoning = &turn[i]
			}
		case len(step.Call.Excerpts) > 0 && len(step.Wrote) == 0 && step.Call.Target == s.Edit.Call.Target:
			s.Abandoned = append(s.Abandoned, step)
		}
	}
}

func (s *Story) lookAhead(later []Step) {
	for i, step := range later {
		if isPrompt(*step.Step) && s.Test != nil {
			return
		}
		if !RunsTests(step.Call) {
			continue
		}
		if s.Test == nil {
			s.Test = &later[i]
		} else if s.Test.Failed() || TestResultOf(s.Test.Call) == TestFailed {
			s.Retest = &later[i]
		}
	}
}

func matching(steps []Step, wanted func(Step) bool) []Step {
	var found []Step
	for _, step := range steps {
		if wanted(step) {
			found = append(found, step)
		}
	}
	return found
}
