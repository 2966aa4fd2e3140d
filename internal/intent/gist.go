package intent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A leaning rates a sentence by its form and place, before its subject is weighed.
type leaning func(s prose.Sentence, place, count int) float64

func asking(s prose.Sentence, place, count int) (worth float64) {
	if worth = 2 / (1 + float64(place)/2); place == count-1 {
		worth += 0.5
	}
	if isOrder(s.Text) {
		worth++
	}
	return worth - min(float64(place)/4, 2.5)
}

func isOrder(sentence string) bool {
	return wanting().In(sentence) || making().In(firstWords(trimOpening(prose.Plain(sentence)), 2))
}

func proposing(s prose.Sentence, place, count int) (worth float64) {
	if isOffer(s) {
		worth += 2
	}
	if making().In(s.Text) {
		worth++
	}
	return worth - float64(count-place)/4
}

func firstWords(sentence string, count int) string {
	words := prose.Words(sentence)
	return strings.Join(words[:min(len(words), count)], " ")
}

// gist returns the sentence of a text that best says what is wanted, and those after it that fit.
func (n *namer) gist(text string, lean leaning) string {
	const labelledTask = 6 // outweighs any place in the text
	all := prose.Split(text)
	sentences := slices.DeleteFunc(slices.Clone(all), func(s prose.Sentence) bool { return s.Form == prose.Pasted || isRule(s) })
	best, most, place := -1, 0.0, 0
	for i, s := range sentences {
		terms := prose.TermsOf(sectionWords().Without(s.Text))
		if len(terms) == 0 || moveOf(s.Text) == Chore {
			continue
		}
		worth := lean(s, place, len(sentences)) + float64(min(len(terms), 3))/2
		if len(sentences) > 1 {
			worth += min(n.aptness(s.Text), plenty)
		}
		if _, labelled := cutTaskLabel(s); labelled ||
			s.Opens && i > 0 && sentences[i-1].Form == prose.Heading && s.Section >= 0 && namesTask(all[s.Section].Text) {
			worth += labelledTask
		}
		if strings.HasSuffix(s.Text, ":") && len(terms) < 4 { // it only announces what follows
			worth -= 2
		} else {
			place++
		}
		if best < 0 || worth > most {
			best, most = i, worth
		}
	}
	if best < 0 {
		return ""
	}
	// A short opening sets the scene for the sentence after it.
	if first := sentences[0]; best == 1 && !sentences[1].Opens && utf8.RuneCountInString(first.Text) < fullTask/2 &&
		(len(prose.TermsOf(first.Text)) > 1 || making().In(first.Text)) && moveOf(first.Text) != Chore {
		best = 0
	}
	line, _ := cutTaskLabel(sentences[best])
	line = spoken(line)
	for _, s := range sentences[best+1:] {
		if utf8.RuneCountInString(line) >= fullTask || s.Form == prose.Heading && len(prose.TermsOf(line)) > 2 {
			break
		}
		if len(prose.TermsOf(s.Text)) > 0 {
			line = prose.Join(line, shortPaths(prose.Plain(s.Text)))
		}
	}
	return line
}

var taskWords = prose.NewLexicon(`task goal objective request assignment 任务 目标 需求 タスク 依頼`)

// namesTask reports whether a heading is no more than "Your task".
func namesTask(heading string) bool {
	return taskWords().In(heading) && len(prose.TermsOf(taskWords().Without(heading))) == 0
}

// cutTaskLabel removes the label from a line such as "Your task: add tax".
func cutTaskLabel(s prose.Sentence) (text string, found bool) {
	label, rest, _ := strings.Cut(strings.Replace(s.Text, "：", ":", 1), ":")
	if !s.Opens || len(prose.Words(rest)) == 0 || !namesTask(label) {
		return s.Text, false
	}
	return strings.TrimLeft(rest, "* "), true
}

// statement returns the sentence in which the agent best says what it did: in a message on the
// way, in handing work to a subagent, or in its report.
func (n *namer) statement() string {
	c := n.Request.conversation
	best, most := "", 0.0
	report := c.Report(n.Last)
	if report >= 0 && c.Behind(report) != n.Request { // it tells of later work too
		report = -1
	}
	for i := n.Request.Start; i <= max(n.Last, report); i++ {
		step := c.Steps[i]
		delegates := step.Call != nil && step.Call.Action == provenance.ActionDelegate
		if step.Thread != "" || step.Kind != provenance.Message && step.Kind != provenance.Closing && !delegates || i > n.Last && i != report {
			continue
		}
		bearing := 0.0
		if delegates && n.leadsToChange(i) {
			bearing = 1.5
		} else if i < n.Last && !n.leadsToChange(i) {
			bearing = -1
		}
		text := step.Text
		if i == report {
			text = Substance(text)
		}
		for place, s := range prose.Split(prose.Shorten(text, 2*maxReply)) {
			terms := prose.TermsOf(routine().Without(s.Text))
			if s.Form == prose.Pasted || len(terms) < 2 || prose.IsQuestion(s.Text) || n.quotesSubject(s.Text) || opensWithGit(s.Text) || !decides(s.Text) {
				continue
			}
			line := strings.ReplaceAll(spoken(s.Text), " | ", ": ")
			worth := 1 + min(n.closeness(line), 4) + float64(min(len(terms), 4))/4 - min(float64(place)/4, 1) - float64(max(0, utf8.RuneCountInString(line)-fullTask))/100
			if i == report && place == 0 && n.closeness(line) >= plenty { // it tells of the whole, and the rest of a part
				worth += 1.5
			}
			switch isRoutine := routine().In(s.Text); {
			case making().In(s.Text) && isRoutine:
				worth -= 0.5
			case making().In(s.Text):
				worth++
			case isRoutine || i == c.At(i).Closing && (i != report || n.closeness(line) < 1): // no work at all, or a verdict that later work may overturn
				continue
			}
			if worth += bearing; worth > most {
				best, most = line, worth
			}
		}
	}
	return strings.TrimRight(best, ":：")
}

// leadsToChange reports whether the work has the next edit after a step, and no later delegation brought that about.
func (n *namer) leadsToChange(step int) bool {
	steps := n.Request.conversation.Steps
	for i := step + 1; i <= n.Last; i++ {
		if _, changed := slices.BinarySearch(n.steps, i); changed {
			return true
		} else if call := steps[i].Call; call != nil && (edits(call) && call.Outcome != provenance.Failed || call.Action == provenance.ActionDelegate && steps[step].Call != nil) {
			break
		}
	}
	return false
}

// quotesSubject reports whether the agent is only telling of its commit.
func (n *namer) quotesSubject(sentence string) bool {
	for subject := range strings.Lines(n.subjects) {
		if subject = strings.TrimSpace(subject); strings.Contains(subject, " ") && strings.Contains(sentence, subject) {
			return true
		}
	}
	return false
}
