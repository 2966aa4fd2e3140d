// Package capture turns a commit and the logs of coding agents into a note.
//
// Every way in leads to the same steps: find the segments of logs that bear on
// the commit, attribute its lines, then slim and redact the sessions that wrote
// them. [Recorder.Trailer] and [Recorder.Commit] do so while git waits,
// [Recorder.Settle] for commits that had to be queued or ran no hook, and
// [Recorder.Backfill] for the past.
package capture

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// horizon is how long before a commit its logs may last have been written.
// Backfill has no such bound.
const horizon = 30 * 24 * time.Hour

// A Recorder writes the notes of one repository, for the user whose environment
// the repository was opened with. It is not safe for concurrent use.
type Recorder struct {
	repo    *git.Repo
	store   *notes.Store
	queue   state.Queue
	history outcome.History
	optOuts state.OptOuts
	user    agent.Env

	loaded *settings
	places *whereabouts // nil until they are needed
	// removedTree is a work tree that git no longer lists, but in which queued commits were made.
	removedTree string
}

// New returns a recorder. It does no I/O, and reads the settings only when there
// is work to do.
func New(repo *git.Repo) *Recorder {
	repo = new(*repo) // it learns of the settings
	return &Recorder{
		repo:    repo,
		store:   notes.In(repo),
		queue:   state.QueueOf(repo),
		history: outcome.HistoryOf(repo),
		optOuts: state.OptOutsOf(repo),
		user:    agent.EnvOf(repo.Env),
	}
}

// Disabled reports whether an environment switches recording off.
func Disabled(env []string) bool {
	off, _ := git.ParseBool(environ.Get(env, "CTX_DISABLE")) // anything else leaves it on
	return off
}

// HasLogs reports whether any agent has a log that may concern the repository.
func (r *Recorder) HasLogs() bool {
	logs, _ := r.findAllLogs() // Diagnose reports the problems
	return len(logs) > 0
}

type settings struct {
	config.Config
	// unsafe says why no prose may be stored: what the user wants hidden is unknown.
	unsafe error
}

// settings uses the default for a bad value, which ctx status reports.
func (r *Recorder) settings(ctx context.Context) settings {
	if r.loaded == nil {
		all, readErr := r.repo.Config(ctx)
		cfg, _ := config.Parse(all)
		_, privacyErr := config.Parse(git.Config{"ctx.redactpattern": cfg.RedactPatterns, "ctx.exclude": cfg.Exclude})
		cfg = cfg.Tightened(ctx, r.repo)
		r.loaded = &settings{cfg, errors.Join(readErr, privacyErr, cfg.Policy.Broken)}
		r.repo.PlainObjects = readErr == nil && all.PlainObjects()
	}
	return *r.loaded
}

// mend puts right what an earlier version or a crash left behind.
func (r *Recorder) mend(ctx context.Context) error {
	return errors.Join(state.Migrate(r.repo), r.store.Mend(ctx))
}

func (r *Recorder) workTrees() []string {
	if r.removedTree != "" {
		return append(r.repo.WorkTreeRoots(), r.removedTree)
	}
	return r.repo.WorkTreeRoots()
}

// search finds the logs that may bear on commits made since a time.
func (r *Recorder) search(made time.Time, hints []agent.Hint) *evidence.Index {
	return evidence.Search(r.indexPath(), r.user, r.scope(made.Add(-horizon), hints), hints, r.whereabouts().aliases...)
}

// findAllLogs looks in the archive too, which a commit has no time for.
func (r *Recorder) findAllLogs() ([]agent.Log, []agent.Problem) {
	if scope := r.scope(time.Time{}, agent.Active(r.user)); len(scope.Dirs) > 0 {
		return archive.Find(r.repo.Env, evidence.WithAliases(scope, r.whereabouts().aliases))
	}
	return nil, nil
}

func (r *Recorder) scope(since time.Time, hints []agent.Hint) agent.Scope {
	scope := agent.Scope{Dirs: r.workTrees(), Since: since}
	for session, seen := range r.whereabouts().visitors {
		if since.IsZero() || since.Add(horizon).Sub(seen) < visitLength {
			scope.Sessions = append(scope.Sessions, session)
		}
	}
	for _, hint := range hints {
		if hint.Session != "" {
			scope.Sessions = append(scope.Sessions, hint.Session)
		}
	}
	return scope
}

// indexPath is apart for a removed work tree, since the usual summaries leave out
// what is done in it.
func (r *Recorder) indexPath() string {
	if r.removedTree != "" {
		return r.repo.StatePath("cache", "logs", fmt.Sprintf("tree-%08x", crc32.ChecksumIEEE([]byte(r.removedTree))))
	}
	return r.repo.StatePath("cache", "logs")
}

// guarded turns a panic, which an odd log could cause, into an error.
func guarded[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// start runs work in the background, and returns a function that waits for it.
func start[T any](work func() (T, error)) func() (T, error) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = guarded(work)
	}()
	return func() (T, error) {
		<-done
		return result, err
	}
}
