package audit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

// maxRows is the length of each ranked list.
const maxRows = 20

// Figures are an audit's counts. The Spark job gives the same document, so a
// change here needs one there.
type Figures struct {
	Sessions      int              `json:"sessions"`
	Turns         int64            `json:"turns"`
	ToolCalls     int64            `json:"tool_calls"`
	Errors        Errors           `json:"errors"`
	Tokens        cost.Tokens      `json:"tokens"`
	Agents        []AgentFigures   `json:"agents"`
	Models        []ModelFigures   `json:"models"` // most tokens first
	Tools         []ToolFigures    `json:"tools"`  // most time first
	Headless      HeadlessFigures  `json:"headless"`
	Retries       RetryFigures     `json:"retries"`
	Edits         EditFigures      `json:"edits"`
	SlowCalls     int64            `json:"slow_calls"`
	Mismatches    []Mismatch       `json:"model_mismatches"`
	Concentration Concentration    `json:"concentration"`
	Committed     CommittedFigures `json:"committed"`
	Days          []DayFigures     `json:"days"`
}

// Errors counts failed calls.
type Errors struct {
	Total      int64                      `json:"total"`
	ByCategory map[failure.Category]int64 `json:"by_category"`
	ByTool     []ToolErrors               `json:"by_tool"`
}

// ToolErrors counts one tool's failures of one category.
type ToolErrors struct {
	Tool     string           `json:"tool"`
	Category failure.Category `json:"category"`
	Count    int64            `json:"count"`
}

// AgentFigures are one agent's totals.
type AgentFigures struct {
	Agent     string `json:"agent"`
	Sessions  int    `json:"sessions"`
	ToolCalls int64  `json:"tool_calls"`
	Errors    int64  `json:"errors"`
	Tokens    int64  `json:"tokens"`
}

// ModelFigures are one model's totals.
type ModelFigures struct {
	Model  string      `json:"model"`
	Turns  int64       `json:"turns"`
	Tokens cost.Tokens `json:"tokens"`
}

// ToolFigures are one tool's totals. Timed counts the calls whose duration is known.
type ToolFigures struct {
	Tool    string `json:"tool"`
	Calls   int64  `json:"calls"`
	Errors  int64  `json:"errors"`
	Timed   int64  `json:"timed"`
	TotalMS int64  `json:"total_ms"`
	MaxMS   int64  `json:"max_ms"`
}

// HeadlessFigures count the calls made with nobody there to give permission.
type HeadlessFigures struct {
	ToolCalls          int64 `json:"tool_calls"`
	PermissionFailures int64 `json:"permission_failures"`
}

// RetryFigures count retry loops, and the failed calls in them.
type RetryFigures struct {
	Loops int64 `json:"loops"`
	Calls int64 `json:"calls"`
}

// EditFigures count edits, and those that did not do what was thought.
type EditFigures struct {
	Total        int64 `json:"total"`
	ReportedDone int64 `json:"reported_done_but_failed"`
	Outside      int64 `json:"outside"`
}

// A Mismatch counts the turns that one model answered in another's place.
type Mismatch struct {
	Requested string `json:"requested"`
	Used      string `json:"used"`
	Turns     int64  `json:"turns"`
}

// Concentration is what the top 1% of sessions used, rounded up to a whole session.
type Concentration struct {
	Sessions int       `json:"sessions"`
	Tokens   int64     `json:"tokens"`
	Share    float64   `json:"fraction"`
	Top      []Example `json:"top"`
}

// An Example is a session, and how much of a figure is its own.
type Example struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Project string `json:"project"`
	Count   int64  `json:"count"`
}

// CommittedFigures set the lines that agents wrote, and that were committed,
// against all tokens of the sessions that wrote them.
type CommittedFigures struct {
	Sessions      int     `json:"sessions"`
	Lines         int64   `json:"lines"`
	Tokens        int64   `json:"tokens"`
	TokensPerLine float64 `json:"tokens_per_line"`
}

// DayFigures are the totals of a day in UTC.
type DayFigures struct {
	Date      string `json:"date"`
	ToolCalls int64  `json:"tool_calls"`
	Errors    int64  `json:"errors"`
	Tokens    int64  `json:"tokens"`
}

