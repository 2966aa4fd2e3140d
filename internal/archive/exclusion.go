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
	names, dirs := append(provenance.Touched(call), call.Target), []string{call.Dir}
	if call.Action != provenance.ActionRead && call.Action != provenance.ActionEdit {
		words := pathWords(call.Target)
		for i, word := range words {
			if i > 0 && words[i-1] == "cd" {
				dirs = append(dirs, joined(dirs[len(dirs)-1], word))
			}
			if call.Action == provenance.ActionCommand && strings.ContainsAny(word, "*?") && strings.Count(word, "*") <= maxStars {
				matches, _ := filepath.Glob(joined(dirs[len(dirs)-1], word)) // the shell would not expand a bad pattern either
				names = append(names, matches...)
			}
		}
		names = slices.Concat(names, words, pathWords(call.Output))
	}
	return slices.ContainsFunc(names, func(name string) bool {
		inDiff := strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/")
		return slices.ContainsFunc(dirs, func(dir string) bool { return e.covers(dir, name) || inDiff != name && e.covers(dir, inDiff) })
	})
}

// maxStars bounds the folders that are read to expand a pattern.
const maxStars = 2

func pathWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;|&<>()=:,", r) })
}

func joined(dir, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// covers is also true of a folder whose every file is excluded.
func (e *exclusion) covers(dir, name string) bool {
	name = joined(dir, name)
	return slices.ContainsFunc(e.projects, func(p *project) bool {
		path, inside := below(p.root, name)
		return inside && path != "." && (p.excludes(path) || p.excludes(path+"/\x00"))
	})
}

// concerns reports whether a record is part of such a call, or holds such a file.
// A call may name one where its step does not, as the place to search: its result
// is then known by the call's id.
func (e *exclusion) concerns(record []byte) (found bool) {
	if e == nil {
		return false
	}
	call := ""
	eachField(record, func(f field) {
		text := f.value.Str
		isPlace := f.name == "path" && f.inPayload && !f.isName
		if f.name == "id" && !f.inPayload && !f.isName {
			call = text
		} else if isPlace && call != "" && slices.ContainsFunc(e.projects, func(p *project) bool { return e.covers(p.root, text) }) {
			e.calls[call], found = true, true
		}
		found = found || e.calls[text] || filepath.IsAbs(text) && f.name != "cwd" && e.covers("", text)
	})
	return found
}

// any reports whether the session touched an excluded path.
func (e *exclusion) any() bool { return e != nil && len(e.calls) > 0 }
