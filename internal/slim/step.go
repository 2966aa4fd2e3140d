package slim

import (
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// The most that is kept of each kind of text, in bytes.
const (
	maxPrompt    = 16 << 10
	maxPlan      = 8 << 10
	maxBrief     = 2400
	maxClosing   = 1600
	maxMessage   = 600
	maxReasoning = 320
	maxTarget    = 400
	maxError     = 600
	maxExcerpt   = 240
	maxExcerpts  = 3 // a call
)

// With a multiple of usualBudget, that many times more is kept of what was said.
const usualBudget = 64 << 10

type slimmer struct {
	Options
	roots  pathname.Roots
	places map[*provenance.Call]place
}

func newSlimmer(opts Options) *slimmer {
	if opts.Clean == nil {
		opts.Clean = func(text string) string { return text }
	}
	opts.Home = strings.TrimSuffix(opts.Home, "/")
	return &slimmer{opts, pathname.NewRoots(opts.Roots), map[*provenance.Call]place{}}
}

// step builds steps[i] anew, so that no field is kept by accident.
func (s *slimmer) step(steps []provenance.Step, i int, abandoned bool) provenance.Step {
	step := steps[i]
	slim := provenance.Step{ID: step.ID, Kind: step.Kind, Time: step.Time, Thread: step.Thread, Model: step.Model, Whole: step.Whole}
	if sharesTime(steps, i) {
		slim.Seq = step.Seq
	}
	if step.Call != nil {
		slim.Call = s.call(step, abandoned)
		if step.Call.Action == provenance.ActionRead || step.Call.Action == provenance.ActionSearch {
			slim.ID = ShortID(step.ID) // no claim can name it
		}
		if s.placeOf(step) != bothPlaces && !s.concernsExcluded(step.Call) {
			slim.Text = clip(s.text(step.Text), maxTarget)
		}
		return slim
	}
	slim.ID, slim.Text = ShortID(step.ID), s.text(step.Text)
	if limit := max(1, s.Budget/usualBudget) * roomFor(step); s.Budget > 0 && len(slim.Text) > limit {
		slim.Whole, slim.Text = len(slim.Text), prose.Digest(slim.Text, limit)
	}
	return slim
}

func roomFor(step provenance.Step) int {
	switch step.Kind {
	case provenance.Prompt:
		return maxPrompt
	case provenance.Plan:
		return maxPlan
	case provenance.Brief:
		return maxBrief
	case provenance.Message:
		return maxMessage
	case provenance.Reasoning:
		return maxReasoning
	case provenance.Closing:
		if len(step.Text) > maxClosing && intent.IsPlan(step.Text) {
			return maxPlan
		}
	}
	return maxClosing
}

// appendQuote adds a step that slimming makes, right after steps[i], unless it has no text.
func (s *slimmer) appendQuote(kept, steps []provenance.Step, i int, kind provenance.StepKind, text string) []provenance.Step {
	if text == "" {
		return kept
	}
	quote := s.step([]provenance.Step{{Kind: kind, Time: steps[i].Time, Text: text}}, 0, false)
	if quote.ID = ShortID(steps[i].ID); kind != steps[i].Kind {
		quote.ID += "." + string(kind)
	}
	if sharesTime(steps, i) {
		quote.Seq = steps[i].Seq
	}
	return append(kept, quote)
}

// sharesTime reports whether a step needs its Seq to stay in order.
func sharesTime(steps []provenance.Step, i int) bool {
	same := func(other int) bool {
		return other >= 0 && other < len(steps) && steps[other].Time.UnixMilli() == steps[i].Time.UnixMilli()
	}
	return steps[i].Time.IsZero() || same(i-1) || same(i+1)
}
