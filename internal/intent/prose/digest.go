package prose

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Digest cuts a text to limit bytes, and keeps the sentences that decide: those at
// its two ends, those that give a reason or ask, and its headings.
func Digest(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	sentences := Split(text)
	worth := make([]float64, len(sentences))
	for i, s := range sentences {
		worth[i] = 3/math.Sqrt(float64(1+i)) + 2/float64(len(sentences)-i)
		switch {
		case s.Form == Pasted:
			worth[i] -= 2
		case GivesReason(s.Text):
			worth[i] += 3
		case s.Form == Heading || IsQuestion(s.Text):
			worth[i]++
		case s.Opens:
			worth[i] += 0.2
		}
	}
	// Without its own label, an item would seem to stand under the one before.
	label := -1
	for i, s := range sentences {
		switch isItem := bullet().MatchString(s.Text); {
		case s.Form == Heading || s.Form == Text && strings.HasSuffix(s.Text, ":") && !isItem:
			label = i
		case s.Opens && !isItem:
			label = -1
		case label >= 0:
			worth[label] = max(worth[label], worth[i])
		}
	}
	return quote(text, sentences, worth, math.Inf(-1), limit)
}

// A Focus is what a reader has in view.
type Focus struct {
	Names []string // of files, as a text would spell them
	Terms Terms
}

// NamedIn reports whether a text has one of the names.
func (f Focus) NamedIn(text string) bool {
	return slices.ContainsFunc(f.Names, func(name string) bool {
		for rest := text; name != ""; {
			before, after, found := strings.Cut(rest, name)
			if !found {
				break
			}
			if !continuesName(before, len(before)-1) && !continuesName(after, 0) {
				return true
			}
			rest = after
		}
		return false
	})
}

func continuesName(text string, at int) bool {
	return 0 <= at && at < len(text) && (text[at] == '_' || text[at] < 0x80 && isWordRune(rune(text[at])))
}

// Passage returns, in limit bytes, the part of a text that concerns a focus, and how
// closely it does. It is empty if no part does.
func Passage(text string, focus Focus, limit int) (passage string, closeness float64) {
	const least = 1.5
	sentences := Split(text)
	worth := focus.weigh(sentences)
	if len(worth) == 0 || slices.Max(worth) < least {
		return "", 0
	}
	closeness = slices.Max(worth)
	return quote(text, sentences, worth, max(least, closeness/2), limit), closeness
}

// Cause returns, in limit bytes, the sentence of a text that best gives a reason for a focus, with
// the others that concern it, and how closely that sentence does. Only those that pass a test count.
func Cause(text string, focus Focus, limit int, counts func(sentence string) bool) (passage string, closeness float64) {
	if !GivesReason(text) {
		return "", 0
	}
	sentences := Split(text)
	worth, best := focus.weigh(sentences), -1
	for i, s := range sentences {
		if s.Form == Text && GivesReason(s.Text) && counts(s.Text) && (best < 0 || worth[i] > worth[best]) {
			best = i
		}
	}
	if best < 0 {
		return "", 0
	}
	if closeness, worth[best] = worth[best], math.Inf(1); len(text) <= limit/3 {
		return text, closeness
	}
	if best > 0 && !sentences[best].Opens && counts(sentences[best-1].Text) { // what it is the reason for
		worth[best-1] = max(worth[best-1], 1)
	}
	return quote(text, sentences, worth, 1, limit), closeness
}

// About is [Passage] for a text that is wanted in any case: it is whole if it
// fits, and starts with its opening words if not.
func About(text string, focus Focus, limit int) string {
	if len(text) <= limit {
		return text
	}
	sentences := Split(text)
	worth := focus.weigh(sentences)
	opening := slices.IndexFunc(sentences, func(s Sentence) bool { return s.Form == Text && len(TermsOf(s.Text)) > 1 })
	if opening < 0 || slices.Max(worth) < 1 {
		return Digest(text, limit)
	}
	best := slices.Max(worth)
	worth[opening] = best * 0.99
	return quote(text, sentences, worth, best/3, limit)
}

// weigh favours the terms that few of the sentences have. A sentence also takes
// from its heading, and from the one before it, which it may explain.
func (f Focus) weigh(sentences []Sentence) []float64 {
	terms, having := make([]Terms, len(sentences)), map[string]float64{}
	naming := 0.0
	for i, s := range sentences {
		terms[i] = TermsOf(s.Text)
		for term := range terms[i] {
			having[term]++
		}
		if f.NamedIn(s.Text) {
			naming++
		}
	}
	own, worth := make([]float64, len(sentences)), make([]float64, len(sentences))
	for i, s := range sentences {
		var shares []float64
		for term := range terms[i] {
			if f.Terms[term] > 0 {
				shares = append(shares, f.Terms[term]/math.Sqrt(having[term]))
			}
		}
		slices.Sort(shares) // so that the sum is always the same
		for _, share := range shares {
			own[i] += share
		}
		own[i] /= math.Sqrt(max(1, float64(len(terms[i]))/12))
		if f.NamedIn(s.Text) {
			own[i] += 3 / math.Sqrt(naming)
		}
		worth[i] = own[i]
		if s.Section >= 0 {
			worth[i] += own[s.Section] * 0.6
		}
		if i > 0 && s.Form == Text && (!s.Opens || sentences[i-1].Form == Pasted) {
			worth[i] += own[i-1] * 0.4
		}
	}
	for i, s := range sentences {
		switch {
		case s.Form == Pasted: // the reader has the code
			worth[i] *= 0.3
		case GivesReason(s.Text):
			worth[i] *= 1.4
		}
		if s.Section >= 0 && s.Form == Text && len(terms[s.Section]) > 0 {
			worth[s.Section] = max(worth[s.Section], worth[i]*0.8)
		}
	}
	return worth
}

// quote keeps the sentences of most worth that fit, in their own order.
func quote(text string, sentences []Sentence, worth []float64, least float64, limit int) string {
	order := make([]int, len(sentences))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	const joint = len("\n" + Ellipsis + " ")
	kept, seen, room := make([]string, len(sentences)), map[string]bool{}, limit
	for n, i := range order {
		sentence := sentences[i].Text
		if n < 2 && len(sentence)+joint > room && room > limit/3 { // too good to lose for its length
			sentence = Shorten(sentence, room-joint)
		}
		if worth[i] >= least && len(sentence)+joint <= room && !seen[sentence] {
			kept[i], seen[sentence], room = sentence, true, room-len(sentence)-joint
		}
	}
	var out strings.Builder
	for i, sentence := range kept {
		if sentence == "" {
			continue
		}
		gapShown := strings.HasPrefix(sentence, Ellipsis) || strings.HasSuffix(out.String(), Ellipsis)
		switch s := sentences[i]; {
		case out.Len() == 0:
		case kept[i-1] == "" && s.Opens:
			out.WriteString("\n")
			if s.Form == Text && !bullet().MatchString(sentence) && !gapShown {
				out.WriteString(Ellipsis + " ")
			}
		case kept[i-1] == "" && gapShown:
			out.WriteString(" ")
		case kept[i-1] == "":
			out.WriteString(" " + Ellipsis + " ")
		case s.Paragraph != sentences[i-1].Paragraph:
			out.WriteString("\n\n")
		case s.Opens:
			out.WriteString("\n")
		case s.Start > sentences[i-1].End:
			out.WriteString(" ")
		}
		out.WriteString(sentence)
	}
	return cmp.Or(out.String(), Shorten(text, limit))
}
