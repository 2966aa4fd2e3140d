package archive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
)

// scan reads the session's logs, or without any its copies, a segment at a time.
func (s *session) scan(ctx context.Context, visit func(provenance.Session)) error {
	logs := s.logs
	for _, c := range s.copies {
		if c.Kind == kindLog && len(s.logs) == 0 {
			logs = append(logs, s.asLog(c))
		}
	}
	var problems error
	for _, log := range logs {
		_, err := agent.Scan(log, agent.Cursor{}, func(segment agent.Segment) bool {
			visit(segment.Session)
			return ctx.Err() == nil
		})
		// A later release may understand the log, if it is kept.
		if errors.Is(err, agent.ErrUnknownLayout) {
			s.unknown = err
		} else {
			problems = errors.Join(problems, err)
		}
	}
	return errors.Join(problems, ctx.Err())
}

// survey adds to the session's outline.
func (s *session) survey(ctx context.Context) error {
	o := &s.name.outline
	o.Dirs, o.Traces = slices.Clone(o.Dirs), slices.Clone(o.Traces)
	addDir := func(dir string) {
		if short := s.shorten(dir); dir != "" && !slices.Contains(o.Dirs, short) {
			o.Dirs = append(o.Dirs, short)
		}
	}
	err := s.scan(ctx, func(part provenance.Session) {
		if len(o.Dirs) == 0 {
			addDir(part.Dir)
		}
		for _, step := range part.Steps {
			if !step.Time.IsZero() && (o.First.IsZero() || step.Time.Before(o.First)) {
				o.First = step.Time.UTC()
			}
			for _, root := range s.projects.rootsOf(placesOf(step.Call)) {
				addDir(root)
			}
		}
		for _, usage := range part.Usage {
			if usage.Trace != "" {
				o.Traces = append(o.Traces, usage.Trace)
			}
		}
	})
	slices.Sort(o.Traces)
	o.Traces = slices.Compact(o.Traces)
	if o.First.IsZero() && len(s.logs) > 0 {
		o.First = s.logs[0].Modified.UTC()
	}
	return err
}

func placesOf(call *provenance.Call) []string {
	if call == nil {
		return nil
	}
	if call.Action == provenance.ActionRead {
		return []string{call.Target}
	}
	return append(provenance.Touched(call), call.Dir)
}

// newSieve returns one that has learnt the secrets of the session and its projects.
func (s *session) newSieve(ctx context.Context, projects policy) (sieve, error) {
	redactor, err := projects.redactor(s.user.Home)
	if err != nil {
		return sieve{}, err
	}
	through := sieve{ledger: s.heed(projects), redactor: redactor, exclusion: s.newExclusion(projects)}
	err = s.scan(ctx, func(part provenance.Session) {
		redactor.Learn(part)
		through.exclusion.learn(ctx, part)
	})
	if s.unknown != nil && through.exclusion.hasSecrets() {
		return through, fmt.Errorf("cannot apply ctx.exclude or leave out encrypted files: %w", s.unknown)
	}
	o := &s.name.outline
	o.Masked = nil
	for _, dir := range s.dirsOf(*o) {
		for _, dir := range []string{s.projects.rootOf(dir), dir} {
			if seen := string(s.standIns(*o).apply([]byte(dir))); redactor.Text(seen) != seen {
				o.Masked = append(o.Masked, s.shorten(dir))
			}
		}
	}
	through.standIns = s.standIns(*o)
	return through, err
}
