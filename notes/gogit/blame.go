package gogit

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A Line is a line of a file, and what produced it. If its origin is credited,
// the note of Commit has the session and the call.
type Line struct {
	Text   string
	Commit plumbing.Hash // that wrote the line; a change of white space alone does not count
	provenance.Source
}

// A trail is some of the blamed lines, on their way back through history.
type trail struct {
	version
	lines map[int][]*Line // by index in this version
}

// Blame returns the lines of a file at a commit. It follows renames and merges,
// and stops at the edge of a shallow clone. The path is from the root.
//
// The diffs are go-git's, so among equal lines, such as blank ones, it may pair
// others than ctx blame does.
func (r *Reader) Blame(ctx context.Context, commit plumbing.Hash, path string) ([]Line, error) {
	start, err := r.repo.CommitObject(commit)
	if err != nil {
		return nil, fmt.Errorf("commit %s: %w", commit, err)
	}
	file, err := start.File(path)
	if err != nil {
		return nil, fmt.Errorf("%s in %s: %w", path, commit, err)
	}
	text, err := file.Contents()
	if err != nil {
		return nil, err
	}
	first := trail{version{start, path, file.Hash, text}, map[int][]*Line{}}
	lines := make([]Line, len(split(text)))
	for i, line := range split(text) {
		lines[i].Text, first.lines[i] = line, []*Line{&lines[i]}
	}
	for pending := []trail{first}; len(pending) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		older, err := r.follow(ctx, pending[0])
		if err != nil {
			return nil, fmt.Errorf("following %s through %s: %w", path, pending[0].commit.Hash, err)
		}
		pending = append(pending[1:], older...)
	}
	return lines, nil
}

// follow hands each parent the lines that it had, and credits the rest.
func (r *Reader) follow(ctx context.Context, t trail) ([]trail, error) {
	parents, err := r.parentVersions(ctx, t.version)
	if err != nil {
		return nil, err
	}
	var trails []trail
	pass := func(parent version, oldIndex map[int]int) {
		passed := trail{parent, map[int][]*Line{}}
		for index, lines := range t.lines {
			if old, found := oldIndex[index]; found {
				passed.lines[old] = append(passed.lines[old], lines...)
				delete(t.lines, index)
			}
		}
		if len(passed.lines) > 0 {
			trails = append(trails, passed)
		}
	}
	for _, parent := range parents {
		if parent.blob == t.blob {
			return []trail{{parent, t.lines}}, nil
		}
	}
	var change provenance.Change // from the first parent
	for i, parent := range parents {
		fromParent, kept := compare(parent, t.version)
		if pass(parent, kept); i == 0 {
			change = fromParent
		}
	}
	if len(t.lines) == 0 {
		return trails, nil
	}
	sources, err := r.sources(t.commit.Hash, change)
	if err != nil {
		return nil, err
	}
	respaced := provenance.Respaced(change)
	for index, lines := range t.lines {
		for _, line := range lines {
			line.Commit, line.Source = t.commit.Hash, sources[index]
		}
		if sources[index].Origin.Credited() {
			delete(respaced, index)
		}
	}
	pass(parents[0], respaced)
	return trails, nil
}

func (r *Reader) sources(commit plumbing.Hash, change provenance.Change) ([]provenance.Source, error) {
	note, err := r.Note(commit)
	if !errors.Is(err, ErrNoNote) {
		return provenance.Resolve(change, note.Files()), err
	}
	sources := make([]provenance.Source, len(change.New))
	for i := range sources {
		sources[i].Origin = provenance.Unrecorded
	}
	return sources, nil
}

// A version is a file as one commit has it. The zero version is no file.
type version struct {
	commit *object.Commit
	path   string
	blob   plumbing.Hash
	text   string
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
