package gitai

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/notetree"
)

// Ref is where Git AI keeps its notes.
const Ref = "refs/notes/ai"

// maxFileSize bounds a file whose lines are read to go with a note's numbers.
const maxFileSize = 8 << 20

// Read returns Git AI's notes in ctx's form, for those commits whose notes credit
// an agent with a line. They have claims and bare sessions, and no steps.
func Read(ctx context.Context, repo *git.Repo, commits []string) (map[string]*notes.Note, error) {
	if !repo.MayHaveRefs(Ref) {
		return nil, nil
	}
	reader := notetree.Open(ctx, repo)
	defer reader.Close()
	tip, err := reader.Tip(Ref)
	if err != nil {
		return nil, err
	}
	found := map[string]*notes.Note{}
	for _, commit := range commits {
		copies, err := reader.Find(tip, commit)
		if err != nil {
			return nil, err
		}
		if len(copies) == 0 {
			continue
		}
		stored, err := reader.Blob(copies[0].Blob, notes.MaxSize)
		if err != nil {
			return nil, err
		}
		note, err := convert(reader, commit, Parse(stored.Data))
		if err != nil {
			return nil, err
		}
		if note.Len() > 0 {
			found[commit] = note
		}
	}
	return found, nil
}

// convert pins a log's line numbers to the text that they had in the commit that
// the log names. If git copied the note from there, reading then aligns the text
// anew. If that commit is gone, the numbers prove nothing.
func convert(reader *notetree.Reader, commit string, log Log) (*notes.Note, error) {
	note, sessions := &notes.Note{}, map[[2]string]bool{}
	if commit = cmp.Or(log.Commit, commit); !git.IsID(commit) {
		return note, nil
	}
	for _, file := range log.Files {
		blob, err := reader.Blob(commit+":"+file.Path, maxFileSize)
		if errors.Is(err, git.ErrMissing) || err == nil && blob.Type != "blob" {
			continue
		} else if err != nil {
			return nil, err
		}
		if claim := file.claim(blob); len(claim.Runs) > 0 {
			note.AddFile(claim)
			for _, run := range claim.Runs {
				if name := [2]string{run.Agent, run.Session}; run.Origin.Credited() && !sessions[name] {
					sessions[name] = true
					note.AddSession(provenance.Session{Agent: run.Agent, ID: run.Session})
				}
			}
		}
	}
	return note, nil
}

func (f File) claim(blob git.Object) provenance.Claim {
	change := provenance.Change{Path: f.Path, Blob: blob.ID}
	for line := range strings.Lines(string(blob.Data)) {
		change.Added, change.New = append(change.Added, len(change.New)), append(change.New, strings.TrimSuffix(line, "\n"))
	}
	claim := provenance.Claim{Path: f.Path, Blob: blob.ID}
	for i, entry := range f.owners(len(change.New)) {
		if entry != nil {
			prints := []provenance.Fingerprint{provenance.FingerprintOf(change.New[i])}
			claim.Runs = append(claim.Runs, provenance.Run{Line: i + 1, Prints: prints, Source: entry.Source})
		}
	}
	return provenance.Reclaim(change, []provenance.Claim{claim}) // which joins the runs, and adds their neighbours
}

// owners returns the entry that wins each line of a file, or nil. It visits a
// line once, however many ranges cover it.
func (f File) owners(lines int) []*Entry {
	owners := make([]*Entry, lines)
	skip := make([]int, lines+1) // from a line that has its owner, towards the next that has none
	nextFree := func(i int) int {
		for ; skip[i] != 0; i = skip[i] {
			skip[i] = max(skip[i], skip[skip[i]])
		}
		return i
	}
	for e, entry := range slices.Backward(f.Entries) {
		for _, r := range entry.Ranges {
			for i := nextFree(min(r.First-1, lines)); i < min(r.Last, lines); i = nextFree(i) {
				owners[i], skip[i] = &f.Entries[e], i+1
			}
		}
	}
	return owners
}
