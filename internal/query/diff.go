package query

import (
	"context"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Diff is git's diff, with the reasons for each hunk.
type Diff struct {
	Files   []DiffFile
	Commits []*Commit // that it draws on
}

// A DiffFile is one file's patch.
type DiffFile struct {
	File
	Header []string // git's lines before the first hunk
	Hunks  []Hunk
}

// A Hunk is one of git's, and what produced it.
type Hunk struct {
	Header  string
	Lines   []HunkLine
	Reasons []*HunkReason // in the order of their first lines
}

// A HunkLine has a reason if it is an added line.
type HunkLine struct {
	git.HunkLine
	Reason *HunkReason
}

// A HunkReason is the lines of a hunk that have one origin and one request.
type HunkReason struct {
	provenance.Source         // of the first line
	Commit            *Commit // nil if it is not known
	Request
	Respaced bool   // only the lines' white space is new
	Spans    []Span // none in a hunk that only removes lines
}

// A Request is what was asked of a call.
type Request struct {
	Task   string
	Prompt string // the id of the step that asked
}

// RequestBehind returns what was asked of the call that a source names.
func (c *Commit) RequestBehind(source provenance.Source) Request {
	session, _ := c.Session(source)
	request, conversation := Request{Task: c.taskBehind(source)}, intent.Read(session.Steps)
	if call := conversation.Find(source.Call); call >= 0 {
		request.Prompt = promptOf(conversation, conversation.Behind(call))
	}
	return request
}

// MainPrompt returns the id of the prompt behind most of a session's work in some commits, if there is one.
func MainPrompt(session provenance.Session, commits []*Commit) string {
	changes, subjects := changesOf(commits...)
	conversation := intent.Read(session.Steps)
	return promptOf(conversation, intent.Main(conversation.Work(changes[session.ID]), subjects).Request)
}

func promptOf(conversation *intent.Conversation, request *intent.Request) string {
	if request == nil || request.Start >= len(conversation.Steps) || !intent.IsPersons(conversation.Steps[request.Start]) {
		return ""
	}
	return conversation.Steps[request.Start].ID
}

// Uncommitted is work on top of HEAD, which only the recorder can explain.
type Uncommitted struct {
	*git.Snapshot
	Head     string              // empty before the first commit
	Changes  []provenance.Change // from Head to the snapshot's tip
	Note     *notes.Note         // that they would get
	Unstaged bool                // the diff starts at the index
}

// Diff returns the net diff of base...head, within paths if there are any.
func (q *Query) Diff(ctx context.Context, base, head string, paths []string) (*Diff, error) {
	span, err := q.Range(ctx, base, head)
	if err != nil {
		return nil, err
	}
	patches, err := q.repo.Patches(ctx, span.Base, span.Head)
	return newDiff(patches, span.Files, span.Commits, paths), err
}

// CommitDiff returns a commit's diff from its first parent. Of a merge it has only the
// files that differ from every parent.
func (q *Query) CommitDiff(ctx context.Context, commit *Commit) (*Diff, error) {
	if len(commit.Files) == 0 {
		return &Diff{}, nil
	}
	parent := ""
	if len(commit.Parents) > 0 {
		parent = commit.Parents[0]
	}
	patches, err := q.repo.Patches(ctx, parent, commit.ID)
	return newDiff(patches, commit.Files, []*Commit{commit}, nil), err
}

// UncommittedDiff returns the diff up to uncommitted work: from HEAD, or from its
// merge base with a base that is given.
func (q *Query) UncommittedDiff(ctx context.Context, base string, work Uncommitted, paths []string) (*Diff, error) {
	span := &Range{Base: work.Head}
	var err error
	if base != "" {
		if span, err = q.Range(ctx, base, "HEAD"); err != nil {
			return nil, err
		}
	} else if work.Unstaged {
		span.Base = work.Index
	}
	commit := &Commit{Commit: git.Commit{ID: strings.Repeat("0", len(work.Tip))}}
	commit.setNote(work.Note, LinkNote)
	claims := provenance.Distribute(work.Changes, commit.claims)
	for _, change := range work.Changes {
		commit.Files = append(commit.Files, q.resolve(commit, change, claims[change.Path]))
	}
	commits := slices.Concat(span.Commits, []*Commit{commit})
	net, err := work.Diff(ctx, span.Base, work.Tip)
	if err != nil {
		return nil, err
	}
	files, err := q.explainNet(ctx, net, commits)
	if err != nil {
		return nil, err
	}
	patches, err := work.Patches(ctx, span.Base, work.Tip)
	diff := newDiff(patches, files, commits, paths)
	diff.Commits = span.Commits
	return diff, err
}

// A reasoner finds the request of each call once.
type reasoner struct {
	commits  map[string]*Commit
	removers map[provenance.Source]*Commit
	requests map[provenance.Source]Request
	unknown  provenance.Source // of removed lines that no call accounts for
}

func newDiff(patches []git.Patch, files []File, commits []*Commit, paths []string) *Diff {
	r := reasoner{map[string]*Commit{}, map[provenance.Source]*Commit{}, map[provenance.Source]Request{}, provenance.Source{Origin: provenance.Unrecorded}}
	for _, commit := range commits {
		if r.commits[commit.ID] = commit; commit.unexplained().Origin == provenance.Other {
			r.unknown = commit.unexplained()
		}
		for _, file := range commit.Files {
			for _, deletion := range file.Deleted {
				r.removers[deletion.Source] = commit
			}
		}
	}
	byPath := map[string]File{}
	for _, file := range files {
		byPath[file.Path] = file
	}
	diff := &Diff{Commits: commits}
	for _, patch := range patches {
		file, found := byPath[patch.Path]
		if !found || !Within(file.Path, paths) && (file.OldPath == "" || !Within(file.OldPath, paths)) {
			continue
		}
		shown := DiffFile{File: file, Header: patch.Header}
		for _, hunk := range patch.Hunks {
			shown.Hunks = append(shown.Hunks, r.explain(file, hunk))
		}
		diff.Files = append(diff.Files, shown)
	}
	return diff
}

func (r reasoner) explain(file File, from git.Hunk) Hunk {
	hunk, adds := Hunk{Header: from.Header, Lines: make([]HunkLine, len(from.Lines))}, false
	for i, line := range from.Lines {
		if hunk.Lines[i].HunkLine = line; !strings.HasPrefix(line.Text, "+") {
			continue
		}
		adds = true
		if added, found := file.line(line.Number); found {
			reason := r.include(&hunk, HunkReason{Source: added.Source, Commit: r.commits[added.Commit], Respaced: added.Respaced})
			reason.Spans, hunk.Lines[i].Reason = extend(reason.Spans, line.Number), reason
		}
	}
	if adds {
		return hunk
	}
	// A note counts a file's removed lines without placing them, so it must account for them all.
	left := file.Removed
	for _, deletion := range file.Deleted {
		left -= deletion.Lines
	}
	if left > 0 || len(file.Deleted) == 0 {
		r.include(&hunk, HunkReason{Source: r.unknown})
		return hunk
	}
	for _, deletion := range file.Deleted {
		r.include(&hunk, HunkReason{Source: deletion.Source, Commit: r.removers[deletion.Source]})
	}
	return hunk
}

// include gives a reason its request, and adds it to the hunk unless that has one like it.
func (r reasoner) include(hunk *Hunk, next HunkReason) *HunkReason {
	if next.Commit != nil && next.Origin.Credited() {
		if _, known := r.requests[next.Source]; !known {
			r.requests[next.Source] = next.Commit.RequestBehind(next.Source)
		}
		next.Request = r.requests[next.Source]
	}
	for _, old := range hunk.Reasons {
		if old.Origin == next.Origin && old.Session == next.Session && old.Commit == next.Commit && old.Request == next.Request && old.Respaced == next.Respaced {
			return old
		}
	}
	hunk.Reasons = append(hunk.Reasons, &next)
	return &next
}
