package notetree

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Unwrapped returns a tip with the tree in which its notes are. A filter that moves every
// file into a folder, such as git filter-repo --to-subdirectory-filter, moves the notes too.
func (r *Reader) Unwrapped(tip Tip) (Tip, error) {
	for {
		t, err := r.tree(tip.Tree)
		if err != nil || len(t.notes) > 0 || len(t.folders) > 1 {
			return tip, err
		}
		entries, _ := parseEntries(t.data, len(tip.Tree)/2)
		if len(entries) != 1 || entries[0].mode != folderMode || isFanOut(entries[0].name) {
			return tip, nil
		}
		tip.Tree = hexID(entries[0].id)
	}
}

func isFanOut(name string) bool {
	return len(name) == folderDigits && strings.Trim(name, "0123456789abcdef") == ""
}

// Unwrap moves such notes of the local ref back to where git looks for them, and returns the new tip.
func (r *Reader) Unwrap(ctx context.Context, tip Tip) (Tip, error) {
	inner, err := r.Unwrapped(tip)
	if err != nil || inner == tip {
		return tip, err
	}
	who := fmt.Sprintf("%s %d +0000", anonymous, time.Now().Unix())
	text := []string{"tree " + inner.Tree, "parent " + tip.Commit, "author " + who, "committer " + who, "", "Notes moved back by ctx"}
	id, err := r.repo.Command(ctx, "hash-object", "-t", "commit", "-w", "--stdin").InputLines(text).Output()
	if err != nil {
		return tip, err
	}
	if err := Reset(ctx, r.repo, Ref, tip.Commit, strings.TrimSpace(string(id))); err != nil {
		return tip, err
	}
	return r.Tip(Ref)
}
