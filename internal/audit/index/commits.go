package index

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// commitBatch is how many commits' changes are in memory at once.
const commitBatch = 200

// A storedProject is a row of raw_projects.
type storedProject struct {
	place
	rules, stamp int64
}

func (w *writer) addProject(at place, rules int64) {
	if at.commonDir != "" {
		w.exec("INSERT OR IGNORE INTO raw_projects VALUES (?, ?, ?, 0)", at.root, at.commonDir, rules)
	}
}

// here returns the place of the repository that the user is in, if any.
func (x *Index) here() place {
	if x.source.Repo == nil {
		return place{}
	}
	if x.source.Repo.WorkTree == "" {
		common := resolve(x.source.Repo.CommonDir)
		return place{root: strings.TrimSuffix(filepath.ToSlash(common), "/.git"), commonDir: common}
	}
	return x.projects.locate(filepath.ToSlash(x.source.Repo.WorkTree))
}

// activeProjects returns the user's current repository, and those that have changed.
func (x *Index) activeProjects() ([]storedProject, error) {
	stored, err := all(x.db, func(p *storedProject) []any { return []any{&p.root, &p.commonDir, &p.rules, &p.stamp} },
		"SELECT root, common_dir, rules, stamp FROM raw_projects")
	here := x.here().root
	return slices.DeleteFunc(stored, func(p storedProject) bool { return p.root != here && p.stamp == activity(p.commonDir) }), err
}

