package archive

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/provenance"
)

// An exclusion knows which of a session's records concern paths in ctx.exclude.
type exclusion struct {
	projects []*project
	calls    map[string]bool // ids
}

// newExclusion returns nil if the projects exclude nothing.
func newExclusion(projects []*project) *exclusion {
	if !slices.ContainsFunc(projects, func(p *project) bool { return len(p.Exclude) > 0 }) {
		return nil
	}
	return &exclusion{projects, map[string]bool{}}
}

// learn notes the calls that name an excluded path.
func (e *exclusion) learn(session provenance.Session) {
	for _, step := range session.Steps {
		if e.names(step.Call) {
			id, _, _ := strings.Cut(step.ID, "#") // readers number the parts of one call
			e.calls[id] = true
		}
	}
}

// names reports whether a call names an excluded path, or its output does.
func (e *exclusion) names(call *provenance.Call) bool {
	if e == nil || call == nil {
		return false
	}
	names := append(provenance.Touched(call), call.Target)
	if call.Action != provenance.ActionRead && call.Action != provenance.ActionEdit {
		names = append(names, strings.FieldsFunc(call.Target+" "+call.Output, func(r rune) bool {
			return r <= ' ' || strings.ContainsRune("\"'`;|&<>()=:,", r)
		})...)
	}
	return slices.ContainsFunc(names, func(name string) bool { return e.covers(call.Dir, name) })
}

func (e *exclusion) covers(dir, name string) bool {
	if name = filepath.FromSlash(name); !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return slices.ContainsFunc(e.projects, func(p *project) bool {
		path, inside := below(p.root, name)
		return inside && path != "." && p.Exclude.Match(path)
	})
}

// concerns reports whether a record is part of such a call, or holds such a file.
func (e *exclusion) concerns(record []byte) (found bool) {
	if e == nil {
		return false
	}
	eachField(record, func(f field) {
		text := f.value.Str
		found = found || e.calls[text] || filepath.IsAbs(text) && f.name != "cwd" && e.covers("", text)
	})
	return found
}

// any reports whether the session touched an excluded path.
func (e *exclusion) any() bool { return e != nil && len(e.calls) > 0 }
