package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// This file reads a prompt by what the agent then did, which holds in any language.

// An agent that says fewer terms than this repeats nothing, whatever it was asked.
const talkative = 8

// goesUnsaid reports whether a short prompt led to edits, and the agent repeats none of its words.
func (r *Request) goesUnsaid() bool {
	const few = 4 // terms
	prompt := r.Asked()
	if len(prompt) > maxReply/4 || isOrder(prompt) || dissent().In(prompt) || !r.hasCall(edits) {
		return false
	}
	asked := prose.TermsOf(prompt)
	return len(asked) <= few && len(asked) > 0 && r.doings().Shared(asked) == 0
}

// onlyUrges reports whether a prompt set no work of its own: it goes unsaid, and the agent
// takes up its own offer, or the work that it had looked into or was cut off in.
func (r *Request) onlyUrges() bool {
	e := r.before
	if e == nil || e.digresses() || !r.goesUnsaid() {
		return false
	}
	done := r.doings()
	if offer := lastOffer(e.closing()); offers(e.closing()) && namesWork(offer) && isMostlyIn(prose.TermsOf(making().Without(offer)), done, 1) {
		return true
	}
	unfinished := e.hasCall(worksOnCode) && (e.Closing < 0 || !e.hasCall(edits))
	return unfinished && len(done) >= talkative && (isMostlyIn(prose.TermsOf(e.Asked()), done, 1) || isMostlyIn(e.conclusion(), done, talkative))
}

var (
	gitStems = []string{"commit", "push", "rebas", "squash", "branch", "коммит", "커밋", "コミット", "プッシュ", "ブランチ"}
	takesOut = prose.NewLexicon(`rm reset stash checkout restore switch commit`)
)

// speaksOfGit finds git's words, which most languages borrow and inflect.
func speaksOfGit(prompt string) bool {
	return len(prompt) <= maxReply && slices.ContainsFunc(gitStems, func(stem string) bool { return strings.Contains(strings.ToLower(prompt), stem) })
}

// onlyRedoes reports whether a prompt speaks of git, and the agent only took earlier work
// out and made the same edits again, as it does to split a commit or to change its branch.
func (r *Request) onlyRedoes(prompt string) bool {
	if !speaksOfGit(prompt) {
		return false
	}
	tookOut, redone := false, false
	for _, step := range r.Steps() {
		switch call := step.Call; {
		case call == nil:
		case call.Action == provenance.ActionCommand:
			tookOut = tookOut || takesOut().In(call.Target)
		case edits(call):
			if r.earlier(func(e *Request) bool { return e.edited(call) }) == nil {
				return false
			}
			redone = tookOut
		}
	}
	return redone
}

// edited reports whether the request had made the edit that a call makes again. Where
// the text of the edits is gone, an edit of the same file will do.
func (r *Request) edited(again *provenance.Call) bool {
	const telling, mostCompared = 12, 20 // bytes, lines
	lines := slices.DeleteFunc(addedLines(again), func(line string) bool { return len(line) < telling })
	return slices.ContainsFunc(r.Steps(), func(step provenance.Step) bool {
		call := step.Call
		if call == nil || call.Action != provenance.ActionEdit || call.Target == "" || !strings.Contains(again.Target, path.Base(call.Target)) {
			return false
		}
		earlier := addedLines(call)
		return len(lines) == 0 || slices.ContainsFunc(lines[:min(len(lines), mostCompared)], func(line string) bool { return slices.Contains(earlier, line) })
	})
}

func addedLines(call *provenance.Call) (lines []string) {
	for _, edit := range call.Edits {
		for line := range strings.Lines(edit.New) {
			if line = strings.TrimSpace(line); !strings.Contains(edit.Old, line) {
				lines = append(lines, line)
			}
		}
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				if added, found := strings.CutPrefix(line, "+"); found {
					lines = append(lines, strings.TrimSpace(added))
				}
			}
		}
	}
	return lines
}

// doings returns the terms of what the agent said at the two ends of a request, and of the files that it changed.
func (r *Request) doings() prose.Terms {
	const first = 3 // messages
	terms, said := prose.TermsOf(prose.Shorten(r.closing(), 2*maxReply)), 0
	for _, step := range r.Steps() {
		if step.Kind == provenance.Message && step.Thread == "" && said < first {
			terms, said = terms.Add(prose.Shorten(step.Text, maxReply), 1), said+1
		} else if step.Call != nil && edits(step.Call) {
			terms.Add(path.Base(step.Call.Target), 1)
		}
	}
	return terms
}
