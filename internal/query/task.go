package query

import (
	"cmp"

	"github.com/git-ctx/ctx/internal/wording"
	"github.com/git-ctx/ctx/provenance"
)

// Task says in a line what the agents were asked, or is empty.
func (c *Commit) Task() string {
	for _, session := range c.Sessions() {
		if task := c.TaskOf(session); task != "" {
			return task
		}
	}
	return ""
}

// TaskOf says in a line what one session was asked. A note also has prompts that
// only lead up to the commit, so this is the turn that wrote most of its lines.
func (c *Commit) TaskOf(session provenance.Session) string {
	lines := map[string]int{} // by call
	for _, file := range c.Files {
		for _, line := range file.Added {
			if line.Session == session.ID {
				lines[line.Call]++
			}
		}
		for _, deletion := range file.Deleted {
			if deletion.Session == session.ID {
				lines[deletion.Call] += deletion.Lines
			}
		}
	}
	best, most, inTurn := -1, 0, 0
	for i, step := range session.Steps {
		if isPrompt(step) {
			inTurn = 0
		}
		if inTurn += lines[step.ID]; inTurn > most {
			best, most = i, inTurn
		}
	}
	return taskAt(session, best)
}

// taskOf says in a line what a session as a whole was asked: its title, or else the
// first of its prompts that is more than a "yes".
func taskOf(session provenance.Session) string {
	task, first := session.Title, ""
	for _, step := range session.Steps {
		if task != "" {
			break
		}
		if isPrompt(step) {
			task, first = Substance(step.Text), cmp.Or(first, step.Text)
		}
	}
	return wording.OneLine(cmp.Or(task, first))
}

// taskAt returns the last prompt before a step that is more than a "yes".
func taskAt(session provenance.Session, step int) string {
	for i := promptBefore(session.Steps, step); i >= 0; i = promptBefore(session.Steps, i) {
		if task := Substance(session.Steps[i].Text); task != "" {
			return wording.OneLine(task)
		}
	}
	return taskOf(session)
}

func isPrompt(step provenance.Step) bool { return step.Kind == provenance.Prompt && step.Thread == "" }

// promptBefore returns the index of the last prompt before a step, or -1.
func promptBefore(steps []provenance.Step, index int) int {
	for index--; index >= 0; index-- {
		if isPrompt(steps[index]) {
			return index
		}
	}
	return -1
}
