package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Caveats returns the reasons, each with the next command, for which an answer
// drawn from these commits may be incomplete.
func (q *Query) Caveats(ctx context.Context, commits []*Commit) []error {
	var caveats []error
	if slices.ContainsFunc(commits, func(c *Commit) bool { return c.shallow }) {
		caveats = append(caveats, shallowClone())
	}
	if i := slices.IndexFunc(commits, func(c *Commit) bool { return c.Note.Newer() > 0 }); i >= 0 {
		caveats = append(caveats, NewerNote(commits[i].ID))
	}
	if i := slices.IndexFunc(commits, func(c *Commit) bool { return c.damaged > 0 }); i >= 0 {
		caveats = append(caveats, damagedNote(commits[i]))
	}
	if i := slices.IndexFunc(commits, func(c *Commit) bool { return c.refused != nil }); i >= 0 {
		caveats = append(caveats, commits[i].refused)
	}
	if recovered := recoveredNotes(commits); recovered != nil {
		caveats = append(caveats, recovered)
	}
	if len(commits) > 0 && !slices.ContainsFunc(commits, func(c *Commit) bool { return c.Note != nil }) && !q.hasNotes(ctx) {
		caveats = append(caveats, q.NoNotes())
	}
	return caveats
}

func shallowClone() error {
	return hint.Wrap(errors.New("this clone is shallow: its first commit stands for all older ones"), unshallow)
}

// NoNotes returns the caveat for a repository that has no notes.
func (q *Query) NoNotes() error {
	const none = "this repository has no notes"
	if filtered, _ := os.ReadFile(filepath.Join(q.repo.CommonDir, "filter-repo", "ref-map")); slices.Contains(strings.Fields(string(filtered)), notes.Ref) {
		return hint.Wrap(errors.New(none+": git filter-repo deleted them"), "filter a fresh clone with --refs BRANCH to keep them; ctx backfill records again from this machine's logs")
	}
	return hint.Wrap(errors.New(none), q.howToGetNotes())
}

// WhyNoTranscript returns the negative answer for a commit that has no sessions.
func (q *Query) WhyNoTranscript(ctx context.Context, commit *Commit) error {
	short := git.Short(commit.ID)
	because := func(next, format string, args ...any) error {
		return hint.Negative(hint.Wrap(fmt.Errorf("commit %s has no transcript%s", short, fmt.Sprintf(format, args...)), next))
	}
	committers, named := commit.Note.Committers(), commit.Commit.Sessions()
	switch {
	case commit.refused != nil:
		return hint.Negative(commit.refused)
	case commit.Note.Newer() > 0:
		return hint.Negative(NewerNote(commit.ID))
	case commit.ClaimsLines():
		return because("git notes --ref ctx show "+short+" prints the note", ": its note explains nothing in it, and was probably copied from another commit")
	case len(committers) > 0:
		return because("ctx show "+committers[0].Session, ": a session of %s ran git commit, but wrote none of the change", committers[0].Agent)
	case commit.damaged > 0:
		return hint.Negative(damagedNote(commit))
	case !q.hasNotes(ctx):
		return hint.Negative(fmt.Errorf("commit %s has no transcript: %w", short, q.NoNotes()))
	case len(named) > 0:
		return because("ctx sync fetches the note if its author shares it; ctx status says why one of yours is missing",
			" here, though it names the session %s", named[0])
	}
	return because("ctx status says why; ctx backfill looks for one in this machine's logs", "")
}

// NewerNote returns the caveat for a commit whose note is in a later format.
func NewerNote(id string) error {
	return hint.Wrap(fmt.Errorf("the note of %s is from a newer ctx, and this one cannot read all of it", git.Short(id)),
		"go install github.com/git-ctx/ctx/cmd/...@latest")
}

func damagedNote(commit *Commit) error {
	short := git.Short(commit.ID)
	return hint.Wrap(fmt.Errorf("the note of %s has damaged lines, %d in all", short, commit.damaged), "git notes --ref ctx show "+short+" prints it")
}

func (q *Query) hasNotes(ctx context.Context) bool {
	refs, err := q.repo.Line(ctx, "for-each-ref", "--format=%(refname)", "refs/notes")
	return err != nil || strings.Contains(refs, strings.TrimPrefix(notes.Ref, "refs/notes"))
}

func (q *Query) howToGetNotes() string {
	for key := range q.cfg.Git {
		if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") {
			return "ctx sync fetches the team's notes; ctx init records new ones"
		}
	}
	return "ctx init records new commits; ctx backfill explains past ones"
}

const unshallow = "git fetch --unshallow brings the rest of the history"

// shallowEdges returns the commits at which a shallow clone's history is cut.
func (q *Query) shallowEdges() map[string]bool {
	list, _ := os.ReadFile(filepath.Join(q.repo.CommonDir, "shallow")) // a whole clone has none
	edges := map[string]bool{}
	for id := range strings.FieldsSeq(string(list)) {
		edges[id] = true
	}
	return edges
}

func (q *Query) shallow() bool { return len(q.shallowEdges()) > 0 }

// ifShallow gives a shallow clone as the likely cause of a missing commit.
func (q *Query) ifShallow(err error) error {
	if !q.shallow() {
		return err
	}
	return hint.Wrap(fmt.Errorf("%w in this shallow clone", err), unshallow)
}
