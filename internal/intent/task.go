package intent

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

// The length of a task, in characters: it takes in further sentences up to the
// first, and is cut at the second.
const fullTask, maxTask = 100, 200

// Task says in one line, in the conversation's own words, what work was for. The
// subjects of its commits only help to choose among the sentences.
func (w Work) Task(subjects string) string {
	if w.Request == nil {
		return ""
	}
	n := newNamer(w, subjects)
	line := cmp.Or(n.completed(n.name(w.Request, 0)), firstLine(w.Request.Asked()))
	if letters := []rune(line); len(letters) > maxTask {
		return prose.Shorten(line, len(string(letters[:maxTask])))
	}
	return line
}

// name returns what a request asks for, or "" if it does not say. A reply may be named
// by what it took up, by its own words or by the request before: the change decides.
func (n *namer) name(r *Request, depth int) string {
	if plan := r.Plan(n.Last); plan >= 0 {
		switch title := planHeading(r.text(plan), false); {
		case title == "":
		case r.Move() != FollowUp && r.Move() != Choice || plan > r.Start:
			return title
		case r.Resumes() && countTerms(r.Asked()) <= 2:
			return title + Arrow + spoken(firstLine(r.Asked()))
		}
	}
	own, earlier := n.gist(r.Asked(), asking), ""
	if before := r.Follows(); before != nil && depth < Reach {
		earlier = n.name(before, depth+1)
	}
	switch r.Move() {
	case Command:
		return n.command(r)
	case Chore:
		return ""
	case Nudge:
		return earlier
	case Choice:
		return n.choice(r, own, earlier)
	case Assent:
		return n.assent(r, own, earlier)
	case FollowUp:
		// An answer to a question about ordered work is a detail of that work.
		if r.Offer() != "" && r.Follows().awaits() || r.Resumes() && !n.concerns(own) {
			return n.mostApt(earlier, own)
		}
	case Direct:
		// A pasted review opens with anything. The item that counts is the one that was acted on.
		if len(r.Asked()) > maxReply && !isOrder(own) && n.aptness(own) < plenty {
			return cmp.Or(n.finding(r.Asked()), own)
		}
	}
	return own
}

// awaits reports whether a request, which may be nil, ordered work that it did not begin.
func (r *Request) awaits() bool {
	return r != nil && !r.hasCall(edits) && making().In(firstWords(trimOpening(firstLine(r.Asked())), 2))
}

// assent returns the work that was offered. "Shall I go ahead?" names none, and stands for what had been asked.
func (n *namer) assent(r *Request, own, earlier string) string {
	offered := n.gist(r.Offer(), proposing)
	if opensWithGit(offered) {
		offered = ""
	}
	switch {
	case (namesWork(r.Proposed()) || n.change.Shared(prose.TermsOf(r.Proposed())) >= 1) && offered != "" && (!r.Follows().awaits() || n.aptness(offered) >= 1):
		return n.mostApt(offered, own)
	case n.aptness(earlier) >= plenty:
		return earlier
	case !making().In(offered):
		return n.mostApt(earlier, own, n.statement(), offered)
	}
	return n.mostApt(earlier, offered, own)
}

func (n *namer) choice(r *Request, own, earlier string) string {
	if r.Offer() == "" {
		if len(prose.Words(r.Asked())) > 1 { // it chose from running text
			return n.mostApt(earlier, own)
		}
		return ""
	}
	var names []string
	for item := range strings.SplitSeq(r.Offer(), "\n\n") {
		names = append(names, strings.TrimRight(firstLine(item), ":："))
	}
	const few = 2 // more items than this are better named by the request that led to the list
	items := prose.Join(names...)
	if len(names) > few && utf8.RuneCountInString(items) > maxTask {
		return cmp.Or(earlier, items)
	}
	return n.mostApt(items, own)
}

// namesWork tells "Shall I add a lock?" from "Shall I go ahead?" and "Shall I commit?".
func namesWork(offer string) bool {
	terms := len(prose.TermsOf(routine().Without(trimOpening(offer))))
	return (terms > 1 || terms == 1 && making().In(offer)) && !opensWithGit(offer)
}

func opensWithGit(sentence string) bool {
	return speaksOfGit(firstWords(spoken(sentence), 1))
}

// command keeps the arguments. A sentence among them is the request itself.
func (n *namer) command(r *Request) string {
	const sentence = 5 // words
	name, arguments, _ := cutCommand(strings.TrimSpace(r.Asked()))
	if len(strings.Fields(arguments)) >= sentence || utf8.RuneCountInString(arguments) < len(arguments)/2 {
		return "/" + name + " " + cmp.Or(n.gist(arguments, asking), firstLine(arguments))
	}
	line := strings.TrimSpace("/" + name + " " + shortPaths(prose.Plain(arguments)))
	if statement := n.statement(); statement != "" {
		return line + Arrow + statement
	}
	return line
}

// Arrow leads from what was asked to what the agent made of it.
const Arrow = " → "

// completed brings in the agent's statement where that says much more of the change than
// a line does. It follows a short line, and replaces one that has no bearing on the work.
func (n *namer) completed(line string) string {
	const short = 60 // characters, which leave room for more
	r, asked := n.Request, n.closeness(line)
	isShort, isTitle := utf8.RuneCountInString(line) <= short, r.Plan(n.Last) >= 0 && line == planHeading(r.text(r.Plan(n.Last)), false)
	if strings.Contains(line, Arrow) || asked >= plenty || isTitle && asked >= 1 {
		return line
	}
	statement := n.statement()
	gain := n.closeness(statement) - asked
	// A title, a command and a person's own request stand, even in another language than the change.
	const bare = 20 // bytes, as in "dig deeper"
	stands := isTitle || r.Move() == Command || r.Move() == Direct && len(r.Asked()) <= maxReply && (isOrder(line) || len(line) > bare || len(r.doings()) < talkative)
	switch {
	case line == "" || setsRules(r.Asked()) && gain > 0:
		return statement
	case gain < nameWeight:
		return line
	case !stands && (!n.concerns(line) && (!isOrder(line) || gain >= plenty) || !isShort && asked < 1 && gain >= plenty):
		return statement
	case isShort && gain >= asked:
		return line + Arrow + statement
	}
	return line
}

// setsRules reports whether a prompt opens by telling the agent what it is, as a runner's does.
func setsRules(prompt string) bool {
	return len(prompt) > maxReply && slices.ContainsFunc(prose.Split(prose.Shorten(prompt, maxReply/2)), isRule)
}

func isRule(s prose.Sentence) bool {
	_, found := persona().CutPrefix(prose.Plain(s.Text))
	return found
}
