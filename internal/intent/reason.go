package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A Role says what a quote is to the work.
type Role string

// The roles, in the order in which a reason has them.
const (
	RoleEarlier  Role = "earlier"  // the request that this one follows
	RoleFound    Role = "found"    // what the agent concluded there, or on the way
	RoleOffered  Role = "offered"  // what the person chose or agreed to
	RoleAsked    Role = "asked"    // the prompt
	RolePlan     Role = "plan"     // the part of a plan
	RoleAnswered Role = "answered" // a question, and the person's answer
	RoleRefused  Role = "refused"  // why the person declined a call
	RoleBrief    Role = "brief"    // what a subagent was told
	RoleBecause  Role = "because"  // the agent's own reason
	RoleSaid     Role = "said"     // its last words before the step
	RoleReported Role = "reported" // what the agent then said of it
)

// Label returns the word that introduces a quote.
func (r Role) Label() string { return strings.ToUpper(string(r[:1])) + string(r[1:]) }

// A Quote is the part of a step's text that matters.
type Quote struct {
	Role Role
	Step int
	Text string
}

// longQuote is the usual room for a quote, in bytes.
const longQuote = 420

// The closeness at which a passage touches on a focus, and at which it is about it.
const near, about = 2.0, 3.0

// Asks returns what the person wanted of a step: the request, and what it leaned on.
func (c *Conversation) Asks(step int, focus prose.Focus) []Quote {
	return c.asks(step, focus, longQuote)
}

func (c *Conversation) asks(step int, focus prose.Focus, long int) (quotes []Quote) {
	short := long * 3 / 5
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
	if first != nil && plan < 0 {
		add(RoleEarlier, first.Prompt, prose.About(first.Asked(), focus, short))
	}
	if e := r.before; r.Move() == Direct && plan < 0 && e != nil && e.Closing >= 0 && e.Move() < Choice && !e.hasCall(edits) && e.LeadsTo(r) {
		add(RoleEarlier, e.Prompt, prose.About(e.Asked(), focus, short))
		add(RoleFound, e.Closing, prose.About(Substance(e.closing()), focus, short))
	}
	if offer := r.Offer(); offer != "" && plan < 0 || r.Move() == Choice {
		at := r.last(provenance.Offer, r.End)
		if at < 0 && r.Follows() != nil {
			at = r.Follows().Closing
		}
		add(RoleOffered, at, prose.About(offer, focus, long))
	}
	if r.Prompt >= 0 && c.Steps[r.Prompt].Kind == provenance.Brief {
		add(RoleBrief, r.Prompt, prose.About(r.Asked(), focus, long))
	} else if r.Prompt != plan {
		add(RoleAsked, r.Prompt, prose.About(r.Asked(), focus, long+short/2))
	}
	if plan >= 0 {
		add(RolePlan, plan, planPart(r.text(plan), focus, long+short))
	}
	answers := r.Answers(step)
	if own := c.At(step); own != r {
		answers = append(answers, own.Answers(step)...)
	} else if first != nil {
		answers = append(first.Answers(step), answers...)
	}
	for _, i := range c.nearest(answers, focus) {
		role := RoleAnswered
		if c.Steps[i].Kind == provenance.Refusal {
			role = RoleRefused
		}
		add(role, i, c.Answered(i, short*3/2))
	}
	return quotes
}

// planPart returns why a plan was made, and its part about the focus.
func planPart(plan string, focus prose.Focus, room int) string {
	sentences := prose.Split(plan)
	if title := slices.IndexFunc(sentences, func(s prose.Sentence) bool { return s.Form == prose.Heading }); title >= 0 && title+1 < len(sentences) && title < earlyTitle {
		plan = plan[sentences[title+1].Start:]
	}
	return prose.About(plan, focus, room)
}

// nearest keeps the few answers that most concern a focus, and of equals the latest.
func (c *Conversation) nearest(answers []int, focus prose.Focus) []int {
	const most = 3
	closeness := func(i int) float64 { return focus.Terms.Shared(prose.TermsOf(c.question(i) + " " + c.Steps[i].Text)) }
	for len(answers) > most {
		least := slices.MinFunc(answers, func(a, b int) int { return cmp.Compare(closeness(a), closeness(b)) })
		answers = slices.DeleteFunc(answers, func(i int) bool { return i == least })
	}
	return answers
}

