package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

// Reach is the most requests that one can look back over.
const Reach = 6

func (r *Request) earlier(wanted func(*Request) bool) *Request {
	for e, n := r.before, 0; e != nil && n < Reach; e, n = e.before, n+1 {
		if wanted(e) {
			return e
		}
	}
	return nil
}

// Before returns the request before this one, or nil.
func (r *Request) Before() *Request { return r.before }

// Follows returns the earlier request without which this one makes no sense, or nil.
// A reply follows the message that it answers. Any other passes over asides.
func (r *Request) Follows() *Request {
	read := r.read()
	if read.on != nil || read.move != Nudge && read.move != FollowUp {
		return read.on
	}
	found := r.earlier(func(e *Request) bool {
		return e.Move() != Chore && !e.digresses() && (e.Closing < 0 || e.hasPlan() || e.hasCall(worksOnCode) || e.LeadsTo(r))
	})
	if found == nil && read.move == Nudge {
		return r.earlier(func(e *Request) bool { return e.Move() != Chore && e.last(provenance.ToolCall, e.End) >= 0 })
	}
	return found
}

// Resumes reports whether a request only goes on with work that an earlier one set.
func (r *Request) Resumes() bool {
	return r.Move() == Nudge || r.read().resumes || r.Move() == Assent && (goOn().In(r.Proposed()) || planParts().In(r.Proposed()))
}

// LooksBack reports whether the reason for any of some calls may lie before the steps.
func (c *Conversation) LooksBack(calls map[string]bool) bool {
	var last *Request
	for i, step := range c.Steps {
		if r := c.At(i); calls[step.ID] && r != last {
			if last = r; r.Move() >= FollowUp || namesPlanPart(r.Asked()) || r.before != nil && (r.goesUnsaid() || speaksOfGit(r.Asked())) {
				return true
			}
		}
	}
	return false
}

func (r *Request) hasCall(wanted func(*provenance.Call) bool) bool {
	return slices.ContainsFunc(r.Steps(), func(step provenance.Step) bool { return step.Call != nil && wanted(step.Call) })
}

func edits(call *provenance.Call) bool { return call.Action == provenance.ActionEdit }

// worksOnCode tells work on files from a look at the clock, the web or the mail.
func worksOnCode(call *provenance.Call) bool {
	switch call.Action {
	case provenance.ActionCommand:
		return strings.ContainsAny(call.Target, "./") && !strings.Contains(call.Target, "://") || testcommand.RunsTests(call.Target)
	case provenance.ActionSearch:
		return !strings.Contains(strings.ToLower(call.Tool), "web")
	}
	return call.Action != provenance.ActionOther
}

func (r *Request) hasPlan() bool {
	return r.last(provenance.Plan, r.End) >= 0 || r.Move() == Planned || r.endsInPlan()
}

func (r *Request) endsInPlan() bool { return IsPlan(r.closing()) && !r.hasCall(edits) }

// proposer returns the request whose last message a "yes" is for. It passes over a
// question that was put and answered in between.
func (r *Request) proposer() *Request {
	e := r.earlier(func(e *Request) bool {
		return offers(e.closing()) || e.Closing < 0 || e.hasPlan() || e.last(provenance.ToolCall, e.End) >= 0
	})
	if e == nil || e == r.before {
		return r.before
	}
	// After finished work, "fix it" is about the answer since, and only "yes" about the offer.
	stands := (offers(e.closing()) || e.hasPlan()) && (!e.hasCall(edits) || !making().In(r.Asked()))
	if stands || r.before.digresses() || e.LeadsTo(r) && !r.before.LeadsTo(r) {
		return e
	}
	return r.before
}

// menu returns the request whose last message lists the options that a prompt picks from.
// People work through one list over several turns, and ask about it in between.
func (r *Request) menu() *Request {
	e := r.earlier(func(e *Request) bool {
		labelled, _ := itemsIn(e.closing())
		return len(labelled) > 0 && (e.Move() != Choice || offers(e.closing())) ||
			e.Move() != Choice && e.Move() != Chore && e.hasCall(edits)
	})
	if e == nil {
		return r.before
	}
	return e
}

