package generic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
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

// ParseMarkdown returns the transcripts in a decoded file: one for each head, which is
// a run of "commit:", "timestamp:" and "task:" lines. Other text has none.
func ParseMarkdown(text []byte) []Transcript {
	var p markdownParser
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		p.line(line)
	}
	p.endDraft()
	return p.transcripts
}

// A draft is a transcript as written.
type draft struct {
	commits []string
	time    time.Time
	task    []string // its lines
	steps   []draftStep
	// unnumbered is what follows the task, by heading. It stands in if there are no steps.
	unnumbered []draftStep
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
	inTask      bool // the previous line was of the task
}

func (p *markdownParser) line(line string) {
	defer func() { p.previous = line }()
	afterTask := p.inTask
	if p.inTask = false; p.inCode(line) {
		p.draft.add(line)
		return
	}
	if title, ok := stepTitle(line); ok {
		p.draft.steps = append(p.draft.steps, draftStep{title: title})
		return
	}
	d := &p.draft
	key, value := field(line)
	title, isHeading := heading(line)
	newHead := (key == "commit" || key == "commits") && len(commitsIn(value)) > 0 && (isBreak(p.previous) || isDocumentTitle(p.previous))
	if len(d.steps) > 0 && (newHead || isDocumentTitle(line)) || newHead && d.task != nil && d.commits != nil {
		p.endDraft()
	}
	switch {
	case len(d.steps) > 0:
		d.add(line)
	case key == "commit" || key == "commits":
		d.commits = append(d.commits, commitsIn(value)...)
	case key == "timestamp":
		d.time = lazyjson.ParseTime(strings.Trim(value, quotes))
	case key == "task" && d.task == nil:
		if value == ">" || value == "|" { // as in YAML
			value = ""
		}
		d.task, p.inTask = []string{value}, true
	case isHeading && d.task != nil:
		if !isDocumentTitle(line) {
			d.unnumbered = append(d.unnumbered, draftStep{title: unescapeLine(title)})
		}
	case d.unnumbered == nil && (isBreak(line) || isOtherField(line)):
		p.inTask = afterTask && len(d.task) == 1 && d.task[0] == "" && isBreak(line) // its text is still to come
	case afterTask:
		d.task, p.inTask = append(d.task, line), true
	default:
		d.add(line)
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

// add adds a line to the latest step. Text before the task has none.
func (d *draft) add(line string) {
	steps := d.steps
	if steps == nil && d.task != nil {
		if d.unnumbered == nil {
			d.unnumbered = []draftStep{{}}
		}
		steps = d.unnumbered
	}
	if n := len(steps); n > 0 {
		steps[n-1].body = append(steps[n-1].body, line)
	}
}

func (p *markdownParser) endDraft() {
	d := p.draft
	p.draft = draft{}
	if d.steps == nil {
		if len(d.commits) == 0 || unwrap(d.task) == "" {
			return
		}
		d.steps = d.unnumbered
	}
	p.transcripts = append(p.transcripts, Transcript{Commits: d.commits, Time: d.time, Session: d.session(len(p.transcripts))})
}

// session converts the transcript that is at an index in its file.
func (d draft) session(index int) provenance.Session {
	var steps []provenance.Step
	task := unescapeLine(unwrap(d.task))
	content := []byte(d.time.String() + task)
	for _, step := range d.steps {
		steps = append(steps, step.step())
		content = append(content, step.title+"\n"+step.text()...)
	}
	steps = slices.DeleteFunc(steps, func(step provenance.Step) bool { return step.Text == "" && step.Call == nil })
	if task != "" && (len(steps) == 0 || steps[0].Kind != provenance.Prompt) {
		steps = slices.Insert(steps, 0, provenance.Step{Kind: provenance.Prompt, Text: task})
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
	if key, reason := field(text); strings.EqualFold(key+":", failedLabel) {
		return provenance.Step{Kind: provenance.ToolCall, Call: &provenance.Call{
			Tool: "step", Action: provenance.ActionOther, Target: s.title, Outcome: provenance.Failed, Output: unfence(reason),
		}}
	}
	if text = unfence(text); strings.EqualFold(s.title, promptTitle) {
		return provenance.Step{Kind: provenance.Prompt, Text: text}
	}
	if s.title != "" && text != "" && !strings.HasPrefix(text, strings.TrimSuffix(s.title, ellipsis)) {
		text = s.title + "\n" + text
	}
	return provenance.Step{Kind: provenance.Message, Text: cmp.Or(text, s.title)}
}

// Numbered returns the steps that count. In the Markdown form the head's task
// is a prompt too, but has no number.
func Numbered(session provenance.Session) []provenance.Step {
	if session.Agent != name || !strings.HasPrefix(session.ID, markdownPrefix) {
		return session.Steps
	}
	if _, steps := takeTask(session); len(steps) > 0 {
		return steps
	}
	return session.Steps
}
