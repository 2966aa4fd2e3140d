package capture

import (
	"os"
	"path/filepath"
	"time"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/state"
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
	footing
	IndexSize    int64 `json:"index_size"`
	IndexWritten int64 `json:"index_written"`
}

// A footing is the commit that a new one follows or replaces.
type footing struct {
	Head  string `json:"head"`
	Amend bool   `json:"amend"`
}

// draftLifetime keeps the draft of a commit that was aborted from serving a later one.
const draftLifetime = time.Minute

func (r *Recorder) basis(on footing) basis {
	b := basis{footing: on}
	if info, err := os.Stat(r.repo.IndexPath()); err == nil {
		b.IndexSize, b.IndexWritten = info.Size(), info.ModTime().UnixNano()
	}
	return b
}

func (r *Recorder) draftPath() string {
	return r.repo.StatePath("cache", "draft-"+filepath.Base(r.repo.GitDir))
}

func (r *Recorder) saveDraft(on footing, f finding) {
	_ = state.Save(r.draftPath(), draft{r.basis(on), f, f.note.Bytes()}) // without it, the work is done again
}

// takeDraft returns the finding for the commit that was just made, if it still holds.
func (r *Recorder) takeDraft(on footing) (finding, bool) {
	var d draft
	info, err := os.Stat(r.draftPath())
	if err != nil {
		return finding{}, false
	}
	found := state.Load(r.draftPath(), &d)
	_ = os.Remove(r.draftPath()) // its basis keeps it from being used twice
	d.Finding.note = notes.Parse(d.Note)
	return d.Finding, found && d.Basis == r.basis(on) && time.Since(info.ModTime()) < draftLifetime
}