func (t *tally) figures() Figures {
	lines, tokens := t.committedLines.total, t.tokensOfTheirAuthor.total
	f := Figures{
		Sessions: len(t.sessions), Turns: t.turns.total, ToolCalls: t.calls.total, SlowCalls: t.slow.total,
		Errors: t.errorFigures(), Agents: []AgentFigures{}, Tools: t.toolFigures(), Mismatches: t.mismatchFigures(), Days: t.dayFigures(),
		Headless:      HeadlessFigures{t.headlessCalls.total, t.headlessRefused.total},
		Retries:       RetryFigures{t.loops.total, t.callsInLoops.total},
		Edits:         EditFigures{t.edits.total, t.reportedDone.total, t.outside.total},
		Committed:     CommittedFigures{len(t.committedLines.bySession(always)), lines, tokens, ratio(tokens, lines)},
		Concentration: t.concentration(always),
	}
	f.Models, f.Tokens = t.modelFigures()
	for _, name := range slices.Sorted(maps.Keys(t.agents)) {
		t.agents[name].Agent = name
		f.Agents = append(f.Agents, *t.agents[name])
	}
	return f
}

func (t *tally) failureKinds() []failureKind {
	counts := map[failureKind]int64{}
	for kind, failures := range t.failures {
		counts[kind] = failures.total
	}
	return largestFirst(counts, failureKind.compare)
}

func (t *tally) errorFigures() Errors {
	e := Errors{Total: t.errors.total, ByCategory: map[failure.Category]int64{}}
	for _, category := range failure.Categories() {
		e.ByCategory[category] = 0
	}
	for _, kind := range t.failureKinds() {
		e.ByCategory[kind.category] += t.failures[kind].total
		e.ByTool = append(e.ByTool, ToolErrors{kind.tool, kind.category, t.failures[kind].total})
	}
	e.ByTool = first(maxRows, e.ByTool)
	return e
}

func (t *tally) modelFigures() (models []ModelFigures, total cost.Tokens) {
	for name, model := range t.models {
		models = append(models, ModelFigures{name, model.Turns, model.Tokens})
		total = total.Add(provenance.Tokens(model.Tokens))
	}
	slices.SortFunc(models, func(a, b ModelFigures) int {
		return cmp.Or(cmp.Compare(b.Tokens.Total(), a.Tokens.Total()), cmp.Compare(a.Model, b.Model))
	})
	return first(maxRows, models), total
}

func (t *tally) toolFigures() (tools []ToolFigures) {
	for name, tool := range t.tools {
		tool.Tool, tool.Calls = name, tool.calls.total
		tools = append(tools, tool.ToolFigures)
	}
	slices.SortFunc(tools, func(a, b ToolFigures) int {
		return cmp.Or(cmp.Compare(b.TotalMS, a.TotalMS), cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Tool, b.Tool))
	})
	return first(maxRows, tools)
}

func (t *tally) mismatchFigures() (mismatches []Mismatch) {
	for _, pair := range largestFirst(t.mismatches, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		mismatches = append(mismatches, Mismatch{pair[0], pair[1], t.mismatches[pair]})
	}
	return first(maxRows, mismatches)
}

func (t *tally) dayFigures() []DayFigures {
	days := []DayFigures{}
	for _, day := range slices.Sorted(maps.Keys(t.days)) {
		if day != 0 {
			t.days[day].Date = time.UnixMilli(day * facts.DayLength).UTC().Format(time.DateOnly)
			days = append(days, *t.days[day])
		}
	}
	return days
}

// concentration ranks the sessions that have tokens in a period.
func (t *tally) concentration(p period) Concentration {
	ranked := t.examples(&t.tokens, p)
	c := Concentration{Sessions: (len(ranked) + 99) / 100}
	var all int64
	for i, session := range ranked {
		if all += session.Count; i < c.Sessions {
			c.Tokens += session.Count
		}
	}
	c.Share, c.Top = ratio(c.Tokens, all), first(min(c.Sessions, maxRows), ranked)
	return c
}

// examples returns every session in a series, those that count for most first.
func (t *tally) examples(s *series, p period) []Example {
	counts := s.bySession(p)
	examples := make([]Example, 0, len(counts))
	for _, i := range largestFirst(counts, func(a, b int) int { return t.sessions[a].Compare(t.sessions[b].Name) }) {
		examples = append(examples, Example{t.sessions[i].Agent, t.sessions[i].ID, t.sessions[i].Project, counts[i]})
	}
	return examples
}
