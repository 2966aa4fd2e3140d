package redact

import (
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/detect"
)

// A request is the agent's latest words to the person, if they ask for a secret.
// It outlasts a call of Learn, since a session may be cut just before the reply.
type request struct {
	kind detect.Request
	text string
	time time.Time
}

func requestOf(step provenance.Step) request {
	asked := step.Text
	if step.Kind == provenance.Question {
		asked, _, _ = strings.Cut(asked, "\n- ") // the options
	}
	return request{detect.RequestIn(asked), step.Text, step.Time}
}

func addressesPerson(step provenance.Step) bool {
	return step.Kind == provenance.Question || step.Thread == "" && (step.Kind == provenance.Message || step.Kind == provenance.Closing)
}

func isPersons(step provenance.Step) bool {
	return step.Kind == provenance.Prompt || step.Kind == provenance.Answer || step.Kind == provenance.Refusal
}

// learnReply follows a conversation, and remembers what the person gives when asked for a secret.
func (r *Redactor) learnReply(step provenance.Step) {
	switch {
	case addressesPerson(step):
		r.asked = requestOf(step)
	case isPersons(step) && (step.Thread == "" || step.Kind == provenance.Answer):
		if r.asked.kind != detect.NoRequest && !step.Time.Before(r.asked.time) {
			for _, value := range detect.SecretsInReply(step.Text, r.asked.kind) {
				if !isOrdinary(value) && !strings.Contains(r.asked.text, value) { // else it picks one of the agent's options
					r.learnValue(value)
				}
			}
		}
		r.asked = request{}
	}
}

// mayBeInExchange reports whether a step could be either half of a request for a secret and its reply.
func mayBeInExchange(step provenance.Step) bool {
	return addressesPerson(step) && requestOf(step).kind != detect.NoRequest ||
		isPersons(step) && len(detect.SecretsInReply(step.Text, detect.Demand)) > 0
}
