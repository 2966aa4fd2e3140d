package index

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/remedy"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// maxQuoted is how many of the latest sessions with failures are read for their errors.
const maxQuoted = 300

// RepeatedErrors goes back to the logs, because the index keeps no output.
func (x *Index) RepeatedErrors(ctx context.Context, filter Filter) ([]remedy.Repeat, error) {
	candidates, err := x.candidates(filter)
	if err != nil {
		return nil, err
	}
	since, until := filter.span()
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		return c.FromNotes || c.span.last < since || c.span.first >= until || x.projects.isForgotten(c.Name) ||
			!slices.ContainsFunc(c.Calls, func(g facts.CallGroup) bool { return g.Category != "" })
	})
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.span.last, a.span.last), a.Compare(b.Name)) })
	logs := map[string]agent.Log{}
	for _, log := range x.logs {
		logs[logName(log)] = log
	}
	var collector remedy.Collector
	for _, c := range candidates[:min(len(candidates), maxQuoted)] {
		names, err := all(x.db, itself[string], "SELECT name FROM raw_logs WHERE session = ? ORDER BY name", c.number)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		quote := x.quoter(ctx, c)
		for _, name := range names {
			if log, found := logs[name]; found {
				collector.Add(c.Name, callsIn(log, since, until), quote)
			}
		}
	}
	return collector.Repeats(), nil
}

// callsIn returns a log's calls and prompts, with only the text that tells of failures.
func callsIn(log agent.Log, since, until int64) (steps []provenance.Step) {
	log.Brief = true
	_, _ = agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool { // the update has reported errors
		for _, step := range segment.Session.Steps {
			if at := max(step.Time.UnixMilli(), 0); at < since || at >= until || step.Call == nil && step.Kind != provenance.Prompt {
				continue
			}
			if step.Text = ""; step.Call != nil && !step.Call.Failed() {
				step.Call.Output, step.Call.Edits = "", nil
			}
			steps = append(steps, step)
		}
		return true
	})
	return steps
}

// quoter returns a function that redacts a call's text. It gives nothing for a text
// that is no short line, or of a call that may have come near an excluded file.
func (x *Index) quoter(ctx context.Context, c candidate) func(provenance.Step, string) string {
	const longest = 400
	at, home := x.projects.locate(c.root), environ.Home(x.source.Env)
	p, roots := x.projects.open(ctx, at), []string{x.projects.locate(c.dir).tree, at.root}
	var redactor *redact.Redactor
	if p.problem == nil {
		redactor, _ = p.cfg.Redactor(home) // it was made once already
	}
	if redactor == nil {
		return func(provenance.Step, string) string { return "" }
	}
	if at.commonDir != "" {
		redactor.LearnFolder(filepath.FromSlash(at.root))
	}
	excluded := func(name string) bool { return p.excludes(name) || p.excludes(name+"/\x00") }
	return func(step provenance.Step, text string) string {
		if len(text) > longest || strings.ContainsAny(text, "\r\n") {
			return ""
		}
		if len(p.cfg.Exclude) > 0 {
			reach := slim.ReachOf(step.Call, slim.Options{Roots: roots, Home: filepath.ToSlash(home)})
			if reach.Walks || reach.Indirect || slices.ContainsFunc(append(reach.PathsIn(step.Call.Target+"\n"+step.Call.Output), reach.Named...), excluded) {
				return ""
			}
		}
		return redactor.Text(text)
	}
}
