package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query/descent"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// An outline is all that a survey needs of a commit. It holds no text.
type outline struct {
	Basis string // what it was made from, beside the commit
	Noted bool
	Files []outlinedFile
	Spent []provenance.Session // with only their names and usage
}

type outlinedFile struct {
	Diff     descent.Diff
	Parents  []descent.Diff // of a merge
	Credited []creditedRun
}

type creditedRun struct {
	Offset, Count int // among the added lines
	Source        provenance.Source
}

// A shelf is the notes that there are, and the outlines that earlier surveys kept.
type shelf struct {
	listed map[string][]string
	known  map[string]outline
}

func (q *Query) outlinesPath() string { return q.repo.StatePath("cache", "outlines-2") }

func (q *Query) readShelf(ctx context.Context) (s shelf, err error) {
	if s.known = disk.LoadCache[map[string]outline](q.outlinesPath()); s.known == nil {
		s.known = map[string]outline{}
	}
	s.listed, err = q.store.List(ctx)
	return s, err
}

// outlines has nothing for the commits before the first that an agent may have written.
func (q *Query) outlines(ctx context.Context, headers []git.Commit, s shelf) (map[string]outline, error) {
	const batch = 500 // commits in memory at once
	listed, known := s.listed, s.known
	first := slices.IndexFunc(headers, func(c git.Commit) bool { return listed[c.ID] != nil || len(c.Sessions()) > 0 })
	if first < 0 {
		return nil, nil
	}
	settings := fmt.Sprint(q.cfg.Ignore, q.shallowEdges())
	basis := func(c git.Commit) string {
		if listed[c.ID] == nil && len(c.Sessions()) > 0 { // any new note may be the one to recover
			return fmt.Sprint(settings, len(listed))
		}
		return settings + strings.Join(listed[c.ID], "")
	}
	stale := slices.DeleteFunc(slices.Clone(headers[first:]), func(c git.Commit) bool { return known[c.ID].Basis == basis(c) })
	reader := *q
	reader.pastFormatters = true
	for part := range slices.Chunk(stale, batch) {
		commits, err := reader.loadCounted(ctx, part)
		if err != nil {
			return nil, err
		}
		for _, commit := range commits {
			o := outline{Basis: basis(commit.Commit), Noted: commit.Note != nil && !commit.Link.IsTranscript()}
			if o.Noted {
				o.Spent = spentOn(commit)
			}
			known[commit.ID] = o
		}
		err = q.eachDescent(ctx, commits, func(commit *Commit, file File, parents []descent.Diff) {
			o, outlined := known[commit.ID], outlinedFile{Diff: file.diff(), Credited: creditedRuns(file)}
			if len(commit.Parents) > 1 {
				outlined.Parents = parents
			}
			o.Files = append(o.Files, outlined)
			known[commit.ID] = o
		})
		if err != nil {
			return nil, err
		}
	}
	if len(stale) > 0 {
		_ = disk.SaveCache(q.outlinesPath(), known) // without it, the work is done again
	}
	return known, nil
}

func spentOn(commit *Commit) (spent []provenance.Session) {
	for _, session := range commit.Sessions() {
		for i := range session.Usage {
			u := &session.Usage[i]
			u.ID, u.Model = strings.Clone(u.ID), strings.Clone(u.Model) // or the whole note would stay in memory
			u.Thread, u.Requested, u.Trace = "", "", ""
		}
		spent = append(spent, provenance.Session{Agent: strings.Clone(session.Agent), ID: strings.Clone(session.ID), Usage: session.Usage})
	}
	return spent
}

func creditedRuns(file File) (runs []creditedRun) {
	for i, line := range file.Added {
		switch last := len(runs) - 1; {
		case line.Origin != provenance.Agent || file.Ignored:
		case last >= 0 && runs[last].Offset+runs[last].Count == i && runs[last].Source == line.Source:
			runs[last].Count++
		default:
			runs = append(runs, creditedRun{i, 1, line.Source})
		}
	}
	return runs
}

// markReformatted gives each line that a formatter made the old line that it starts in.
func (f File) markReformatted(change provenance.Change) {
	if f.Removed == 0 || !slices.ContainsFunc(f.Added, func(l Line) bool { return !l.Respaced && !l.Origin.Credited() }) {
		return
	}
	made := provenance.Reformatted(f.Path, change.Old, change.New)
	for i := range f.Added {
		if line := &f.Added[i]; len(made[line.Number-1]) > 0 && !line.Respaced && !line.Origin.Credited() {
			line.Respaced, line.oldIndex = true, made[line.Number-1][0]
		}
	}
}
