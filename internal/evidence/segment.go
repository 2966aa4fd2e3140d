package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A summary is what the index keeps of one segment of a log.
type summary struct {
	Start   agent.Cursor `json:"start"`
	First   int64        `json:"first,omitempty"` // in Unix milliseconds; 0 if the log has no times
	Last    int64        `json:"last"`            // never less than that of the segment before
	Steps   int          `json:"steps,omitempty"`
	Turn    int          `json:"turn,omitempty"` // the last segment up to this one that has a prompt
	Paths   pathSet      `json:"paths,omitempty"`
	Commits []commitCall `json:"commits,omitempty"`
	Damaged int          `json:"damaged,omitempty"`
}

// A commitCall is a call that ran git commit.
type commitCall struct {
	Start int64  `json:"start"`
	End   int64  `json:"end,omitempty"` // 0 while it runs
	ID    string `json:"id,omitempty"`  // of the commit, if git printed it
}

// summarise adds a segment to the log's head.
func (l *logIndex) summarise(segment agent.Segment) {
	h, position := l.head, l.closed()
	s := summary{Start: segment.Start, Steps: len(segment.Session.Steps), Damaged: segment.Damaged}
	if len(h.Tail) > 0 {
		previous := h.Tail[len(h.Tail)-1]
		s.Last, s.Turn = previous.Last, previous.Turn
	}
	var removed string
	if dir := segment.Session.Dir; l.index.trees.removed(dir) {
		removed = dir
	}
	var paths []uint32
	revealsSecrets := false
	for _, step := range segment.Session.Steps {
		if !step.Time.IsZero() {
			s.First, s.Last = cmp.Or(s.First, step.Time.UnixMilli()), max(s.Last, step.Time.UnixMilli())
		}
		if step.Kind == provenance.Prompt && step.Thread == "" {
			s.Turn = position
		}
		revealsSecrets = revealsSecrets || redact.Teaches(step)
		if call := step.Call; call != nil {
			s.Last = max(s.Last, millis(call.Ended))
			at := cmp.Or(step.Time, l.Modified)
			paths = l.appendAimedAt(l.appendTouched(paths, call, at, removed), call, at)
			if made, ok := asCommitCall(step); ok {
				s.Commits = append(s.Commits, made)
			}
		}
	}
	if s.First == 0 && s.Steps > 0 {
		s.Last = max(s.Last, l.Modified.UnixMilli())
	}
	s.Paths = newPathSet(paths)
	h.add(s, position, segment, revealsSecrets)
}

func (h *head) add(s summary, position int, segment agent.Segment, revealsSecrets bool) {
	h.Session = cmp.Or(h.Session, segment.Session.ID)
	if h.First.IsZero() && s.First != 0 {
		h.First = time.UnixMilli(s.First)
	}
	if slices.ContainsFunc(s.Paths, func(pathHash uint32) bool { return !h.Paths.meets(pathSet{pathHash}) }) {
		h.Paths = newPathSet(append(h.Paths, s.Paths...))
	}
	if segment.Session.Title != "" {
		h.Title = position
	}
	if revealsSecrets && !slices.Contains(h.Secrets, position) {
		h.Secrets = append(h.Secrets, position)
	}
	if segment.Open {
		h.Open = &s
	} else {
		h.Tail, h.Cursor, h.Damaged = append(h.Tail, s), segment.End, h.Damaged+s.Damaged
	}
}

// appendTouched adds the paths of a call. Removed, if set, counts as a work tree too.
func (l *logIndex) appendTouched(paths []uint32, call *provenance.Call, at time.Time, removed string) []uint32 {
	for _, name := range provenance.Touched(call) {
		places := l.index.trees.locate(name, at)
		if relative, inside := pathname.Within(removed, name); inside && removed != "" {
			places = append(places, place{tree: removed, relative: relative})
		}
		for _, p := range places {
			paths = append(paths, hashPath(p.tree, p.relative), hashPath(p.tree, anyPath))
			if !slices.Contains(l.head.Trees, p.tree) {
				l.head.Trees = append(l.head.Trees, p.tree)
			}
			if p.alias != "" {
				l.head.Aliases[p.alias] = p.tree
			}
		}
	}
	return paths
}

func asCommitCall(step provenance.Step) (commitCall, bool) {
	call := step.Call
	if call.Action != provenance.ActionCommand || step.Time.IsZero() || call.Commit == "" && !runsGitCommit(provenance.CommandOf(call)) {
		return commitCall{}, false
	}
	if call.Outcome == provenance.Failed && call.Commit == "" {
		return commitCall{}, false
	}
	made := commitCall{Start: step.Time.UnixMilli(), ID: call.Commit}
	if call.Outcome != provenance.Pending {
		made.End = max(made.Start, millis(call.Ended))
	}
	return made, true
}

func runsGitCommit(command shell.Command) bool {
	if !strings.Contains(command.Text, "commit") {
		return false
	}
	programs, _ := command.Programs()
	return slices.ContainsFunc(programs, func(p *shell.Program) bool { return p.Runs("git", "commit") })
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
