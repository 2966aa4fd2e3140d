package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

func (r *Report) checkCommits(ctx context.Context, repo *git.Repo, recorder *capture.Recorder, recent int) error {
	const noLimit = -1
	commits, err := repo.Commits(ctx, "--max-count="+strconv.Itoa(cmp.Or(recent, noLimit)), "--ignore-missing", "HEAD", "--")
	if err != nil {
		return err
	}
	ids := git.IDs(commits)
	found, err := notes.In(repo).Read(ctx, ids...)
	r.problem(err)
	diagnosis := recorder.Diagnose(ctx, commits)
	r.Logs, r.Queued = diagnosis.Logs, diagnosis.Queued
	for _, unknown := range diagnosis.Unknown {
		r.problem(hint.Wrap(errors.New(unknown), "upgrade ctx"))
	}
	for _, warning := range diagnosis.Warnings {
		r.warn(errors.New(warning))
	}
	for _, commit := range commits {
		note := found[commit.ID]
		r.Commits = append(r.Commits, explain(commit, note, diagnosis.Misses[commit.ID]))
		if note.Damaged() > 0 {
			r.warn(fmt.Errorf("the note on %s has damaged lines, which are skipped: %d", git.Short(commit.ID), note.Damaged()))
		}
		if note.Newer() > 0 {
			r.warn(hint.Wrap(fmt.Errorf("the note on %s is partly from a newer ctx", git.Short(commit.ID)), "upgrade ctx"))
		}
	}
	r.checkMounts(ctx, recorder)
	return nil
}

func explain(commit git.Commit, note *notes.Note, miss outcome.Miss) Commit {
	switch {
	case len(note.Sessions()) > 0:
		return Commit{Commit: commit, Linked: true}
	case len(note.Committers()) > 0 && miss.Cause != outcome.LateLog:
		miss = outcome.Miss{Cause: causeCommitter, Reason: "a session ran git commit, but wrote none of it"}
	case note.Damaged()+note.Newer() > 0:
		miss = outcome.Miss{Cause: causeUnread, Reason: "its note cannot be read"}
	case commit.Sessions() != nil && (miss.Cause == outcome.Elsewhere || miss.Cause == outcome.BeforeInit):
		miss = outcome.Miss{Cause: causeNotHere, Reason: "its trailer names a session, but its note is not in this clone", Hint: "ctx sync, or ctx backfill"}
	}
	return Commit{Commit: commit, Miss: miss}
}

// hintAtTeammatesNotes leaves out ctx backfill, since a teammate's logs are not on this machine.
func (r *Report) hintAtTeammatesNotes(ctx context.Context, repo *git.Repo, cfg config.Config) {
	me, next := cfg.Git.Get("user.email"), ""
	for i, commit := range r.Commits {
		if commit.Miss.Cause != causeNotHere || me == "" || strings.EqualFold(commit.Author.Email, me) {
			continue
		}
		if next == "" {
			if next = "ctx sync fetches the team's notes"; privacy.HasFetched(ctx, repo, cfg) {
				next = "ask its author to run ctx init --share and ctx sync, and then run ctx sync here"
			}
		}
		r.Commits[i].Miss.Reason, r.Commits[i].Miss.Hint = "its trailer names a teammate's session, but its note is not in this clone", next
	}
}

// checkMounts suggests ctx.alsoAt if a session that ran in a container may explain a commit.
func (r *Report) checkMounts(ctx context.Context, recorder *capture.Recorder) {
	var missed []string
	for _, commit := range r.Commits {
		if commit.Miss.Cause == outcome.NoLogs || commit.Miss.Cause == outcome.NoSession {
			missed = append(missed, commit.ID)
		}
	}
	if len(missed) == 0 {
		return
	}
	if mount := recorder.LikelyMount(ctx, missed); mount != "" {
		r.warn(hint.Wrap(fmt.Errorf("a session in %q seems to have worked on this work tree", mount), "git config --add ctx.alsoAt "+wording.ShellWord(mount)+" && ctx backfill"))
	}
}
