package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Filter narrows a search, and holds what the user typed. A step must pass
// each part that is set, by any one of that part's values.
type Filter struct {
	Kinds        []Kind
	Agents       []string
	Revisions    []string // as git log takes them
	Paths        []string // files or folders that the step's commit changed
	Since, Until string   // as [audit.ParseMoment] reads them
}

func (f Filter) isSet() bool {
	return len(f.Kinds)+len(f.Agents)+len(f.Revisions)+len(f.Paths) > 0 || f.Since+f.Until != ""
}

// A scope is a filter that is ready to apply.
type scope struct {
	Filter
	commits      map[string]bool // nil stands for all
	since, until time.Time
}

func (x *Index) scope(ctx context.Context, filter Filter, c corpus) (s scope, err error) {
	s.Filter = filter
	now := time.Now()
	if filter.Since != "" {
		if s.since, _, err = audit.ParseMoment(filter.Since, now); err != nil {
			return s, err
		}
	}
	if filter.Until != "" {
		if _, s.until, err = audit.ParseMoment(filter.Until, now); err != nil {
			return s, err
		} else if !s.since.Before(s.until) {
			return s, fmt.Errorf("there is no time since %s and until %s", filter.Since, filter.Until)
		}
	}
	if len(filter.Revisions)+len(filter.Paths) == 0 {
		return s, nil
	}
	paths, err := x.repo.AllFromRoot(filter.Paths)
	if err != nil {
		return s, err
	}
	commits, err := x.query.Among(ctx, slices.Collect(maps.Keys(c.versions)), filter.Revisions, paths)
	s.commits = make(map[string]bool, len(commits))
	for _, commit := range commits {
		s.commits[commit] = true
	}
	return s, err
}

// checkAgents accepts any name that is in a note, since a teammate's ctx may know more agents.
func (s scope) checkAgents(tx *sql.Tx) error {
	for _, name := range s.Agents {
		if slices.Contains(agent.Names(), name) {
			continue
		}
		err := tx.QueryRow("SELECT 1 FROM documents WHERE agent = ?", name).Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			return refusal{hint.Wrap(fmt.Errorf("no agent is called %q", name), "choose from "+strings.Join(agent.Names(), ", "))}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// has lets a step without a time through: it is judged later, by its commit's.
func (s scope) has(commit string, kind Kind, agent string, when time.Time) bool {
	return (s.commits == nil || s.commits[commit]) && (len(s.Kinds) == 0 || slices.Contains(s.Kinds, kind)) &&
		(len(s.Agents) == 0 || slices.Contains(s.Agents, agent)) && (when.IsZero() || s.covers(when))
}

func (s scope) covers(when time.Time) bool {
	return !when.Before(s.since) && (s.until.IsZero() || when.Before(s.until))
}
