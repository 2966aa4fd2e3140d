package intent

import (
	"maps"
	"path"
	"strings"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

// What a term weighs that is in a file's name, at most in the lines, or in what the agent
// said. One of a commit's subject weighs 1.
const nameWeight, lineWeight, saidWeight = 0.7, 0.4, 0.4

// plenty is the aptness or closeness of a line that is surely about the work.
const plenty = 2

// maxRead bounds the bytes of a text in which items are looked for.
const maxRead = 32 << 10

// A namer judges sentences by the words that they share with the work, which needs no
// knowledge of their language.
type namer struct {
	Work
	subjects string
	// Both have the terms of the subjects and of the files' names.
	topic  prose.Terms // with the agent's: it starts by saying the request again, and leaves out the rest of the prompt
	change prose.Terms // with those of the lines, by which to judge the agent's own words
}

func newNamer(w Work, subjects string) *namer {
	const mostPaths, mostLines, longestLine = 50, 100, 400
	const recurring = 10 // a term has its full weight if one in so many lines has it
	n := &namer{Work: w, subjects: subjects, change: prose.TermsOf(making().Without(subjects))}
	for _, name := range w.Paths[:min(len(w.Paths), mostPaths)] {
		n.change.Add(strings.TrimSuffix(path.Base(name), path.Ext(name)), nameWeight)
	}
	n.topic = maps.Clone(n.change)
	for term := range w.Request.doings() {
		n.topic[term] = max(n.topic[term], saidWeight)
	}
	having, read := prose.Terms{}, min(len(w.Lines), mostLines)
	for i := range read {
		for term := range prose.TermsOf(prose.Shorten(w.Lines[i*len(w.Lines)/read], longestLine)) {
			having[term]++
		}
	}
	for term, count := range having {
		n.change[term] = max(n.change[term], lineWeight*min(1, recurring*count/float64(read)))
	}
	return n
}

// aptness says how much of the topic a line is about, and closeness how much of the change.
func (n *namer) aptness(line string) float64   { return n.topic.Shared(takenIn(line)) }
func (n *namer) closeness(line string) float64 { return n.change.Shared(takenIn(line)) }

// takenIn returns the terms of the part of a line that a reader takes in.
func takenIn(line string) prose.Terms {
	letters := []rune(line)
	return prose.TermsOf(string(letters[:min(len(letters), fullTask)]))
}

// concerns reports whether a line has a bearing on the work: the change has its words, or the agent repeats them.
func (n *namer) concerns(line string) bool {
	return n.closeness(line) >= nameWeight || isMostlyIn(takenIn(line), n.topic, 1)
}

// mostApt returns the first line that is not empty, unless a later one is much more about the work.
func (n *namer) mostApt(lines ...string) (best string) {
	for _, line := range lines {
		if best == "" || n.aptness(line) > 1.5*n.aptness(best)+1 {
			best = line
		}
	}
	return best
}

// finding returns the first line of the numbered item of a text that is most about the change, if any is.
func (n *namer) finding(text string) (best string) {
	items, _ := itemsIn(prose.Shorten(text, maxRead))
	most := 1.0
	for _, it := range items {
		title := strings.TrimRight(firstLine(it.text), ":：")
		if shared := n.closeness(title) + n.change.Shared(prose.TermsOf(prose.Shorten(it.text, 2*maxReply)))/2; shared > most && countTerms(title) > 1 {
			best, most = title, shared
		}
	}
	return best
}
