package intent

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/git-ctx/ctx/internal/intent/prose"
)

// maxOffer bounds what is quoted of a proposal or of the chosen items, in bytes.
const maxOffer = 700

var (
	labelWords = prose.NewLexicon(`number no phase task fix variant alternative solution choice pick choose select prefer
		nummer nimm número numéro opción opção opzione la el le вариант номер 번 选 做 用 个 项 条 种 つ目`)
	ordinals = [][]string{
		{"first", "一", "最初"}, {"second", "二"}, {"third", "三"}, {"fourth", "四"}, {"fifth", "五"},
	}
	counts = []string{"one", "two", "three", "four", "five", "six"}
)

// picksIn returns the labels, such as "2" or "b", that a prompt opens by naming.
func picksIn(prompt string) (picks []string) {
	first, _, _ := strings.Cut(prompt, "\n")
	if bringsList := strings.HasSuffix(strings.TrimSpace(first), ":"); bringsList || len(prompt) > maxReply || strings.HasPrefix(prompt, "+1") {
		return nil
	}
	for _, clause := range clauses(strings.NewReplacer(",", " ", "、", " ", "，", " , ", " though ", ",", " which ", ",").Replace(narrow(prompt))) {
		words := prose.Words(clause)
		for i, word := range words {
			label := labelIn(words, i)
			if label == "" && len(prose.TermsOf(labelWords().Without(word))) > 0 {
				// "Add 2 tests" counts them, while "2, and add tests" chooses.
				if i > 0 && labelIn(words, i-1) != "" && !strings.Contains(narrow(prompt), words[i-1]+",") {
					return nil
				}
				return picks
			}
			if label != "" && !slices.Contains(picks, label) {
				picks = append(picks, label)
			}
		}
		if top := topCount(words); top > 0 {
			picks = nil
			for n := range top {
				picks = append(picks, strconv.Itoa(n+1))
			}
		}
	}
	return picks
}

// pickByName returns the label of the only option in a question that has all of a short reply's terms.
func pickByName(prompt, message string) (picks []string) {
	const few = 2 // terms
	if len(prompt) > maxReply/10 || isOrder(prompt) || dissent().In(prompt) || prose.IsQuestion(prompt) || !prose.IsQuestion(strings.TrimSpace(message)) {
		return nil
	}
	terms := prose.TermsOf(prompt)
	items, _ := itemsIn(message)
	for _, it := range items {
		if 0 < len(terms) && len(terms) <= few && int(prose.TermsOf(it.text).Shared(terms)) == len(terms) {
			picks = append(picks, it.label)
		}
	}
	if len(picks) > 1 {
		return nil
	}
	return picks
}

// narrow spells full-width and circled digits as ASCII.
func narrow(text string) string {
	return strings.Map(func(r rune) rune {
		if '①' <= r && r <= '⑨' {
			return '1' + r - '①'
		}
		if p := width.LookupRune(r); p.Kind() == width.EastAsianFullwidth && p.Narrow() != 0 && p.Narrow() != ',' {
			return p.Narrow()
		}
		return r
	}, text)
}

func labelIn(words []string, i int) string {
	word := words[i]
	if n, err := strconv.Atoi(word); err == nil && n > 0 && len(word) <= 2 {
		return word
	}
	// A small "a" is an article, unless nothing follows it.
	if len(word) == 1 && ('A' <= word[0] && word[0] <= 'F' || 'b' <= word[0] && word[0] <= 'f' || word == "a" && i == len(words)-1) {
		return strings.ToLower(word)
	}
	if n := slices.Index(counts, strings.ToLower(word)); n >= 0 && i > 0 && slices.Contains(strings.Split(itemWords+"|number", "|"), strings.ToLower(words[i-1])) {
		return strconv.Itoa(n + 1)
	}
	if n := slices.Index([]string{"former", "latter"}, word); n >= 0 {
		return strconv.Itoa(n + 1)
	}
	for n, names := range ordinals {
		for _, name := range names[1:] {
			if strings.Contains(word, "第"+name) || strings.Contains(word, "方案"+name) || strings.Contains(word, name+"番") || strings.Contains(word, name+"の案") {
				return strconv.Itoa(n + 1)
			}
		}
		// "Do that first" is about time.
		if strings.EqualFold(word, names[0]) && (len(words) == 1 || i > 0 && strings.EqualFold(words[i-1], "the") || i == 0 && len(words) == 2) {
			return strconv.Itoa(n + 1)
		}
	}
	return ""
}

