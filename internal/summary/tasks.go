package summary

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/provenance"
)

// A request is a prompt that says something, and all that follows it up to the
// next such prompt. A "yes, do it" so belongs to the request that it answers.
type request struct {
	Task
	changed  bool // it led to a change
	shipped  bool // it committed or pushed, and so ended a piece of work
	answered bool // Reported came after its last change
}

// selfContained is the length in bytes below which a prompt may lean on the one
// before, as "use the second design" does.
const selfContained = 40

// tasks returns the requests that led to changes, or all if none did. Written
// has the lines that each call left in the net diff.
func tasks(steps []provenance.Step, written map[string]int) []Task {
	requests := splitRequests(steps, written)
	anyChanged := slices.ContainsFunc(requests, func(r request) bool { return r.changed })
	found := []Task{}
	for i, r := range requests {
		if anyChanged && !r.changed || r.Asked == "" && r.Reported == "" {
			continue
		}
		if r.changed && len(r.Asked) < selfContained && i > 0 && !requests[i-1].changed && !requests[i-1].shipped {
			r.Asked = strings.TrimSpace(requests[i-1].Asked + "\n" + r.Asked)
		}
		found = append(found, r.Task)
	}
	return found
}

func splitRequests(steps []provenance.Step, written map[string]int) []request {
	requests := []request{{}}
	for _, step := range steps {
		current := &requests[len(requests)-1]
		lines, survives := written[step.ID]
		switch {
		case survives || step.Call != nil && step.Call.Action == provenance.ActionEdit && step.Call.Outcome == provenance.Succeeded:
			current.Lines, current.changed, current.answered = current.Lines+lines, true, false
		case step.Call != nil:
			current.shipped = current.shipped || strings.Contains(step.Call.Target, "git commit") || strings.Contains(step.Call.Target, "git push")
		case step.Thread != "": // a subagent's prompt and answer are not the person's conversation
		case step.Kind == provenance.Prompt:
			if asked := query.Substance(step.Text); asked != "" {
				requests = append(requests, request{Task: Task{Asked: asked}})
			}
		case step.Kind == provenance.Closing && !current.answered:
			// Later ones answer "commit it", and say little of the change.
			current.Reported, current.answered = strings.TrimSpace(step.Text), current.changed
		}
	}
	return requests
}
