package capture

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/evidence"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// backfillChunk notes at a time are stored, which bounds both the memory and
// what an interruption loses.
const backfillChunk = 200

// BackfillOptions says which commits to record.
type BackfillOptions struct {
	Revisions []string // as for git log; the default is HEAD
	DryRun    bool
	Refresh   bool // look again at commits that have a note
	// Progress, which may be nil, gets counts of logs and then of commits.
	Progress func(stage Stage, done, total int)
}

// revListArgs selects the commits, parents first.
func (o BackfillOptions) revListArgs() []string {
	args, revisions := []string{"--reverse", "--date-order"}, o.Revisions
	if len(revisions) == 0 {
		args, revisions = append(args, "--ignore-missing"), []string{"HEAD"}
	}
	return slices.Concat(args, []string{"--end-of-options"}, revisions, []string{"--"})
}

// A Stage is a part of a backfill.
type Stage string

// The stages, in order.
const (
	ReadingLogs      Stage = "reading logs"
	MatchingSessions Stage = "matching commits"
)

// A BackfillReport says what a backfill did, or would do.
type BackfillReport struct {
	Logs      int
	Examined  int // commits, not counting those that had a note
	HadNote   int
	Recorded  []Recorded  // oldest first
	Recovered []Recovered // from the notes of commits that they replace; these count as having had a note
	Warnings  []string
}

// Recorded is a commit that got a note.
type Recorded struct {
	Commit   git.Commit
	Sessions []string // that wrote it; none if a session only ran git commit
	Lines    int      // that they wrote, blank ones aside
}

// Backfill gives past commits their notes, as far back as the logs go.
func (r *Recorder) Backfill(ctx context.Context, options BackfillOptions) (BackfillReport, error) {
	if options.Progress == nil {
		options.Progress = func(Stage, int, int) {}
	}
	logs, problems := r.findAllLogs()
	gone, logs := r.findVanished(ctx, logs)
	report := BackfillReport{Logs: len(logs), Warnings: describeProblems(problems)}
	if err := r.mend(ctx); err != nil {
		report.Warnings = append(report.Warnings, err.Error())
	}
	b := r.newBatch(ctx, evidence.Open(r.indexPath(), append(r.workTrees(), gone.trees...), logs, r.whereabouts().aliases...))
	if b.settings.unsafe != nil {
		return report, b.settings.unsafe
	}
	defer b.close()
	if err := b.index.Update(ctx, func(done, total int) { options.Progress(ReadingLogs, done, total) }); err != nil {
		return report, err
	}
	b.trees, b.vanished = b.index.WorkTrees(), gone
	var err error
	if report.Recovered, err = r.backfillRewritten(ctx, options); err != nil {
		return report, err
	}
	commits, err := b.backfillCommits(ctx, options, &report)
	if err == nil {
		err = b.backfill(ctx, commits, options, &report)
	}
	for _, problem := range b.index.Problems(time.Time{}) {
		report.Warnings = append(report.Warnings, problem.String())
	}
	return report, err
}

// backfillCommits lists the commits to examine, parents first.
func (b *batch) backfillCommits(ctx context.Context, options BackfillOptions, report *BackfillReport) ([]git.Commit, error) {
	var filters []string
	if earliest := b.index.Earliest(); earliest.Unix() > 0 {
		filters = append(filters, "--since-as-filter="+earliest.UTC().Format(time.RFC3339))
	}
	commits, err := b.repo.Commits(ctx, append(filters, options.revListArgs()...)...)
	if err != nil || options.Refresh {
		return commits, err
	}
	noted, err := b.store.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, recovered := range report.Recovered { // which a dry run has not stored
		noted[recovered.Commit.ID] = []string{}
	}
	all := len(commits)
	commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return noted[commit.ID] != nil })
	report.HadNote = all - len(commits)
	return commits, err
}

func (b *batch) backfill(ctx context.Context, commits []git.Commit, options BackfillOptions, report *BackfillReport) error {
	fresh := map[string]*notes.Note{}
	flush := func(ctx context.Context) error {
		defer clear(fresh)
		if options.DryRun {
			return nil
		}
		return b.storeRevised(ctx, fresh)
	}
	warn := func(commit git.Commit, err error) {
		report.Warnings = append(report.Warnings, "cannot record "+git.Short(commit.ID)+": "+err.Error())
	}
	err := b.eachReadable(ctx, commits, func(commit git.Commit, s subject) error {
		f, err := guarded(func() (finding, error) { return b.examine(ctx, s) })
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			warn(commit, err)
		}
		report.Examined++
		options.Progress(MatchingSessions, report.Examined, len(commits))
		if f.note.Len() > 0 {
			fresh[s.id], report.Recorded = f.note, append(report.Recorded, Recorded{commit, f.Sessions, f.Lines})
		}
		if len(fresh) < backfillChunk {
			return nil
		}
		return flush(ctx)
	}, warn)
	if err = errors.Join(err, flush(context.WithoutCancel(ctx))); err != nil || options.DryRun {
		return err
	}
	// The next commit of each session starts where its last one ended.
	return b.history.Add(slices.Collect(maps.Values(b.previous))...)
}

func describeProblems(problems []agent.Problem) (warnings []string) {
	for _, problem := range problems {
		warnings = append(warnings, "cannot list the logs of "+agent.DisplayName(problem.Agent)+": "+problem.Err.Error())
	}
	return warnings
}
