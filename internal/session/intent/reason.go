package intent

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/session"
	"github.com/git-ctx/ctx/internal/session/prose"
)

// A Role says what a quote is to the work.
type Role string

// The roles, in the order in which a reason has them.
const (
	RoleEarlier  Role = "earlier"  // the request that this one follows
	RoleOffered  Role = "offered"  // what the person chose or agreed to
	RoleAsked    Role = "asked"    // the prompt
	RolePlan     Role = "plan"     // the part of a plan
	RoleAnswered Role = "answered" // a question, and the person's answer
	RoleRefused  Role = "refused"  // why the person declined a call
	RoleBrief    Role = "brief"    // what a subagent was told
	RoleBecause  Role = "because"  // the agent's own reason
	RoleReported Role = "reported" // what the agent then said of it
)

// A Quote is the part of a step's text that matters.
type Quote struct {
	Role Role
	Step int
	Text string
}

// The room for a quote, in bytes.
const longQuote, shortQuote = 420, 260

// Asks returns what the person wanted of a step: the request, and what it leaned on.
func (c *Conversation) Asks(step int, focus prose.Focus) (quotes []Quote) {
	add := func(role Role, at int, text string) {
		if text != "" && !slices.ContainsFunc(quotes, func(q Quote) bool { return q.Text == text }) {
			quotes = append(quotes, Quote{role, at, text})
		}
	}
	r := c.Behind(step)
	plan := r.Plan(step)
	first := r.Follows()
	for n := 0; first != nil && first.Move() >= Choice && n < Reach; n++ {
		first = first.Follows()
	}
	if first != nil && first.Prompt != plan {
		add(RoleEarlier, first.Prompt, prose.About(first.Asked(), focus, shortQuote))
	}
	if offer := r.Offer(); offer != "" && plan < 0 || r.Move() == Choice {
		at := r.last(session.Offer, r.End)
		if at < 0 && r.before != nil {
			at = r.before.Closing
		}
		add(RoleOffered, at, prose.About(offer, focus, longQuote))
	}
	if r.Prompt >= 0 && c.Steps[r.Prompt].Kind == session.Brief {
		add(RoleBrief, r.Prompt, prose.About(r.Asked(), focus, longQuote))
	} else if r.Prompt != plan {
		add(RoleAsked, r.Prompt, prose.About(r.Asked(), focus, longQuote+shortQuote/2))
	}
	if plan >= 0 {
		add(RolePlan, plan, planPart(r.text(plan), focus))
	}
	answers := r.Answers(step)
	if own := c.At(step); own != r {
		answers = append(answers, own.Answers(step)...)
	} else if first != nil {
		answers = append(first.Answers(step), answers...)
	}
	for _, i := range c.nearest(answers, focus) {
		role := RoleAnswered
		if c.Steps[i].Kind == session.Refusal {
			role = RoleRefused
		}
		add(role, i, strings.TrimPrefix(prose.Digest(c.Question(i), shortQuote/2)+" → "+prose.Digest(c.Steps[i].Text, shortQuote), " → "))
	}
	return quotes
}

// planPart returns why a plan was made, and its part about the focus.
func planPart(plan string, focus prose.Focus) string {
	sentences := prose.Split(plan)
	if title := slices.IndexFunc(sentences, func(s prose.Sentence) bool { return s.Form == prose.Heading }); title >= 0 && title+1 < len(sentences) && title < 3 {
		plan = plan[sentences[title+1].Start:]
	}
	return prose.About(plan, focus, longQuote+shortQuote)
}

// nearest keeps the few answers that most concern a focus, and of equals the latest.
func (c *Conversation) nearest(answers []int, focus prose.Focus) []int {
	const most = 3
	closeness := func(i int) float64 { return focus.Terms.Shared(prose.TermsOf(c.Question(i) + " " + c.Steps[i].Text)) }
	for len(answers) > most {
		least := 0
		for n, i := range answers {
			if closeness(i) < closeness(answers[least]) {
				least = n
			}
		}
		answers = slices.Delete(answers, least, least+1)
	}
	return answers
}

// Reason returns why a step wrote what is in focus: what was asked, and then the agent's own words.
func (c *Conversation) Reason(step int, focus prose.Focus) []Quote {
	quotes := c.Asks(step, focus)
	if brief := c.Brief(step); brief >= 0 {
		text := c.Steps[brief].Text
		if call := c.Steps[brief].Call; call != nil {
			text = call.Target
		}
		quotes = append(quotes, Quote{RoleBrief, brief, prose.About(text, focus, longQuote)})
	}
	if thought := c.because(step, focus); thought >= 0 {
		quotes = append(quotes, Quote{RoleBecause, thought, deciding(c.Steps[thought].Text, focus)})
	}
	if report := c.Report(step); report >= 0 {
		if text, _ := prose.Passage(c.Steps[report].Text, focus, shortQuote); text != "" {
			quotes = append(quotes, Quote{RoleReported, report, text})
		}
	}
	return quotes
}

// because returns the thought or message that best explains a step, or -1. One that
// is about other files counts only if no other edit came between.
func (c *Conversation) because(step int, focus prose.Focus) int {
	const mostRead = 40
	best, most, edits, read := -1, 0.0, 0, 0
	for i := step - 1; i >= c.At(step).Start && read < mostRead; i-- {
		s := c.Steps[i]
		switch {
		case s.Thread != c.Steps[step].Thread:
		case s.Call != nil && s.Call.Action == session.ActionEdit && s.Call.Outcome != session.Failed:
			edits++
		case s.Kind == session.Reasoning || s.Kind == session.Message:
			_, closeness := prose.Passage(s.Text, focus, shortQuote)
			worth := min(closeness, 6) / 2
			if edits == 0 {
				worth += float64(min(len(prose.TermsOf(prose.Shorten(s.Text, shortQuote))), 2)) / (1 + float64(read)/2)
			}
			if worth > 0 && prose.GivesReason(s.Text) {
				worth += 2
			}
			if s.Kind == session.Message && routine().In(s.Text) && !prose.GivesReason(s.Text) {
				worth /= 2
			}
			if read++; worth > most {
				best, most = i, worth
			}
		}
	}
	return best
}

func deciding(text string, focus prose.Focus) string {
	if passage, closeness := prose.Passage(text, focus, longQuote); len(text) > longQuote && closeness > 3 && prose.GivesReason(passage) {
		return passage
	}
	return prose.Digest(text, longQuote)
}

// Substance returns a report from its first sentence that is more than "Done. Here is a summary:".
func Substance(report string) string {
	const mostSkipped = 4
	sentences := prose.Split(prose.Shorten(report, 4*maxReply))
	for _, s := range sentences[:min(len(sentences), mostSkipped+1)] {
		if len(prose.TermsOf(routine().Without(sectionWords().Without(s.Text)))) > 0 {
			return report[s.Start:]
		}
	}
	return report
}
