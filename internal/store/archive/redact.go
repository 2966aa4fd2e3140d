package archive

import (
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/withhold"
)

// Redact hides in a session what its copy would not keep: secrets, and the
// text of withheld paths. The settings of the repositories that it worked in
// apply wherever it is read from, and so do the reader's own.
func (a *Archive) Redact(ctx context.Context, session provenance.Session, reader config.Config) (provenance.Session, error) {
	known, places := &projects{archive: a}, []string{session.Dir}
	for _, step := range session.Steps {
		places = append(places, placesOf(step.Call)...)
	}
	rules, err := known.at(ctx, known.rootsOf(places)...)
	if err != nil {
		return provenance.Session{}, err
	}
	redactor, err := append(rules, &project{Config: reader}).redactor(a.user.Home)
	if err != nil {
		return provenance.Session{}, err
	}
	redactor.Learn(session)
	session.Steps = slices.Clone(session.Steps)
	a.newExclusion(rules).judge(ctx, session.Steps, func(step *provenance.Step, verdict withhold.Verdict) {
		step.Call = new(*step.Call)
		if verdict.Apply(step); verdict.Secret && verdict.Input {
			step.Call.Target, step.Call.Dir = "[excluded]", ""
		}
	})
	return redactor.Session(session), nil
}
