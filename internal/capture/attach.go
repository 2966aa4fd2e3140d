package capture

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// minPrefix is the length of the shortest abbreviation of a session's id.
const minPrefix = 4

// Attached says what [Recorder.Attach] stored.
type Attached struct {
	Agent, Session string
	Steps          int  // less those that were forgotten
	Lines          int  // of the commit that the session wrote, blank ones aside
	Damaged        int  // records of the log that could not be read
	Prompted       bool // it says what was asked
}

// FindSession returns the logs of the session with an id. One that worked in this
// repository may be abbreviated.
func (r *Recorder) FindSession(id string) ([]agent.Log, error) {
	logs, _ := archive.Find(r.repo.Env, agent.Scope{Dirs: r.workTrees(), Sessions: []string{id}}) // the error below says enough
	matches := map[string][]agent.Log{}
	for _, log := range logs {
		if log.Session == id || len(id) >= minPrefix && strings.HasPrefix(log.Session, id) {
			matches[log.Session] = append(matches[log.Session], log)
		}
	}
	switch ids := slices.Sorted(maps.Keys(matches)); {
	case matches[id] != nil:
		return matches[id], nil
	case len(ids) == 1:
		return matches[ids[0]], nil
	case len(ids) > 1:
		return nil, hint.Wrap(fmt.Errorf("session %q is ambiguous", id), "it could be "+strings.Join(ids, " or "))
	}
	return nil, hint.Wrap(fmt.Errorf("%q is neither a file nor the id of a session on this machine", id), "give the path of the log")
}

// Attach adds a whole session to a commit's note on the user's word, whether or
// not it wrote any line, and whatever its times say.
func (r *Recorder) Attach(ctx context.Context, commit string, logs []agent.Log) (Attached, error) {
	settings := r.settings(ctx)
	if settings.unsafe != nil {
		return Attached{}, settings.unsafe
	}
	session, damaged, err := r.readWhole(logs)
	if err != nil {
		return Attached{}, err
	}
	changes, err := r.repo.CommitChanges(ctx, commit)
	if err != nil {
		return Attached{}, err
	}
	s := subject{id: commit, changes: changes}
	roots := r.rootsFor(session, changes)
	result := provenance.Attribute(provenance.Input{Roots: roots, Changes: s.changes, Sessions: []provenance.Session{session}, Commit: commit})
	redactor, err := r.newRedactor(settings, s.changes)
	if err != nil {
		return Attached{}, err
	}
	redactor.Learn(session)
	options := r.slimOptions(settings, roots, redactor)
	options.Whole = true
	note := &notes.Note{}
	for _, author := range result.Authors {
		options.Keep = author.Calls
	}
	for _, claim := range result.Claims {
		note.AddFile(claim)
	}
	slimmed := slim.Session(session, options)
	r.withholdUntracked(ctx, slimmed, session, options, s.changes)
	note.AddSession(slimmed)
	steps, err := r.countUnforgotten(ctx, note)
	if err != nil {
		return Attached{}, err
	}
	attached := Attached{session.Agent, session.ID, steps, cover(s.changes, result.Claims).explained, damaged, slices.ContainsFunc(session.Steps, intent.IsPrompt)}
	return attached, r.storeRevised(ctx, map[string]*notes.Note{commit: note})
}

// countUnforgotten returns how many of a note's steps the store will keep.
func (r *Recorder) countUnforgotten(ctx context.Context, note *notes.Note) (steps int, err error) {
	tombstones, err := r.store.Tombstones(ctx)
	for _, session := range note.Filter(notes.SparedBy(tombstones)).Outline() {
		steps += len(session.Steps)
	}
	return steps, err
}

func (r *Recorder) readWhole(logs []agent.Log) (session provenance.Session, damaged int, err error) {
	logs = slices.Clone(logs)
	for i, log := range logs {
		if log.Thread == "" && log.Session != logs[0].Session {
			return session, 0, hint.Wrap(fmt.Errorf("%s holds several sessions", log.Path), "name one by its id, such as "+log.Session)
		}
		logs[i].Dir, logs[i].Reads = filepath.ToSlash(r.repo.WorkTree), true
	}
	session, damaged, err = agent.Read(logs...)
	if err == nil && len(session.Steps) == 0 {
		err = errors.New("the session has no steps")
	}
	return session, damaged, err
}

// rootsFor returns the folders that stand for the repository in a session, which
// may come from another machine: there, the root is what comes before the changed
// paths in the most edits, or else the folder where it started, if that has the same name.
func (r *Recorder) rootsFor(session provenance.Session, changes []git.Change) []string {
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
	}
	votes := map[string]int{}
	for _, step := range session.Steps {
		if step.Call == nil {
			continue
		}
		for _, name := range provenance.Touched(step.Call) {
			for i, char := range name {
				if char == '/' && i > 0 && changed[name[i+1:]] {
					votes[name[:i]]++
				}
			}
		}
	}
	var roots []string
	for _, tree := range r.workTrees() {
		roots = append(roots, filepath.ToSlash(tree))
	}
	if len(votes) == 0 && path.Base(session.Dir) == filepath.Base(r.repo.WorkTree) {
		return append(roots, session.Dir)
	}
	if len(votes) == 0 || slices.ContainsFunc(roots, func(root string) bool { return votes[root] > 0 }) {
		return roots
	}
	return append(roots, slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return votes[a] - votes[b] }))
}
