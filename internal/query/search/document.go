package search

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// A Kind says what sort of text was found.
type Kind string

// The kinds.
const (
	Prompt    Kind = "prompt"
	Reasoning Kind = "reasoning"
	Message   Kind = "message"
	Command   Kind = "command"
	Error     Kind = "error" // a call that failed
	Call      Kind = "call"  // any other call
	Title     Kind = "title" // of a session
)

// Kinds lists the kinds.
var Kinds = []Kind{Prompt, Reasoning, Message, Command, Error, Call, Title}

// ParseKinds returns the kinds of some names. An empty name stands for none.
func ParseKinds(names ...string) (kinds []Kind, err error) {
	for _, name := range names {
		if slices.Contains(Kinds, Kind(name)) {
			kinds = append(kinds, Kind(name))
		} else if name != "" {
			return nil, hint.Wrap(fmt.Errorf("%q is not a kind of step", name), "give one of "+strings.ReplaceAll(strings.Trim(fmt.Sprint(Kinds), "[]"), " ", ", "))
		}
	}
	return kinds, nil
}

// weight favours what people look for most.
func (k Kind) weight() float64 {
	switch k {
	case Prompt, Error:
		return 1.25
	case Call:
		return 0.6
	}
	return 1
}

// A document is the text by which a step, or a session's title, is found.
type document struct {
	step string // the step's id; empty for a title
	kind Kind
	text string
	time time.Time // zero for a title
	key  int64     // the same in every note that has the step
}

// documents returns what can be found of a session.
func documents(session provenance.Session) []document {
	all := make([]document, 0, len(session.Steps)+1)
	add := func(step provenance.Step, kind Kind, texts ...string) {
		text := strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
		if text == "" {
			return
		}
		all = append(all, document{step.ID, kind, text, step.Time, hash(session.Agent + "\x00" + session.ID + "\x00" + step.ID)})
	}
	add(provenance.Step{}, Title, session.Title)
	for _, step := range session.Steps {
		if step.Call == nil {
			add(step, kindOf(step), step.Text)
			continue
		}
		texts := []string{step.Call.Target, wording.Untagged(step.Call.Output), step.Text}
		for _, excerpt := range step.Call.Excerpts {
			texts = append(texts, excerpt.Text)
		}
		add(step, kindOf(step), texts...)
	}
	return all
}

func kindOf(step provenance.Step) Kind {
	switch {
	case intent.IsPersons(step):
		return Prompt
	case step.Kind == provenance.Reasoning:
		return Reasoning
	case step.Call == nil:
		return Message
	case step.Call.Failed():
		return Error
	case step.Call.Action == provenance.ActionCommand:
		return Command
	}
	return Call
}