// topCount reads "the top three" and "the first 2".
func topCount(words []string) int {
	at := slices.IndexFunc(words, func(word string) bool { return word == "top" || word == "first" })
	for _, i := range []int{at + 1, at - 1} {
		if at < 0 || i < 0 || i >= len(words) {
			continue
		}
		if n, err := strconv.Atoi(words[i]); err == nil && i > at && n <= len(counts) {
			return n
		}
		if n := slices.Index(counts, words[i]); n > 0 {
			return n + 1
		}
	}
	return 0
}

const itemWords = "option|approach|alternative|phase|step|task|issue|fix|finding"

// startsPlainly reports whether a text's first two letters rule out a label, which
// spares most commits the compiling of [itemStart].
func startsPlainly(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	if len(text) < 2 || strings.ContainsFunc(text[:2], func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }) {
		return false
	}
	return !strings.Contains("|"+itemWords, "|"+strings.ToLower(text[:2]))
}

// itemStart matches the label of an option, however a message marks it.
var itemStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^\pL\pN(#]*(?:#+ )?[^\pL\pN(#]*(?:` +
		`(?i:` + itemWords + `|方案|选项|案|選択肢|方法) ?#?(\d\d?|[A-Fa-f一二三四五])(?:[^\pL\pN]|$)|` +
		`#(\d\d?)\b|\(?(\d\d?|[A-Fa-f])(?:[)、]|[.:](?:\s|\*|[^\x00-\x7f])|案|\*\*|\s*$))[\s*:.)—–-]*`)
})

type item struct{ label, text string }

// itemsIn returns a message's options. One has the lines up to the next option or heading.
func itemsIn(message string) (labelled, bulleted []item) {
	open := false
	for line := range strings.Lines(message) {
		trimmed := strings.TrimSpace(line)
		cells := []string{trimmed}
		if strings.HasPrefix(trimmed, "|") {
			cells = strings.Split(strings.Trim(trimmed, "| "), "|")
		} else if strings.Contains(trimmed, "(b)") || strings.Contains(trimmed, "(2)") {
			cells = strings.Split(strings.ReplaceAll(trimmed, " (", "\n("), "\n")
		}
		before := len(labelled)
		for i, cell := range cells {
			if label, text := cutLabel(strings.TrimSpace(cell)); label != "" && (text != "" || i == 0) {
				labelled = append(labelled, item{label, cmp.Or(text, strings.TrimSpace(strings.Join(cells[i+1:], ":")))})
			}
		}
		switch text, isBullet := strings.CutPrefix(line, "- "); {
		case len(labelled) > before:
			open = len(cells) == 1
		case strings.HasPrefix(trimmed, "#") || prose.IsQuestion(trimmed):
			open = false
		case open && trimmed != "":
			labelled[before-1].text = strings.TrimSpace(labelled[before-1].text + "\n" + trimmed)
		case isBullet:
			bulleted = append(bulleted, item{strconv.Itoa(len(bulleted) + 1), strings.TrimSpace(text)})
		}
	}
	return labelled, bulleted
}

func cutLabel(cell string) (label, text string) {
	spelled := narrow(cell)
	if first := []rune(cell + " ")[0]; '①' <= first && first <= '⑨' {
		spelled = spelled[:1] + ")" + spelled[1:]
		cell = spelled[:2] + strings.TrimPrefix(cell, string(first))
	}
	if startsPlainly(spelled) {
		return "", ""
	}
	found := itemStart().FindStringSubmatch(spelled)
	// "Option 2 is cleaner" speaks of an option, and does not list it.
	if found == nil || found[1] != "" && strings.HasSuffix(found[0], found[1]+" ") && strings.IndexFunc(spelled[len(found[0]):], unicode.IsLower) == 0 {
		return "", ""
	}
	label = strings.ToLower(found[1] + found[2] + found[3])
	if n := slices.IndexFunc(ordinals, func(names []string) bool { return names[1] == label }); n >= 0 {
		label = strconv.Itoa(n + 1)
	}
	return label, strings.ReplaceAll(string([]rune(cell)[len([]rune(found[0])):]), "**", "")
}

