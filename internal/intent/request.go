// Package intent says what a session was for. It reads the steps as a list of
// requests, each with what it leaned on, and is the one place that does: slimming
// and every view ask it. It calls no model, and only quotes. Start with [Read].
package intent

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A Conversation is a session's steps, divided into requests.
type Conversation struct {
	Steps    []provenance.Step
	Requests []*Request

	owners []*Request // by step
}

// A Request is a prompt and the steps that follow it. Its numbers index the
// conversation's steps, and are -1 where there is no such step.
type Request struct {
	Start, End int
	Prompt     int
	Closing    int // the message that ended it

	conversation *Conversation
	before       *Request
	reading      *reading
}

// Read divides steps into requests. What their words mean is worked out only when asked.
func Read(steps []provenance.Step) *Conversation {
	c, starters := &Conversation{Steps: steps, owners: make([]*Request, len(steps))}, map[string]*Request{}
	var r *Request
	for i, step := range steps {
		if prompts := IsPrompt(step); prompts || r == nil {
			r = &Request{Start: i, Prompt: -1, Closing: -1, conversation: c, before: r}
			if c.Requests = append(c.Requests, r); prompts {
				r.Prompt = i
			}
		}
		switch c.owners[i], r.End = r, i+1; {
		case step.Thread != "":
			if starters[step.Thread] == nil || step.Kind == provenance.Brief {
				starters[step.Thread] = r
			}
			c.owners[i] = starters[step.Thread]
		case step.Kind == provenance.ToolCall:
			r.Closing = -1
		// A message that ends in a colon announces a call that is not logged yet.
		case step.Kind == provenance.Closing || step.Kind == provenance.Message && !strings.HasSuffix(strings.TrimSpace(step.Text), ":"):
			r.Closing = i
		}
	}
	return c
}

// IsPrompt reports whether a step starts a request. A teammate agent has a brief for one.
func IsPrompt(step provenance.Step) bool {
	return step.Thread == "" && (step.Kind == provenance.Brief || step.Kind == provenance.Prompt && !prose.IsNotice(step.Text))
}

// IsPersons reports whether a step is a person's own words.
func IsPersons(step provenance.Step) bool {
	return step.Kind == provenance.Prompt && !prose.IsNotice(step.Text) || step.Kind == provenance.Answer || step.Kind == provenance.Refusal
}

// At returns the request that a step is part of. A subagent may work on through later prompts.
func (c *Conversation) At(step int) *Request { return c.owners[step] }

// Find returns the index of the step with an id, or -1.
func (c *Conversation) Find(id string) int {
	return slices.IndexFunc(c.Steps, func(step provenance.Step) bool { return step.ID == id })
}

// Behind returns the request that is the reason for a step. That is an earlier one
// if the step's own only says to go on, or to do something with git.
func (c *Conversation) Behind(step int) *Request {
	r := c.At(step)
	if call := c.Steps[step].Call; r.Move() == Chore && call != nil {
		if first := r.earlier(func(e *Request) bool { return e.Move() != Chore && e.edited(call) }); first != nil {
			r = first
		}
	}
	for r.Move() == Nudge {
		first := r.Follows()
		if first == nil {
			break
		}
		r = first
	}
	return r
}

// Steps returns the request's own steps.
func (r *Request) Steps() []provenance.Step { return r.conversation.Steps[r.Start:r.End] }

// Asked returns the text of the prompt.
func (r *Request) Asked() string { return r.text(r.Prompt) }

func (r *Request) text(step int) string {
	if step < 0 {
		return ""
	}
	return prose.WithoutPointer(r.conversation.Steps[step].Text)
}

// closing returns the text of the message that ended a request, which may be nil.
func (r *Request) closing() string {
	if r == nil {
		return ""
	}
	return r.text(r.Closing)
}

// last returns the main agent's last step of a kind before a step, or -1.
func (r *Request) last(kind provenance.StepKind, before int) int {
	for i := min(before, r.End) - 1; i >= r.Start; i-- {
		if step := r.conversation.Steps[i]; step.Kind == kind && step.Thread == "" {
			return i
		}
	}
	return -1
}

// Plan returns the plan that a step of the request carries out, or -1: the last one
// that was put to the person, or the prompt if that is one.
func (r *Request) Plan(step int) int {
	for e, n := r, 0; e != nil && n < Reach; e, n = e.Follows(), n+1 {
		if plan := e.last(provenance.Plan, step); plan >= 0 {
			return plan
		}
		if e.Move() == Planned {
			return e.Prompt
		}
		if e != r && e.endsInPlan() {
			return e.Closing
		}
		if e.Move() == FollowUp && e != r && !e.Resumes() {
			break
		}
	}
	return -1
}

// Brief returns what the subagent that took a step was told, or -1. Where its own
// log is missing, the call that started it has the first words.
func (c *Conversation) Brief(step int) int {
	thread, started, running := c.Steps[step].Thread, -1, 0
	if thread == "" {
		return -1
	}
	first := slices.IndexFunc(c.Steps, func(s provenance.Step) bool { return s.Thread == thread })
	for i, s := range slices.Backward(c.Steps[:step]) {
		if s.Kind == provenance.Brief && s.Thread == thread {
			return i
		}
		if call := s.Call; i < first && call != nil && call.Action == provenance.ActionDelegate && (call.Ended.IsZero() || call.Ended.After(c.Steps[first].Time)) {
			started, running = i, running+1
		}
	}
	if running != 1 { // of several, any could be its own
		return -1
	}
	return started
}

// Answers returns what the person said in the course of a request, before a step:
// answers to the agent's questions, and reasons for refusing.
func (r *Request) Answers(before int) (found []int) {
	for i := r.Start; i < min(before, r.End); i++ {
		if kind := r.conversation.Steps[i].Kind; kind == provenance.Answer || kind == provenance.Refusal {
			found = append(found, i)
		}
	}
	return found
}

// question returns the question that an answer is to, without its options.
func (c *Conversation) question(answer int) string {
	if answer == 0 || c.Steps[answer].Kind != provenance.Answer || c.Steps[answer-1].Kind != provenance.Question {
		return ""
	}
	question, _, _ := strings.Cut(c.Steps[answer-1].Text, "\n- ")
	return question
}

// Report returns the first closing message after a step, unless other work was
// asked for before it, or -1.
func (c *Conversation) Report(step int) int {
	own := c.At(step)
	for _, r := range c.Requests[slices.Index(c.Requests, own):] {
		if r != own && r.Move() != Nudge && r.Move() != FollowUp {
			break
		}
		if r.Closing > step {
			return r.Closing
		}
	}
	return -1
}

// Open returns the items that the last of the agent's task lists still had to do.
func (c *Conversation) Open() []string {
	for _, r := range slices.Backward(c.Requests) {
		if r.last(provenance.Tasks, r.End) >= 0 {
			return r.Open()
		}
	}
	return nil
}

// Open returns the items of the agent's task list that were not done when the request ended.
func (r *Request) Open() (items []string) {
	for line := range strings.Lines(r.text(r.last(provenance.Tasks, r.End))) {
		if item, open := strings.CutPrefix(line, openMark); open {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}
