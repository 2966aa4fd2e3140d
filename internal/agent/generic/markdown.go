package generic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/lazyjson"
	"github.com/git-ctx/ctx/provenance"
)

const (
	markdownPrefix = "steps-" // starts the id of a session in the Markdown form
	promptTitle    = "Prompt" // of a step that a person typed
	failedLabel    = "Failed:"
)

// A Transcript is a session in the Markdown step form.
type Transcript struct {
	Commits []string // full ids or prefixes, in lower case
	Time    time.Time
	Session provenance.Session
	// Task, if set, is the prompt to write in the head. Earlier ones are only context.
	Task string
}

// ParseMarkdown returns the transcripts in a file: one for each head, which is
// a run of "commit:", "timestamp:" and "task:" lines. Other text has none.
func ParseMarkdown(data []byte) []Transcript {
	var p markdownParser
	text := strings.ToValidUTF8(strings.TrimPrefix(string(data), "\ufeff"), "\ufffd")
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		p.line(line)
	}
	p.endDraft()
	return p.transcripts
}

// A draft is a transcript as written.
type draft struct {
	commits []string
	time    time.Time
	task    string
	steps   []draftStep
}

type draftStep struct {
	title string
	body  []string
}

type markdownParser struct {
	transcripts []Transcript
	draft       draft
	fence       string // that opened the code block which the parser is in
	previous    string
}

func (p *markdownParser) line(line string) {
	defer func() { p.previous = line }()
	if p.inCode(line) {
		p.addToStep(line)
		return
	}
	if title, ok := stepTitle(line); ok {
		p.draft.steps = append(p.draft.steps, draftStep{title: title})
		return
	}
	key, value := headField(line)
	newHead := key == "commit" && len(commitsIn(value)) > 0 && (strings.TrimSpace(p.previous) == "" || p.previous == "---")
	if len(p.draft.steps) > 0 && (newHead || line == documentTitle) || newHead && p.draft.task != "" && p.draft.commits != nil {
		p.endDraft()
	}
	switch {
	case len(p.draft.steps) > 0:
		p.addToStep(line)
	case key == "commit" || key == "commits":
		p.draft.commits = append(p.draft.commits, commitsIn(value)...)
	case key == "timestamp":
		p.draft.time = lazyjson.ParseTime(value)
	case key == "task":
		p.draft.task = unescapeLine(value)
	}
}

// inCode follows code fences, and reports whether the line is in or of one.
func (p *markdownParser) inCode(line string) bool {
	text := strings.TrimSpace(line)
	if p.fence != "" {
		if strings.HasPrefix(text, p.fence) && strings.Trim(text, p.fence[:1]) == "" {
			p.fence = ""
		}
		return true
	}
	for _, mark := range [...]string{"`", "~"} {
		if info := strings.TrimLeft(text, mark); len(text)-len(info) >= minFence && !strings.Contains(info, "`") {
			p.fence = text[:len(text)-len(info)]
		}
	}
	return p.fence != ""
}

func (p *markdownParser) addToStep(line string) {
	if n := len(p.draft.steps); n > 0 {
		p.draft.steps[n-1].body = append(p.draft.steps[n-1].body, line)
	}
}

func (p *markdownParser) endDraft() {
	if d := p.draft; len(d.steps) > 0 || len(d.commits) > 0 && d.task != "" {
		p.transcripts = append(p.transcripts, Transcript{Commits: d.commits, Time: d.time, Session: d.session(len(p.transcripts))})
	}
	p.draft = draft{}
}

// stepTitle reads a line such as "## Step 2: title".
func stepTitle(line string) (string, bool) {
	rest, isHeading := strings.CutPrefix(line, "##")
	rest, isStep := strings.CutPrefix(strings.TrimSpace(rest), "Step")
	rest = strings.TrimSpace(rest)
	title := strings.TrimLeft(rest, "0123456789")
	if !isHeading || !isStep || title == rest {
		return "", false
	}
	return unescapeLine(strings.TrimSpace(strings.TrimLeft(title, ":：. "))), true
}

// headField reads "key: value", also as a list item or with a bold key.
func headField(line string) (key, value string) {
	key, value, _ = strings.Cut(line, ":")
	if strings.Count(key, "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	return strings.ToLower(strings.Trim(key, "-* \t")), strings.TrimSpace(value)
}

// commitsIn returns the commit ids that a value starts with.
func commitsIn(value string) (commits []string) {
	const minLength, maxLength = 4, 64
	for id := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(", \t`", r) }) {
		if len(id) < minLength || len(id) > maxLength || strings.Trim(id, "0123456789abcdef") != "" {
			break
		}
		commits = append(commits, id)
	}
	return commits
}

// session converts the transcript that is at an index in its file.
func (d draft) session(index int) provenance.Session {
	var steps []provenance.Step
	content := []byte(d.time.String() + d.task)
	for _, step := range d.steps {
		steps = append(steps, step.step())
		content = append(content, step.title+"\n"+step.text()...)
	}
	steps = slices.DeleteFunc(steps, func(step provenance.Step) bool { return step.Text == "" && step.Call == nil })
	if d.task != "" && (len(steps) == 0 || steps[0].Kind != provenance.Prompt) {
		steps = slices.Insert(steps, 0, provenance.Step{Kind: provenance.Prompt, Text: d.task})
	}
	id := contentID(content)
	for i := range steps {
		steps[i].ID, steps[i].Time, steps[i].Seq = id+"-"+strconv.Itoa(i+1), d.time, int64(index)<<32|int64(i)
	}
	return provenance.Session{Agent: name, ID: markdownPrefix + id, Steps: steps}
}

func (s draftStep) text() string {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(strings.Join(s.body, "\n")), "\n---"))
}

// step makes a failed attempt a failed call, as it would be in any other log.
func (s draftStep) step() provenance.Step {
	text := s.text()
	if reason, failed := strings.CutPrefix(text, failedLabel); failed {
		return provenance.Step{Kind: provenance.ToolCall, Call: &provenance.Call{
			Tool: "step", Action: provenance.ActionOther, Target: s.title, Outcome: provenance.Failed, Output: unfence(strings.TrimSpace(reason)),
		}}
	}
	if text = unfence(text); s.title == promptTitle {
		return provenance.Step{Kind: provenance.Prompt, Text: text}
	}
	if s.title != "" && text != "" && !strings.HasPrefix(text, strings.TrimSuffix(s.title, ellipsis)) {
		text = s.title + "\n" + text
	}
	return provenance.Step{Kind: provenance.Message, Text: cmp.Or(text, s.title)}
}
