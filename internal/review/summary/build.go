package summary

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Options say what to summarise.
type Options struct {
	Base, Head string      // revisions; the net diff starts at their merge base
	Level      notes.Level // how much of each note the report may repeat
}

// Build reads a range's commits, and of their notes what the query sees.
func Build(ctx context.Context, q *query.Query, options Options) (*Report, error) {
	prices, err := q.Config().Prices()
	if err != nil {
		return nil, err
	}
	span, err := q.Range(ctx, options.Base, options.Head)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Version: reportVersion, Base: span.Base, Head: span.Head, Withheld: options.Level == notes.Lines,
		MissingNotes: []string{}, Sessions: []Session{}, Files: []File{},
	}
	report.countCommits(span.Commits)
	work := gatherWork(span.Commits, options.Level)
	var reviewed []reviewedFile
	changes := query.Changes{}
	for i, file := range span.Files {
		changes.AddFile(file)
		report.addFile(file, work)
		if !file.Ignored {
			reviewed = append(reviewed, reviewedFile{file, span.Changes[i]})
		}
	}
	var ledger cost.Ledger
	for _, session := range work.sessions {
		session.changes = changes[session.ID]
		described := session.describe()
		described.Cost = ledger.AddSession(session.Session, prices)
		report.Sessions = append(report.Sessions, described)
	}
	report.Cost = ledger.Bill()
	report.Share = report.Lines.Percent()
	report.Findings = work.findings(reviewed)
	report.sortFiles()
	return report, nil
}

func (r *Report) countCommits(commits []*query.Commit) {
	r.Commits = len(commits)
	for _, commit := range commits {
		if isRecorded(commit) {
			continue
		}
		if len(commit.Files) > 0 {
			r.Unrecorded++
		}
		if len(commit.Commit.Sessions()) > 0 {
			r.MissingNotes = append(r.MissingNotes, commit.ID)
		}
	}
}

// addFile adds a file's row, and credits its lines to their sessions.
func (r *Report) addFile(file query.File, work *work) {
	row := File{
		Path: file.Path, Status: statusOf(file), Binary: file.Skipped != "" || file.Pointer, Generated: file.Ignored,
		Lines: file.Tally(), Removed: file.Removed, Sessions: []int{}, Purpose: work.purpose(file),
	}
	credit := func(source provenance.Source, lines int) {
		session := work.find(source)
		if session == nil {
			return
		}
		if !slices.Contains(row.Sessions, session.number) {
			row.Sessions = append(row.Sessions, session.number)
		}
		if !file.Ignored {
			session.credit(source, lines)
		}
	}
	for _, line := range file.Added {
		credit(line.Source, 1)
	}
	for _, deletion := range file.Deleted {
		credit(deletion.Source, 0)
	}
	slices.Sort(row.Sessions)
	r.Files = append(r.Files, row)
	if !file.Ignored {
		r.Lines = r.Lines.Add(row.Lines)
	}
}

func statusOf(file query.File) string {
	switch {
	case file.Blob == "":
		return "deleted"
	case file.OldPath == "":
		return "added"
	case file.OldPath != file.Path:
		return "renamed"
	}
	return "modified"
}

// sortFiles puts first the files with findings, then those with the most agent
// work, and generated files last.
func (r *Report) sortFiles() {
	flagged := r.flagged()
	rank := func(file File) int {
		switch {
		case file.Generated:
			return 3
		case flagged[file.Path]:
			return 0
		case len(file.Sessions) > 0:
			return 1
		}
		return 2
	}
	slices.SortFunc(r.Files, func(a, b File) int {
		return cmp.Or(rank(a)-rank(b), b.Lines.Credited()-a.Lines.Credited(), cmp.Compare(a.Path, b.Path))
	})
}

// flagged returns the paths that a finding names.
func (r *Report) flagged() map[string]bool {
	paths := map[string]bool{}
	for _, finding := range r.Findings {
		for _, place := range finding.Places {
			paths[place.Path] = true
		}
	}
	return paths
}

// isRecorded reports whether a commit has a note. A transcript that only names it is none.
func isRecorded(commit *query.Commit) bool {
	return commit.Note != nil && commit.Link != query.LinkTranscript && commit.Link != query.LinkGuess
}