// chosen returns the items that were picked, a paragraph each, from the last list that has them.
func chosen(message string, picks []string) string {
	items, bulleted := itemsIn(message)
	if len(items) == 0 {
		items = bulleted
	}
	var texts []string
	for _, pick := range picks {
		if n, _ := strconv.Atoi(pick); n > 0 && !slices.ContainsFunc(items, func(it item) bool { return it.label[0] <= '9' }) {
			pick = string(rune('a' + n - 1)) // "the second", of options with letters
		}
		for _, it := range slices.Backward(items) {
			if it.label == pick && it.text != "" {
				texts = append(texts, prose.Digest(it.text, maxOffer/len(picks)))
				break
			}
		}
	}
	return strings.Join(texts, "\n\n")
}

var offering = prose.NewLexicon(`want_me_to like_me_to shall_i should_i i_can i_could i'd_suggest i_suggest i'd_recommend i_recommend
	i_propose if_you_want if_you'd_like say_the_word let_me_know 要不要 是否 需要我 建议 我可以 ましょうか ますか おすすめ 提案`)

// offers reports whether a message ends by proposing something.
func offers(message string) bool {
	sentences := prose.Split(message)
	end := len(sentences)
	for end > 0 && isOption(sentences[end-1]) {
		end--
	}
	return slices.ContainsFunc(sentences[max(0, min(end-1, len(sentences)-2)):], isOffer)
}

// isOption reports whether a sentence may be one of the answers that are listed after a question.
func isOption(s prose.Sentence) bool { return strings.HasPrefix(s.Text, "- ") }

// answers reports whether a short prompt takes up the question or the list that a message ends with.
func answers(prompt, message string) bool {
	if len(prompt) > maxReply/4 || message == "" || prose.IsQuestion(prompt) {
		return false
	}
	if items, _ := itemsIn(message); len(items) == 0 && !offers(message) {
		return false
	}
	terms := prose.TermsOf(prompt)
	return 2*terms.Shared(prose.TermsOf(proposal(message))) >= float64(len(terms))
}

func isOffer(s prose.Sentence) bool {
	return s.Form == prose.Text && (prose.IsQuestion(s.Text) || offering().In(s.Text))
}

// proposal returns the end of a message, from a little before its offer. A report
// on other work, further up, is left out.
func proposal(message string) string {
	sentences := prose.Split(message)
	end := len(sentences)
	for i := end - 1; i >= max(0, len(sentences)-4); i-- {
		if isOffer(sentences[i]) {
			end = i + 1
			break
		}
	}
	if end == 0 {
		return ""
	}
	if !isOffer(sentences[end-1]) {
		return prose.Digest(message, maxOffer)
	}
	start := end - 1
	for end < len(sentences) && isOption(sentences[end]) {
		end++
	}
	for start > 0 && sentences[end-1].End-sentences[start-1].Start <= maxOffer &&
		(sentences[start-1].Paragraph == sentences[start].Paragraph || len(prose.TermsOf(message[sentences[start].Start:sentences[end-1].End])) < 4) {
		start--
	}
	return prose.Shorten(message[sentences[start].Start:sentences[end-1].End], maxOffer)
}

// Proposed returns only the sentence of the offer that proposes, for when the rest is about other work.
func (r *Request) Proposed() string {
	if r.Move() == Choice {
		return r.Offer()
	}
	return lastOffer(r.Offer())
}

func lastOffer(message string) string {
	for _, s := range slices.Backward(prose.Split(message)) {
		if isOffer(s) {
			return s.Text
		}
	}
	return ""
}
