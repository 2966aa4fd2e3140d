package summary

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

// This file finds what the agent itself said was wrong or not done.

var (
	// A report also tells of the faults that it mended, so only the agent's own
	// inability, and what is said to be so still, count.
	admission = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\bI |\bwe |\bbut )(?:could ?n.t|could not|can.t|cannot|was unable to|was ?n.t able to|was not able to|did ?n.t|did not|have ?n.t|have not) ` +
			`(?:\w+ )?(?:run|test|tested|verif\w+|confirm\w*|reproduc\w+|fix|fixed|finish\w*|implement\w*|compile|build|get)\b|` +
			`\b(?:is|are|remains?) (?:still )?(?:untested|unverified|broken|failing|unimplemented)\b|\bstill (?:fail(?:s|ing)?|broken|red|unchecked|needs? [^.]{0,30}(?:test|verif)\w*)\b|` +
			`\b(?:not|n.t) (?:yet )?(?:been )?(?:tested|verified)\b|\bnot (?:yet implemented|implemented yet)\b|\btests? (?:was|were) not run\b|` +
			`\b(?:pre-?existing|remaining|unrelated)\b[^.]{0,30}\b(?:failures?|failing tests?)\b|\b(?:failures?|failing tests?)\b[^.]{0,60}\b(?:pre-?existing|unrelated)\b|` +
			`\bknown (?:issue|bug|limitation)s?:|未(?:検証|確認|実装|対応)|(?:実行|確認)できませんでした|仍然失败|未能|无法(?:运行|验证)`)
	})
	// retraction marks a sentence that denies or mends what it names, or only supposes it.
	retraction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bno (?:\w+ ){0,2}(?:failures?|failing)\b|\b(?:if|when|whether|would|should|previously|no longer|now)\b|^(?:also )?(?:fixed|resolved)\b`)
	})
	// These say nothing of the work.
	chores = prose.NewLexicon("commit commits committing push pushing pr pull_request summarize summarise summary コミット 提交")
)

// problems finds the sentences in which a session's last report admits something.
func (w *work) problems(files []reviewedFile) (findings []Finding) {
	for _, s := range w.sessions {
		at := s.lastReport()
		if at < 0 {
			continue
		}
		report := s.Steps[at]
		finding := s.findingAt(ProblemReported, report)
		last := w.tests.Last()
		retested := last != nil && last.Result == query.TestPassed && len(w.tests.Failing) == 0 && last.Time.After(report.Time)
		for _, sentence := range prose.Split(report.Text) {
			text := prose.Plain(sentence.Text)
			lower := strings.ToLower(text)
			outdated := retested && (strings.Contains(lower, "test") || strings.Contains(lower, "fail"))
			if sentence.Form == prose.Text && !outdated && admission().MatchString(text) && !retraction().MatchString(text) {
				finding.Quotes = append(finding.Quotes, text)
			}
		}
		if len(finding.Quotes) > 0 {
			finding.Places = placesNamed(strings.Join(finding.Quotes, "\n"), files)
			findings = append(findings, finding)
		}
	}
	return findings
}

// lastReport returns the closing message after the session's last change, or -1.
func (s *session) lastReport() int {
	for i, step := range slices.Backward(s.Steps) {
		if _, changed := s.changes[step.ID]; changed {
			return s.talk.Report(i)
		}
	}
	return -1
}

func (w *work) openItems(files []reviewedFile) (findings []Finding) {
	for _, s := range w.sessions {
		list, current := s.finalList()
		if open := slices.DeleteFunc(s.talk.Open(), chores().In); current && len(open) > 0 {
			finding := s.findingAt(ItemsOpen, list)
			finding.Quotes, finding.Places = open, placesNamed(strings.Join(open, "\n"), files)
			findings = append(findings, finding)
		}
	}
	return findings
}

// finalList returns the session's last task list, unless work went on after it: a later
// note lacks the items that were ticked off then.
func (s *session) finalList() (provenance.Step, bool) {
	closed, changed := false, false
	for _, step := range slices.Backward(s.Steps) {
		switch _, wrote := s.changes[step.ID]; {
		case step.Kind == provenance.Tasks:
			return step, true
		case changed && step.Kind == provenance.Prompt, (changed || !closed) && commits(step.Call):
			return step, false
		default:
			closed, changed = closed || step.Kind == provenance.Closing, changed || wrote
		}
	}
	return provenance.Step{}, false
}

func commits(call *provenance.Call) bool {
	return call != nil && call.Action == provenance.ActionCommand &&
		slices.ContainsFunc(testcommand.Programs(call.Target), func(p *shell.Program) bool { return p.Runs("git", "commit") })
}
