package archive

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/provenance"
)

// Redact hides in a session what its copy would not keep: secrets, and the calls
// that concern excluded paths. The settings of the repositories that it worked in
// apply wherever it is read from, and so do the reader's own.
func (a *Archive) Redact(ctx context.Context, session provenance.Session, reader config.Config) (provenance.Session, error) {
	rules, err := a.policyOf(ctx, session)
	if err != nil {
		return provenance.Session{}, err
	}
	redactor, err := append(rules, &project{Config: reader}).redactor(a.user.Home)
	if err != nil {
		return provenance.Session{}, err
	}
	redactor.Learn(session)
	excluded := newExclusion(rules)
	session.Steps = slices.Clone(session.Steps)
	for i, step := range session.Steps {
		if call := step.Call; excluded.names(call) {
			session.Steps[i].Text = ""
			session.Steps[i].Call = &provenance.Call{
				Tool: call.Tool, Action: call.Action, Target: "[excluded]", Outcome: call.Outcome, Ended: call.Ended, ExitCode: call.ExitCode,
			}
		}
	}
	return redactor.Session(session), nil
}

// policyOf returns the repositories that a session worked in, if any.
func (a *Archive) policyOf(ctx context.Context, session provenance.Session) (policy, error) {
	known, places := &projects{archive: a}, []string{session.Dir}
	for _, step := range session.Steps {
		places = append(places, placesOf(step.Call)...)
	}
	var o outline
	for _, place := range places {
		if root := known.rootOf(filepath.FromSlash(place)); root != "" && !slices.Contains(o.Dirs, root) {
			o.Dirs = append(o.Dirs, root)
		}
	}
	if len(o.Dirs) == 0 {
		return nil, nil
	}
	return known.of(ctx, o)
}
