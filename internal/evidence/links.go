package evidence

import (
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// followLinks makes each edit through a symbolic link in the work tree an edit of
// the file that git saw change. It changes the session's steps, but not the calls
// that they share with the cache.
func (e *Edits) followLinks(session provenance.Session) provenance.Session {
	for i, step := range session.Steps {
		if step.Call == nil {
			continue
		}
		for j, edit := range step.Call.Edits {
			if target, isLink := e.changedThrough(edit.Path); isLink {
				call := *session.Steps[i].Call
				call.Edits = slices.Clone(call.Edits)
				call.Edits[j].Path = target
				session.Steps[i].Call = &call
			}
		}
	}
	return session
}

func (e *Edits) changedThrough(name string) (string, bool) {
	relative, inside := pathname.Within(e.tree, name)
	// A path that the commit changes was no link at the time, whatever it is now.
	if !inside || e.changed[relative] {
		return "", false
	}
	target, isLink := e.index.trees.target(e.tree, relative)
	return e.tree + "/" + target, isLink && e.changed[target]
}
