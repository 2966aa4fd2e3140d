package audit

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

// A tally is everything that an audit counts.
type tally struct {
	sessions []index.Session

	turns, tokens, mismatched           series
	calls, errors, slow                 series
	edits, reportedDone, outside        series
	headlessCalls, headlessRefused      series
	loops, callsInLoops                 series
	committedLines, tokensOfTheirAuthor series
	failures                            map[failureKind]*series

	ledger     cost.Ledger
	agents     map[string]*AgentFigures
	models     map[string]*ModelFigures
	tools      map[string]*toolTally
	days       map[int64]*DayFigures
	mismatches map[[2]string]int64
}

type failureKind struct {
	tool     string
	category failure.Category
}

func (k failureKind) compare(other failureKind) int {
	return cmp.Or(cmp.Compare(k.tool, other.tool), cmp.Compare(k.category, other.category))
}

type toolTally struct {
	ToolFigures
	calls series
}

func newTally(sessions []index.Session) *tally {
	t := &tally{
		sessions: sessions, failures: map[failureKind]*series{}, agents: map[string]*AgentFigures{}, models: map[string]*ModelFigures{},
		tools: map[string]*toolTally{}, days: map[int64]*DayFigures{}, mismatches: map[[2]string]int64{},
	}
	for i, session := range sessions {
		agent := entry(t.agents, session.Agent)
		if agent.Sessions++; len(session.Turns) == 0 {
			t.ledger.AddUnmetered(session.Agent)
		}
		for _, group := range session.Turns {
			t.addTurns(i, agent, group)
		}
		for _, group := range session.Calls {
			t.addCalls(point{i, group.Day, group.Count}, agent, group)
		}
		for _, lines := range session.Lines {
			t.committedLines.add(point{i, lines.Day, lines.Lines})
		}
	}
	return t
}

func (t *tally) addTurns(session int, agent *AgentFigures, group facts.TurnGroup) {
	turns, tokens := point{session, group.Day, group.Count}, point{session, group.Day, group.Total()}
	t.turns.add(turns)
	t.tokens.add(tokens)
	if len(t.sessions[session].Lines) > 0 {
		t.tokensOfTheirAuthor.add(tokens)
	}
	if group.Requested != "" {
		t.mismatched.add(turns)
		t.mismatched.note(byTarget, group.Requested+" -> "+group.Model, group.Count)
		t.mismatches[[2]string{group.Requested, group.Model}] += group.Count
	}
	model := entry(t.models, group.Model)
	model.Turns += group.Count
	model.Tokens = model.Tokens.Add(group.Tokens)
	agent.Tokens += tokens.count
	t.ledger.Add(t.sessions[session].Agent, group.Model, group.Price)
	entry(t.days, group.Day).Tokens += tokens.count
}

func (t *tally) addCalls(calls point, agent *AgentFigures, group facts.CallGroup) {
	tool, day := entry(t.tools, group.Tool), entry(t.days, group.Day)
	t.calls.add(calls)
	tool.calls.add(calls)
	agent.ToolCalls += group.Count
	day.ToolCalls += group.Count
	tool.Timed += group.Timed
	tool.TotalMS += group.TotalMS
	tool.MaxMS = max(tool.MaxMS, group.MaxMS)
	if group.Category != "" {
		t.errors.add(calls)
		tool.Errors += group.Count
		agent.Errors += group.Count
		day.Errors += group.Count
		failures := entry(t.failures, failureKind{group.Tool, group.Category})
		failures.add(calls)
		failures.note(byTarget, group.Target, group.Count)
		if cause := string(group.Cause); cause != "" {
			failures.note(byCause, cause, group.Count)
			if group.Cause != failure.Cancelled { // its target had no part in that
				failures.note(byTarget+cause, group.Target, group.Count)
			}
		}
	}
	if group.Marks != 0 {
		t.addMarks(calls, group)
	}
}

func (t *tally) addMarks(calls point, group facts.CallGroup) {
	marks := group.Marks
	if marks.Has(facts.Edit) {
		t.edits.add(calls)
	}
	if marks.Has(facts.Headless) {
		t.headlessCalls.add(calls)
	}
	// With nobody there, a rejection is a permission that was not given beforehand.
	refused := marks.Has(facts.Headless) && (group.Category == failure.PermissionDenied || group.Category == failure.UserRejected)
	for _, sign := range [...]struct {
		shown    bool
		series   *series
		withTool bool
	}{
		{refused, &t.headlessRefused, true},
		{marks.Has(facts.LoopStart), &t.loops, true},
		{marks.Has(facts.Slow), &t.slow, true},
		{marks.Has(facts.ReportedDone), &t.reportedDone, false},
		{marks.Has(facts.Outside), &t.outside, false},
	} {
		if !sign.shown {
			continue
		}
		target := group.Target
		if sign.withTool {
			target = strings.TrimSuffix(group.Tool+": "+target, ": ")
		}
		sign.series.add(calls)
		sign.series.note(byTarget, target, calls.count)
	}
	if marks.Has(facts.LoopStart) {
		calls.count *= facts.LoopLength
	}
	if marks.Has(facts.LoopStart | facts.LoopRepeat) {
		t.callsInLoops.add(calls)
	}
}
