package intent

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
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
	n := namer{Work: w, subjects: subjects}
	line := cmp.Or(n.name(w.Request, 0), n.statement(), firstLine(w.Request.Asked()))
	if letters := []rune(line); len(letters) > maxTask {
		return prose.Shorten(line, len(string(letters[:maxTask])))
	}
	return line
}

// What a term of a file's name, and one that the agent said, weigh. One of a commit's subject weighs 1.
const nameWeight, saidWeight = 0.7, 0.4

type namer struct {
	Work
	subjects string
	topic    prose.Terms
}

// about returns the terms by which a sentence is known to concern the work.
func (n *namer) about() prose.Terms {
	if n.topic != nil {
		return n.topic
	}
	const mostPaths = 50
	n.topic = prose.TermsOf(n.subjects)
	for _, name := range n.Paths[:min(len(n.Paths), mostPaths)] {
		n.topic.Add(strings.TrimSuffix(path.Base(name), path.Ext(name)), nameWeight)
	}
	if report := n.Request.conversation.Report(n.Last); report >= 0 {
		n.topic.Add(prose.Shorten(n.Request.text(report), 3*maxReply), saidWeight)
	}
	// An agent starts by saying the request again, and leaves out the rest of the prompt.
	if i := slices.IndexFunc(n.Request.Steps(), func(s provenance.Step) bool { return s.Kind == provenance.Message }); i >= 0 {
		n.topic.Add(prose.Shorten(n.Request.Steps()[i].Text, maxReply), saidWeight)
	}
	return n.topic
}

// name returns what a request asks for, or "" if it does not say.
func (n *namer) name(r *Request, depth int) string {
	if plan := r.Plan(n.Last); plan >= 0 {
		switch title := planHeading(r.text(plan), false); {
		case title == "":
		case r.Move() != FollowUp && r.Move() != Choice || plan > r.Start:
			return title
		case r.Resumes() && countTerms(r.Asked()) <= 2:
			return title + " → " + spoken(firstLine(r.Asked()))
		}
	}
	earlier := func() string {
		if before := r.Follows(); before != nil && depth < Reach {
			return n.name(before, depth+1)
		}
		return ""
	}
	switch r.Move() {
	case Command:
		return n.command(r)
	case Choice:
		var names []string
		for item := range strings.SplitSeq(r.Offer(), "\n\n") {
			names = append(names, strings.TrimRight(firstLine(item), ":："))
		}
		const few = 2 // more items than this are better named by the request that led to the list
		if len(names) > few && utf8.RuneCountInString(prose.Join(names...)) > maxTask {
			return cmp.Or(earlier(), prose.Join(names...))
		}
		if r.Offer() == "" && len(prose.Words(r.Asked())) > 1 { // it chose from running text
			return n.completed(earlier())
		}
		return n.completed(prose.Join(names...))
	case Assent:
		offered := n.gist(r.Offer(), proposing)
		if r.Proposed() == "" { // the message only gave its view on what had been asked
			return n.completed(n.mostApt(earlier(), offered, n.statement()))
		}
		// A question put before ordered work began is about a detail of it.
		isDetail := r.Follows() != nil && !r.Follows().hasCall(edits) && making().In(firstWords(earlier()))
		if n.aptness(offered) >= 1 || namesWork(r.Proposed()) && !isDetail {
			return n.completed(n.current(offered))
		}
		return n.completed(n.mostApt(earlier(), offered, n.statement(), n.gist(r.Asked(), asking)))
	case Nudge:
		return earlier()
	case Chore:
		return ""
	case FollowUp:
		return n.completed(n.current(n.gist(r.Asked(), asking)))
	}
	asked := n.gist(r.Asked(), asking)
	if len(r.Asked()) > maxReply && (n.aptness(asked) == 0 || setsRules(r.Asked())) {
		return n.mostApt(asked, n.statement())
	}
	if !n.concerns(asked) && depth == 0 {
		return n.completed(asked)
	}
	return asked
}

// namesWork tells "Shall I add a lock?" from "Shall I go ahead?".
func namesWork(offer string) bool {
	terms := len(prose.TermsOf(routine().Without(trimOpening(offer))))
	return terms > 1 || terms == 1 && making().In(offer)
}

// current returns the agent's statement if a reply set off work that has since moved
// on: the commit is about what the agent says, and not about the reply.
func (n *namer) current(line string) string {
	const clearly = 2 // terms
	subject := prose.TermsOf(n.subjects)
	if subject.Shared(prose.TermsOf(line)) > 0 {
		return line
	}
	if statement := n.statement(); subject.Shared(prose.TermsOf(statement)) >= clearly {
		return statement
	}
	return line
}

// aptness says how much of the work the part of a line that a reader takes in is about.
func (n *namer) aptness(line string) float64 {
	letters := []rune(line)
	return n.about().Shared(prose.TermsOf(string(letters[:min(len(letters), fullTask)])))
}

func (n *namer) concerns(line string) bool { return n.aptness(line) >= nameWeight }

// mostApt returns the first line that is not empty, unless a later one is much more about the work.
func (n *namer) mostApt(lines ...string) (best string) {
	for _, line := range lines {
		if best == "" || n.aptness(line) > 1.5*n.aptness(best)+0.5 {
			best = line
		}
	}
	return best
}

// setsRules reports whether a prompt opens by telling the agent what it is, as a runner's does.
func setsRules(prompt string) bool {
	return slices.ContainsFunc(prose.Split(prose.Shorten(prompt, maxReply/2)), isRule)
}

func isRule(s prose.Sentence) bool {
	_, found := persona().CutPrefix(prose.Plain(s.Text))
	return found
}

// completed adds the agent's statement to a line that is too short to stand alone.
func (n *namer) completed(line string) string {
	const short = 60 // characters
	if line == "" || utf8.RuneCountInString(line) > short {
		return line
	}
	if both := line + " → " + n.statement(); n.aptness(both) >= n.aptness(line)+nameWeight && !strings.Contains(line, "→") {
		return both
	}
	return line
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
		return line + " → " + statement
	}
	return line
}
