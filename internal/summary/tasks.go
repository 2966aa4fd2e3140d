package summary

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/provenance"
)

// A request is a prompt that says something, and all that follows it up to the
// next such prompt. A "yes, do it" so belongs to the request that it answers.
type request struct {
	Task
	changed  bool // it led to a change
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
		if r.changed && len(r.Asked) < selfContained && i > 0 && !requests[i-1].changed {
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
		case step.Thread != "": // a subagent's prompt and answer are not the person's conversation
		case step.Kind == provenance.Prompt:
			if asked := substance(step.Text); asked != "" {
				requests = append(requests, request{Task: Task{Asked: asked}})
			}
		case step.Kind == provenance.Closing && !current.answered:
			// Later ones answer "commit it", and say little of the change.
			current.Reported, current.answered = strings.TrimSpace(step.Text), current.changed
		}
	}
	return requests
}

// assent is the words of a prompt that only lets the agent go on.
const assent = " y yes yeah yep yup ok okay k sure fine good great nice perfect cool lgtm right correct agreed approved" +
	" no nope go ahead on do it that this these them all the a and then now please pls thanks thank you looks sounds to me" +
	" continue proceed resume retry try again keep going next done let lets s commit push ship change changes work your" +
	" ja oui si sí sim da да hazlo dale weiter 好 好的 是 是的 可以 继续 はい 続けて 네 "

// substance returns what a prompt asks for, or "" for one that says nothing by
// itself. Of a slash command, only a sentence after it counts.
func substance(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if fields := strings.Fields(prompt); len(fields) > 0 && isSlashCommand(fields[0]) {
		const sentence = 4 // words
		if len(fields) <= sentence {
			return ""
		}
		prompt = strings.TrimSpace(strings.TrimPrefix(prompt, fields[0]))
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !strings.Contains(assent, " "+word+" ") {
			return prompt
		}
	}
	return ""
}

func isSlashCommand(word string) bool {
	name, slashed := strings.CutPrefix(word, "/")
	return slashed && !strings.ContainsAny(name, "/.") // else it is a path
}
