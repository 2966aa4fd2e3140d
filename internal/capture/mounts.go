package capture

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/lines"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// LikelyMount returns a folder that this machine lacks, in which a recent session wrote
// lines that one of the commits adds. It is empty if there is none.
func (r *Recorder) LikelyMount(ctx context.Context, commits []string) (mount string) {
	const maxLogs = 20
	ctx, cancel := context.WithTimeout(ctx, diagnosisTime)
	defer cancel()
	added := sync.OnceValue(func() map[fileLine]bool { return r.tellingLines(ctx, commits) })
	logs := r.strangers(agent.Scope{Since: time.Now().Add(-visitLength)})
	slices.SortFunc(logs, func(a, b agent.Log) int { return b.Modified.Compare(a.Modified) })
	for _, log := range logs[:min(len(logs), maxLogs)] {
		scan(log, func(part provenance.Session) bool {
			if disk.Exists(part.Dir) || ctx.Err() != nil {
				return false
			}
			if part.Dir != "" && wroteAny(part, added()) {
				mount = part.Dir
			}
			return mount == ""
		})
		if mount != "" {
			break
		}
	}
	return mount
}

type fileLine struct{ path, text string }

// tellingLines returns the lines that commits add, less those that anyone might write.
func (r *Recorder) tellingLines(ctx context.Context, commits []string) map[fileLine]bool {
	telling := map[fileLine]bool{}
	_ = r.repo.Changes(ctx, commits, nil, func(_ string, changes []git.Change) error { // a hint can do with some
		for _, change := range changes {
			for _, i := range change.Added {
				if text := strings.TrimSpace(change.New[i]); text != "" && !lines.Stock(text) {
					telling[fileLine{change.Path, text}] = true
				}
			}
		}
		return nil
	})
	return telling
}

// wroteAny reports whether a session wrote one of the lines, if its folder is taken as the root.
func wroteAny(session provenance.Session, telling map[fileLine]bool) bool {
	for _, step := range session.Steps {
		if step.Call == nil {
			continue
		}
		for _, edit := range step.Call.Edits {
			relative, inside := pathname.Below(session.Dir, edit.Path)
			written := strings.Split(edit.New, "\n")
			for _, hunk := range edit.Hunks {
				for _, line := range hunk.Lines {
					if text, isNew := strings.CutPrefix(line, "+"); isNew {
						written = append(written, text)
					}
				}
			}
			if inside && slices.ContainsFunc(written, func(text string) bool { return telling[fileLine{relative, strings.TrimSpace(text)}] }) {
				return true
			}
		}
	}
	return false
}
