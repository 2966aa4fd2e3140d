package capture

import (
	"os"
	"path/filepath"
	"time"

	"github.com/git-ctx/ctx/internal/capture/evidence"
	"github.com/git-ctx/ctx/internal/capture/state"
	"github.com/git-ctx/ctx/notes"
)

// A draft hands what the message hook found to the post-commit hook, which then
// has only to store it. Its note is already redacted.
type draft struct {
	Basis   basis   `json:"basis"`
	Finding finding `json:"finding"`
	Note    []byte  `json:"note,omitempty"`
}

// A basis is all that a draft depends on. Git writes the index before it runs the
// message hook, and at most renames it afterwards.
type basis struct {
	Parent       string `json:"parent"`
	IndexSize    int64  `json:"index_size"`
	IndexWritten int64  `json:"index_written"`
	Logs         uint64 `json:"logs"`
}

// draftLifetime keeps the draft of a commit that was aborted from serving a later one.
const draftLifetime = time.Minute

func (a *attempt) basis(parent string) basis {
	b := basis{Parent: parent, Logs: evidence.Stamp(a.logs)}
	if info, err := os.Stat(a.repo.IndexPath()); err == nil {
		b.IndexSize, b.IndexWritten = info.Size(), info.ModTime().UnixNano()
	}
	return b
}

func (r *Recorder) draftPath() string {
	return r.repo.StatePath("cache", "draft-"+filepath.Base(r.repo.GitDir))
}

func (a *attempt) saveDraft(parent string, f finding) {
	_ = state.Save(a.draftPath(), draft{a.basis(parent), f, f.note.Bytes()}) // without it, the work is done again
}

// takeDraft returns the finding for a commit on top of parent, if it still holds.
func (a *attempt) takeDraft(parent string) (finding, bool) {
	var d draft
	info, err := os.Stat(a.draftPath())
	if err != nil {
		return finding{}, false
	}
	found := state.Load(a.draftPath(), &d)
	_ = os.Remove(a.draftPath()) // its basis keeps it from being used twice
	now := a.basis(parent)
	if d.Finding.Cause == CauseDeadline {
		now.Logs = d.Basis.Logs // the time is spent, whatever the logs have gained
	}
	d.Finding.note = notes.Parse(d.Note)
	return d.Finding, found && d.Basis == now && time.Since(info.ModTime()) < draftLifetime
}