// Reason returns why a step wrote what is in focus: what was asked, and then the agent's own words.
// The more quotes there are, the shorter each is.
func (c *Conversation) Reason(step int, focus prose.Focus) []Quote {
	const most, least = 1300, 200 // bytes, of all and for a long quote
	for long := longQuote; ; long = long * 4 / 5 {
		quotes, size := append(c.asks(step, focus, long), c.tells(step, focus, long)...), 0
		for _, quote := range quotes {
			size += len(quote.Text)
		}
		if size <= most || long <= least {
			return quotes
		}
	}
}

// tells returns what the agent told a subagent, and said before and after a step.
func (c *Conversation) tells(step int, focus prose.Focus, long int) (quotes []Quote) {
	if brief := c.Brief(step); brief >= 0 {
		text := c.Steps[brief].Text
		if call := c.Steps[brief].Call; call != nil {
			text = call.Target
		}
		quotes = append(quotes, Quote{RoleBrief, brief, prose.About(text, focus, long)})
	}
	because, said := c.ownWords(step, focus, long)
	if because.Text != "" {
		quotes = append(quotes, because)
	}
	if said >= 0 && (because.Text == "" || said != because.Step) {
		quotes = append(quotes, Quote{RoleSaid, said, prose.About(c.Steps[said].Text, focus, long*3/5)})
	}
	if report := c.Report(step); report >= 0 {
		if text, closeness := prose.Passage(c.Steps[report].Text, focus, long*3/4); closeness >= near {
			quotes = append(quotes, Quote{RoleReported, report, text})
		}
	}
	return quotes
}

// ownWords returns the agent's best reason for a step, and the last message that announces it. The
// reason must concern the focus, and the more so the further back it is. Only one that comes
// straight before the step is known to be for it. Where no words give a reason, what it found out about the focus will do.
func (c *Conversation) ownWords(step int, focus prose.Focus, long int) (because Quote, said int) {
	const mostRead, mostAdjacent = 40, 3 // messages
	said = -1
	found, closest := Quote{}, about
	most, called, edited, read := 0.0, false, false, 0
	for i := step - 1; i >= c.At(step).Start && read < mostRead; i-- {
		s := c.Steps[i]
		switch {
		case s.Thread != c.Steps[step].Thread:
		case s.Call != nil:
			called = called || s.Call.Target != c.Steps[step].Call.Target
			edited = edited || read > 0 && edits(s.Call) && s.Call.Outcome != provenance.Failed // one message may announce several edits
		case s.Kind == provenance.Reasoning || s.Kind == provenance.Message:
			adjacent := !edited && read < mostAdjacent
			cause, worth := prose.Cause(s.Text, focus, long, decides)
			if adjacent && (!called || worth >= 1) {
				worth += about
			}
			if worth >= about && cause != "" && min(worth, 2*about) > most {
				because, most = Quote{RoleBecause, i, cause}, min(worth, 2*about)
			}
			if _, closeness := prose.Passage(s.Text, focus, long); said < 0 && (adjacent && announces(s.Text) || closeness >= 2*about) {
				said = i
			} else if closeness > closest { // to name the file is not enough
				if passage, closeness := prose.Passage(s.Text, prose.Focus{Terms: focus.Terms}, long); closeness > closest && decides(passage) && !isOrder(passage) {
					found, closest = Quote{RoleFound, i, passage}, closeness
				}
			}
			read++
		}
	}
	return cmp.Or(because, found), said
}

// announces reports whether a message says more than that the agent will read or check something.
func announces(message string) bool {
	return slices.ContainsFunc(prose.Split(prose.Shorten(message, maxReply)), func(s prose.Sentence) bool {
		return len(prose.TermsOf(s.Text)) > 1 && (!routine().In(s.Text) || making().In(s.Text))
	})
}

// decides tells "Ids are short, so a set will do" from "Let me check what is new since May".
func decides(sentence string) bool {
	return len(prose.TermsOf(sentence)) > 1 && !routine().In(firstWords(trimOpening(sentence), 2))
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
