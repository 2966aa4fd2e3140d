package toolcall

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// maxQuestions is far more than any agent lets one call ask.
const maxQuestions = 50

type question struct {
	id, header, text string
	options          lazyjson.Value
}

func questionPart(i int) string { return fmt.Sprintf("question%02d", i+1) }

func questions(input lazyjson.Value) (found []question) {
	if form := input.Get("questionnaire"); form.IsString() {
		input = questionnaire(form.String())
	}
	entries := slices.Collect(input.Get("questions").Embedded().Items())
	if len(entries) == 0 {
		entries = []lazyjson.Value{input}
	}
	for _, entry := range entries[:min(len(entries), maxQuestions)] {
		if text := entry.Any("question", "prompt", "message").String(); text != "" {
			found = append(found, question{entry.Get("id").String(), entry.Get("header").String(), text, entry.Any("options", "choices")})
		}
	}
	return found
}

// questionnaire converts lines such as "1. [question] Which?" and "[option] This" to the usual input.
func questionnaire(text string) lazyjson.Value {
	type entry struct {
		Question string   `json:"question"`
		Options  []string `json:"options"`
	}
	var entries []entry
	for line := range strings.Lines(text) {
		if _, asked, found := strings.Cut(line, "[question]"); found {
			entries = append(entries, entry{Question: strings.TrimSpace(asked)})
		} else if _, option, found := strings.Cut(line, "[option]"); found && len(entries) > 0 {
			entries[len(entries)-1].Options = append(entries[len(entries)-1].Options, option)
		}
	}
	input, _ := json.Marshal(map[string][]entry{"questions": entries}) // strings never fail
	return lazyjson.Parse(input)
}

func (q question) String() string {
	lines := []string{strings.TrimSpace(q.text)}
	for option := range q.options.Items() {
		line := "- " + wording.OneLine(cmp.Or(option.String(), option.Get("label").String()))
		if description := wording.OneLine(option.Get("description").String()); description != "" {
			line += ": " + description
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// answers returns the answer to each question, empty where there is none. They
// are in the result's detail, in its text as JSON, or in its text as prose.
func answers(asked []question, output string, detail lazyjson.Value) []string {
	if !detail.Get("answers").Exists() {
		detail = lazyjson.Parse([]byte(output))
	}
	given, found := detail.Get("answers"), make([]string, len(asked))
	for i, q := range asked {
		if !given.Exists() {
			found[i] = inProse(output, q, asked[i+1:])
			continue
		}
		found[i] = chosen(q.entry(given, i))
		if notes := q.entry(detail.Get("annotations"), i).Get("notes").String(); !strings.Contains(found[i], notes) {
			found[i] += "\n" + notes
		}
	}
	return found
}

// entry returns what a list or an object has for the question at an index.
func (q question) entry(all lazyjson.Value, index int) lazyjson.Value {
	for name, value := range all.Fields() {
		if name == q.text || name == q.header || name == cmp.Or(q.id, strconv.Itoa(index)) {
			return value
		}
	}
	for value := range all.Items() {
		if named := value.Get("question"); named.Exists() && named.String() == q.text || !named.Exists() && index == 0 {
			return value
		}
		index--
	}
	return lazyjson.Value{}
}

func chosen(answer lazyjson.Value) string {
	typed := answer.Get("freeText").String()
	if answer.IsObject() {
		answer = answer.Any("answers", "answer", "selected")
	}
	lines := []string{answer.String()}
	for part := range answer.Items() {
		lines = append(lines, strings.TrimPrefix(part.String(), "user_note: "))
	}
	return strings.TrimSpace(strings.Join(append(lines, typed), "\n"))
}

// labels are the ways in which prose introduces the question's answer.
func (q question) labels() []string {
	return []string{`"` + q.text + `"="`, "**" + q.header + "**: ", q.text + " → "}
}

func inProse(output string, q question, later []question) string {
	for _, label := range [...]string{"User selected: ", "User responded: "} {
		if answer, found := strings.CutPrefix(output, label); found {
			return answer
		}
	}
	if _, rest, found := strings.Cut(output, "[question] "+strings.TrimSuffix(q.text, " (multi)")); found {
		_, answer, _ := strings.Cut(rest, "[answer]")
		if own, _, more := strings.Cut(answer, ". [question] "); more {
			return strings.TrimRight(own, "0123456789")
		}
		return answer
	}
	for form, label := range q.labels() {
		_, answer, found := strings.Cut(output, label)
		if !found {
			continue
		}
		for _, next := range later {
			answer, _, _ = strings.Cut(answer, next.labels()[form])
		}
		if !strings.HasSuffix(label, `"`) {
			return strings.TrimRight(answer, " \n·")
		}
		answer, _, _ = strings.Cut(answer, ". You can now continue")
		if choice, notes, noted := strings.Cut(answer, `" user notes: `); noted {
			return choice + "\n" + strings.TrimSuffix(notes, ", ")
		}
		return answer[:max(0, strings.LastIndexByte(answer, '"'))]
	}
	return ""
}
