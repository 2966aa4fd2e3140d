package gitai

import (
	"context"
	"fmt"
	"os"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Add stores, in one commit of [Ref], the logs of the commits that have no note
// there yet, and returns those logs. It never replaces a note, which may be Git
// AI's own. A dry run stores nothing.
func Add(ctx context.Context, repo *git.Repo, logs []Log, dryRun bool) ([]Log, error) {
	reader := notetree.Open(ctx, repo)
	defer reader.Close()
	tip, err := reader.Tip(Ref)
	if err != nil {
		return nil, err
	}
	var added []Log
	update := notetree.Update{Base: tip, Ref: Ref, Message: "Export from ctx", Notes: map[string][]byte{}}
	for _, log := range logs {
		copies, err := reader.Find(tip, log.Commit)
		if err != nil {
			return nil, err
		}
		if len(copies) == 0 {
			added, update.Notes[log.Commit] = append(added, log), log.Bytes()
		}
	}
	if dryRun || len(added) == 0 {
		return added, nil
	}
	stream, err := os.CreateTemp("", "ctx-export")
	if err != nil {
		return nil, err
	}
	defer os.Remove(stream.Name())
	defer stream.Close()
	if _, err := reader.Write(ctx, update, stream); err != nil {
		return nil, hint.Wrap(fmt.Errorf("cannot write %s: %w", Ref, err), "nothing was changed; if another program was writing it, export again")
	}
	return added, nil
}
