package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Patch is one file's part of git's diff, as git prints it.
type Patch struct {
	Path   string // the new path, or the old one of a deleted file
	Header []string
	Hunks  []Hunk
}

// A Hunk is a run of changed lines, with their context.
type Hunk struct {
	Header string
	Lines  []HunkLine
}

// A HunkLine starts with git's mark: a space, "+", "-" or a backslash.
type HunkLine struct {
	Text   string
	Number int // in the new version; 0 if that does not have the line
}

// Patches is [Repo.Diff] as text. A file that became a link, or the reverse, has two patches.
func (r *Repo) Patches(ctx context.Context, base, head string, paths ...string) (patches []Patch, err error) {
	if base, err = r.orEmptyTree(ctx, base); err != nil {
		return nil, err
	}
	err = r.diffTree(ctx, paths, "--unified=3", "--no-full-index", "--abbrev", "--end-of-options", base, head).Stream(func(out *bufio.Reader) error {
		var names []string
		for peek(out) == ':' {
			change, err := readRawRecord(out)
			if err != nil {
				return err
			}
			names = append(names, change.Path)
		}
		text, err := io.ReadAll(out)
		if err == nil {
			patches, err = parsePatches(strings.TrimPrefix(string(text), "\x00"), names)
		}
		return err
	})
	return patches, err
}

// parsePatches takes the files' names in order, because git quotes them in a patch.
func parsePatches(text string, names []string) (patches []Patch, err error) {
	file, number := -1, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "diff --git ") {
			if file < 0 || patches[len(patches)-1].Header[0] != line {
				file++
			}
			if file < len(names) {
				patches = append(patches, Patch{Path: names[file]})
			}
		}
		if file < 0 || file >= len(names) {
			return nil, errors.New("git's diff has a patch of no file")
		}
		switch p := &patches[len(patches)-1]; {
		case strings.HasPrefix(line, "@@ "):
			_, start, _ := strings.Cut(line, " +")
			start, _, _ = strings.Cut(strings.Replace(start, ",", " ", 1), " ")
			if number, err = strconv.Atoi(start); err != nil {
				return nil, fmt.Errorf("reading git's diff: %w", err)
			}
			p.Hunks = append(p.Hunks, Hunk{Header: line})
		case len(p.Hunks) == 0:
			p.Header = append(p.Header, line)
		default:
			hunk, next := &p.Hunks[len(p.Hunks)-1], HunkLine{Text: line}
			if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "+") {
				next.Number, number = number, number+1
			}
			hunk.Lines = append(hunk.Lines, next)
		}
	}
	return patches, nil
}