var (
	// digression marks a prompt that has nothing to do with those around it.
	digression = prose.NewLexicon(`unrelated off_topic wrong_window 题外话 无关 関係ない 余談 別件`)
	// continuation words stay with the subject.
	continuation = prose.NewLexicon(`and_what and_how and_if what_if 那如果 それなら`)
)

func (r *Request) digresses() bool {
	return digression().In(prose.Shorten(r.Asked(), maxReply/8)) && !r.hasCall(edits)
}

// conclusion returns the terms of what a request ended with. Of a long text, any word would match something.
func (r *Request) conclusion() prose.Terms {
	return prose.TermsOf(prose.Digest(r.closing(), 2*maxReply))
}

// LeadsTo reports whether a later request takes up this one's subject, or its conclusion.
func (r *Request) LeadsTo(later *Request) bool {
	if r.digresses() {
		return false
	}
	subject, conclusion := prose.TermsOf(r.Asked()), r.conclusion()
	asked, said := later.onItsWork()
	least := 2
	if approval().In(later.Asked()) {
		least = 1
	}
	if r.hasCall(worksOnCode) {
		return isMostlyIn(subject, said, min(2, len(subject))) || isMostlyIn(asked, conclusion, least)
	}
	// Mere talk may be private, and words that recur prove little. The later request must
	// have nearly all of its subject, or live on its conclusion, or use what the answer brought.
	taken := conclusion.Shared(asked)
	return 0 < len(subject) && 4*said.Shared(subject) >= 3*float64(len(subject)) ||
		int(taken) >= min(least, len(asked)) && taken > 0 && (int(taken) == len(asked) || isMostlyIn(asked, conclusion, 1) && taken > subject.Shared(asked))
}

// onItsWork returns the terms of a request's prompt, and those with what the agent said. Where
// some clauses name what it edited, the others may be about anything, and are left out.
func (r *Request) onItsWork() (asked, said prose.Terms) {
	work, texts := prose.Terms{}, []string{prose.Shorten(r.Asked(), maxRead)}
	for _, step := range r.Steps() {
		if call := step.Call; call != nil && edits(call) && len(work) < maxReply {
			work.Add(strings.TrimSuffix(path.Base(call.Target), path.Ext(call.Target)), 1).Add(prose.Shorten(strings.Join(addedLines(call), " "), 4*maxReply), 1)
		} else if step.Thread == "" && (step.Kind == provenance.Message || step.Kind == provenance.Closing || step.Kind == provenance.Plan) {
			texts = append(texts, prose.Shorten(step.Text, maxReply))
		}
	}
	aside := func(clause string) bool { return work.Shared(prose.TermsOf(clause)) == 0 }
	said = prose.Terms{}
	for i, text := range texts {
		parts := clauses(text)
		if slices.IndexFunc(parts, func(clause string) bool { return !aside(clause) }) >= 0 {
			parts = slices.DeleteFunc(parts, aside)
		}
		if text = strings.Join(parts, " "); i == 0 {
			asked = prose.TermsOf(making().Without(text))
		}
		said.Add(text, 1)
	}
	return asked, said
}

// isMostlyIn reports whether other has a third of the terms, and at least some number.
func isMostlyIn(terms, other prose.Terms, least int) bool {
	shared := int(terms.Shared(other))
	return shared > 0 && shared >= least && 3*shared >= len(terms)
}

// Discusses reports whether a request only talks on about the one before it.
func (r *Request) Discusses() bool {
	e, prompt := r.before, r.Asked()
	switch {
	case e == nil || r.hasCall(edits) || r.digresses() || e.digresses():
		return false
	case r.Follows() == e || e.LeadsTo(r):
		return true
	case len(prompt) > maxReply || r.last(provenance.ToolCall, r.End) >= 0 || !prose.IsQuestion(prompt):
		return false
	}
	_, continues := continuation().CutPrefix(prompt)
	return continues || isMostlyIn(prose.TermsOf(making().Without(prompt)), e.conclusion().Add(e.Asked(), 1), 1)
}
