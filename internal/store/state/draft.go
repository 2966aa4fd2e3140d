package state

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/outcome"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// DraftFile is in a work tree's git directory from one commit's message hook
// until the commit is made, or the next one is prepared. Its first line is empty, or
// for a quiet draft what follows the id in the history. Then come the draft and its note.
const DraftFile = "ctx-intent"

// A Draft is what the message hooks hand to those that run once the commit is made.
type Draft struct {
	Source
	// The rest is set if what is staged has been examined.
	Examined     time.Time       `json:"examined,omitzero"`
	Basis        Basis           `json:"basis,omitzero"`
	Outcome      outcome.Outcome `json:"outcome,omitzero"`
	PlainObjects bool            `json:"plain_objects,omitempty"` // as in [git.Repo]
	Note         []byte          `json:"-"`                       // redacted
	// Quiet means that the commit needs only its outcome in the history. The hook's
	// script sees to that, which saves starting ctx a second time.
	Quiet bool `json:"-"`
}

// A Source is what git knows of where a commit comes from, until it has made it.
type Source struct {
	Picked   string   `json:"picked,omitempty"`
	Squashed []string `json:"squashed,omitempty"`
	Revert   bool     `json:"revert,omitempty"`
	// Message is all that is left of a cherry-pick with --no-commit.
	Message string `json:"message,omitempty"`
}

// IsZero reports whether the commit comes from no other.
func (s Source) IsZero() bool { return s.Picked+s.Message == "" && s.Squashed == nil && !s.Revert }

// A Basis is all that an examination depends on. Git writes the index before it
// runs the message hook, and at most renames it afterwards.
type Basis struct {
	Footing
	IndexSize    int64 `json:"index_size"`
	IndexWritten int64 `json:"index_written"`
}

// A Footing is the commit that a new one follows or replaces.
type Footing struct {
	Head  string `json:"head"`
	Amend bool   `json:"amend"`
}

// BasisOf returns the basis of a commit that is made now.
func BasisOf(repo *git.Repo, on Footing) Basis {
	b := Basis{Footing: on}
	if info, err := os.Stat(repo.IndexPath()); err == nil {
		b.IndexSize, b.IndexWritten = info.Size(), info.ModTime().UnixNano()
	}
	return b
}

func draftPath(repo *git.Repo) string { return filepath.Join(repo.GitDir, DraftFile) }

// ReadDraft returns a work tree's draft, which is zero if it is missing or damaged.
func ReadDraft(repo *git.Repo) (d Draft) {
	content, _ := os.ReadFile(draftPath(repo))
	if !bytes.HasPrefix(content, []byte("{")) { // as the first release's does
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	head, note, _ := bytes.Cut(content, []byte("\n"))
	isBad := func(id string) bool { return id != "" && !git.IsID(id) }
	if len(head) == 0 || json.Unmarshal(head, &d) != nil || isBad(d.Picked) || slices.ContainsFunc(d.Squashed, isBad) {
		return Draft{}
	}
	d.Note = note
	return d
}

// Save replaces a work tree's draft. One that says nothing is removed.
func (d Draft) Save(repo *git.Repo) error {
	if d.IsZero() && d.Examined.IsZero() {
		return DropDraft(repo)
	}
	head, err := json.Marshal(d)
	if err != nil {
		return err
	}
	var forScript []byte
	if d.Quiet {
		line, _ := json.Marshal(outcome.Outcome{Made: d.Examined, Cause: d.Outcome.Cause, Original: true}) // as above
		forScript = bytes.TrimPrefix(line, []byte(`{"commit":"",`))
	}
	return disk.ReplaceCache(draftPath(repo), bytes.Join([][]byte{forScript, head, d.Note}, []byte("\n")))
}

// DropDraft removes a work tree's draft, if it has one.
func DropDraft(repo *git.Repo) error { return disk.Remove(draftPath(repo)) }
