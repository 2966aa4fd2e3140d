package summary

import (
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
)

// tasks returns the requests that led to changes, or all if the notes name no call,
// and the report that came after the last change.
func (s *session) tasks() (found []Task, report string) {
	c, found := s.talk, []Task{}
	all := c.Work(s.changes)
	if len(all) == 0 {
		for _, r := range c.Requests {
			if r.Move() < intent.Nudge || r.Prompt < 0 {
				all = append(all, intent.Work{Request: r, Last: r.Start})
			}
		}
	}
	last, lines := -1, s.linesByRequest()
	for _, work := range all {
		task := Task{Task: s.taskOf(work), Lines: lines[work.Request], Quotes: []Quote{}}
		for _, quote := range c.Asks(work.Last, prose.Focus{}) {
			task.Quotes = append(task.Quotes, Quote{quote.Role, quote.Text})
		}
		task.Asked = askedIn(task, work.Request)
		if closing := c.Report(work.Last); closing >= 0 {
			task.Reported = strings.TrimSpace(c.Steps[closing].Text)
		}
		if work.Last > last {
			last, report = work.Last, task.Reported
		}
		if task.Asked != "" || task.Reported != "" {
			found = append(found, task)
		}
	}
	return found, report
}

// taskOf goes by the subject of the work's own commit, as ctx log does.
func (s *session) taskOf(work intent.Work) string {
	return work.Task(s.commitOf[s.Steps[work.Last].ID].subject)
}

// askedIn returns the prompt if it says what is wanted, and else the task.
func askedIn(task Task, r *intent.Request) string {
	if r.Move() == intent.Direct && r.Asked() != "" {
		return strings.TrimSpace(r.Asked())
	}
	return task.Task
}

func (s *session) linesByRequest() map[*intent.Request]int {
	lines := map[*intent.Request]int{}
	for i, step := range s.Steps {
		if count := s.byCall[step.ID]; count > 0 {
			lines[s.talk.Behind(i)] += count
		}
	}
	return lines
}