// applyNewRules drops what was stored of a project under other redaction settings.
func (x *Index) applyNewRules(ctx context.Context) error {
	active, err := x.activeProjects()
	if err != nil {
		return err
	}
	for _, stored := range active {
		if x.projects.open(ctx, stored.place).stamp == stored.rules {
			continue
		}
		err := x.write(func(w *writer) error {
			sessions, err := all(w.tx, itself[int64], "SELECT number FROM session_rows WHERE raw_root = ?", stored.root)
			for _, number := range sessions {
				w.clearSession(number, true)
			}
			w.exec("DELETE FROM commit_rows WHERE raw_root = ?", stored.root)
			w.exec("DELETE FROM file_rows WHERE raw_root = ?", stored.root)
			w.exec("DELETE FROM session_notes WHERE raw_root = ?", stored.root)
			w.exec("DELETE FROM raw_projects WHERE root = ?", stored.root)
			w.settle()
			return err
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (x *Index) updateCommits(ctx context.Context) error {
	err := x.write(func(w *writer) error {
		w.addProject(x.here(), x.projects.open(ctx, x.here()).stamp)
		return nil
	})
	if err != nil {
		return err
	}
	active, err := x.activeProjects()
	if err != nil {
		return err
	}
	for _, stored := range active {
		err := x.write(func(w *writer) error { return w.storeProject(ctx, stored, x.projects) })
		if ctx.Err() != nil || isDamage(ctx, err) {
			return err
		}
		if err != nil {
			x.complain(fmt.Errorf("reading the commits of %s: %w", stored.root, err))
		}
	}
	return x.write((*writer).countRepeats)
}

func (w *writer) storeProject(ctx context.Context, at storedProject, projects *projects) error {
	p := projects.open(ctx, at.place)
	if p.problem != nil {
		return p.problem
	}
	stamp := activity(at.commonDir)
	unread, blobs, err := notedCommits(ctx, p.repo)
	if err != nil {
		return err
	}
	if err := w.storeNotedSessions(ctx, at.place, projects, blobs); err != nil {
		return err
	}
	stored, err := all(w.tx, func(c *[2]string) []any { return []any{&c[0], &c[1]} }, "SELECT id, note FROM commit_rows WHERE raw_root = ?", at.root)
	w.check(err)
	for _, commit := range stored {
		if id, note := commit[0], commit[1]; unread[id] == note {
			delete(unread, id)
		} else {
			w.exec("DELETE FROM commit_rows WHERE raw_root = ? AND id = ?", at.root, id)
			w.exec("DELETE FROM file_rows WHERE raw_root = ? AND commit_id = ?", at.root, id)
		}
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(unread)), commitBatch) {
		commits, err := query.New(p.repo, p.cfg).Commits(ctx, ids)
		if err != nil {
			return err
		}
		clean := p.cleaner()
		for _, commit := range commits {
			w.storeCommit(at.root, commit, unread[commit.ID], p, clean)
		}
	}
	w.exec("UPDATE raw_projects SET stamp = ?1 WHERE root = ?2 AND stamp <> ?1", stamp, at.root)
	return nil
}

// notedCommits returns the commits on local branches that have a note, each with
// a text that changes when its note does. Amended commits are on no branch.
// It also returns the blobs of every note.
func notedCommits(ctx context.Context, repo *git.Repo) (map[string]string, map[string][]string, error) {
	if repo == nil {
		return nil, nil, nil
	}
	blobs, err := notes.In(repo).List(ctx)
	if err != nil || len(blobs) == 0 {
		return nil, nil, err
	}
	history, err := repo.Run(ctx, "rev-list", "--ignore-missing", "--branches", "HEAD", "--")
	noted := map[string]string{}
	for id := range strings.FieldsSeq(string(history)) {
		if len(blobs[id]) > 0 {
			noted[id] = strings.Join(blobs[id], " ")
		}
	}
	return noted, blobs, err
}

func (w *writer) storeCommit(root string, commit *query.Commit, note string, p *project, clean func(string) string) {
	// A rebased or picked copy keeps its author, time and subject, and counts once.
	time := max(commit.Author.When.UnixMilli(), 0)
	change := fmt.Sprint(commit.Author.Email, time, commit.Subject())
	removed, requests := 0, requestsOf(commit)
	for _, file := range commit.Files {
		if file.Ignored {
			continue
		}
		removed += file.Removed
		shown := clean(file.Path)
		if p.excludes(file.Path) {
			shown = ""
		}
		marks := marksBySession(file)
		for session, lines := range linesBySession(file) {
			repeated := sql.NullInt64{Valid: lines.Agent == 0}
			source := mainSource(file, session)
			w.exec("INSERT INTO file_rows VALUES "+placeholders(17), root, commit.ID, clean(root), facts.Hash(change, file.Path, session.Agent, session.ID),
				time, shown, session.Agent, session.ID, lines.Total(), lines.Agent, lines.Edited, lines.Command,
				clean(source.Model), requests[callName{session, source.Call}], clean(commit.Author.Name), repeated, marks[session])
		}
	}
	lines := commit.Tally()
	w.exec("INSERT INTO commit_rows VALUES "+placeholders(10), root, commit.ID, note, clean(root),
		time, lines.Total(), removed, lines.Agent, lines.Edited, lines.Command)
}

type callName struct {
	session facts.Name
	id      string
}

// requestsOf returns the request that each call in a commit's note served.
func requestsOf(commit *query.Commit) map[callName]string {
	requests := map[callName]string{}
	for _, session := range commit.Sessions() {
		for _, call := range (facts.Rows{}).Merge(facts.Rows{Calls: facts.NotedCalls(session)}).Calls {
			requests[callName{facts.Name{Agent: session.Agent, ID: session.ID}, call.ID}] = call.Request
		}
	}
	return requests
}

// mainSource returns the source of most of the lines that a session added to a file.
func mainSource(file query.File, session facts.Name) (most provenance.Source) {
	counts := map[provenance.Source]int{}
	for _, line := range file.Added {
		if line.Agent == session.Agent && line.Session == session.ID {
			if counts[line.Source]++; counts[line.Source] > counts[most] {
				most = line.Source
			}
		}
	}
	return most
}

// linesBySession counts a file's added lines. Those of no session have the zero name.
func linesBySession(file query.File) map[facts.Name]query.Tally {
	tallies := map[facts.Name]query.Tally{}
	for _, line := range file.Added {
		session := facts.Name{Agent: line.Agent, ID: line.Session}
		tally := tallies[session]
		tally.Count(line.Origin)
		tallies[session] = tally
	}
	return tallies
}
