// Package health answers whether ctx works in a repository, and why a recent
// commit has no note.
package health

import (
	"context"
	"errors"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
)

// A Report is the state of ctx in one repository.
type Report struct {
	Hooks      install.State
	Share      notes.Level // empty if notes stay local
	SharedWith string
	Logs       map[string]int // recent logs, by agent
	Commits    []Commit       // newest first
	Queued     int
	// Problems stop commits from being recorded or published. Warnings do not.
	// Each carries the command that mends it as its hint.
	Problems, Warnings []error
}

// A Commit is a recent commit, and why it is not linked to a session if it is not.
type Commit struct {
	git.Commit
	Linked bool
	Miss   outcome.Miss
}

// Causes that recording does not know of.
const (
	causeCommitter outcome.Cause = "committer_only"
	causeNotHere   outcome.Cause = "note_elsewhere"
	causeUnread    outcome.Cause = "unreadable_note"
)

// Check settles what is queued, and then reports on the latest commits, or
// on all if recent is 0.
func Check(ctx context.Context, repo *git.Repo, user agent.Env, recent int) (Report, error) {
	var r Report
	cfg, err := config.Load(ctx, repo)
	if _, badSetting := errors.AsType[*config.KeyError](err); err != nil && !badSetting {
		return r, err
	}
	r.problem(err)
	if r.Hooks, err = install.Inspect(ctx, repo, cfg.Git); err != nil {
		return r, err
	}
	r.checkHooks(repo, user)
	r.checkSharing(ctx, repo, cfg)
	r.checkExpiry(ctx, repo, cfg)
	recorder := capture.New(repo)
	r.warn(recorder.Settle(ctx))
	err = r.checkCommits(ctx, repo, recorder, recent)
	r.checkTeam(ctx, repo, cfg)
	return r, err
}

func (r *Report) problem(err error) {
	if err != nil {
		r.Problems = append(r.Problems, err)
	}
}

func (r *Report) warn(err error) {
	if err != nil {
		r.Warnings = append(r.Warnings, err)
	}
}

// Linked returns how many of the commits are linked to a session.
func (r Report) Linked() int {
	count := 0
	for _, commit := range r.Commits {
		if commit.Linked {
			count++
		}
	}
	return count
}
