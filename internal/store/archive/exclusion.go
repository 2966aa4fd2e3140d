package archive

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/slim"
)

// An exclusion knows which of a session's records hold the text of paths that
// its projects withhold.
type exclusion struct {
	projects []*project
	home     string
	calls    map[string]string // by id: the command, if that may stay
	named    map[string]bool   // files that those calls' results name, as where the rest was saved
	// spread is set if such text may be in any of the session's other files.
	spread bool
}

// newExclusion returns nil if the session worked in no repository.
func (a *Archive) newExclusion(projects []*project) *exclusion {
	projects = slices.DeleteFunc(slices.Clone(projects), func(p *project) bool { return p.paths == nil })
	if len(projects) == 0 {
		return nil
	}
	return &exclusion{projects: projects, home: a.user.Home, calls: map[string]string{}, named: map[string]bool{}}
}

func (e *exclusion) hasSecrets() bool {
	return e != nil && slices.ContainsFunc(e.projects, func(p *project) bool { return p.paths.HasSecrets() })
}

// judge visits each step from which a project withholds something.
func (e *exclusion) judge(ctx context.Context, steps []provenance.Step, visit func(*provenance.Step, withhold.Verdict)) {
	if e == nil {
		return
	}
	var places []int
	var calls []*provenance.Call
	for i, step := range steps {
		if step.Call != nil {
			places, calls = append(places, i), append(calls, step.Call)
		}
	}
	for _, p := range e.projects {
		where := slim.Options{Roots: []string{filepath.ToSlash(p.root)}, Home: filepath.ToSlash(e.home)}
		for i, verdict := range p.paths.Judge(ctx, calls, where) {
			if verdict.Any() {
				visit(&steps[places[i]], verdict)
			}
		}
	}
}

// learn notes the calls whose records must be emptied.
func (e *exclusion) learn(ctx context.Context, session provenance.Session) {
	e.judge(ctx, session.Steps, func(step *provenance.Step, verdict withhold.Verdict) {
		id, _, _ := strings.Cut(step.ID, "#") // readers number the parts of one call
		if _, known := e.calls[id]; known || verdict.Input || step.Call.Action != provenance.ActionCommand {
			e.calls[id] = ""
		} else {
			e.calls[id] = step.Call.Target
		}
		e.spread = e.spread || verdict.Secret || verdict.Input
		e.named[id] = true
		for word := range strings.FieldsSeq(strings.ReplaceAll(step.Call.Output, `\`, "/")) {
			if strings.Contains(word, "/") {
				e.named[stem(word)] = true
			}
		}
	})
}

// stem returns a file's name up to its first dot.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(filepath.ToSlash(file)), ".")
	return strings.Clone(name)
}

func (e *exclusion) covers(ctx context.Context, name string) bool {
	return !strings.Contains(name, "\n") && slices.ContainsFunc(e.projects, func(p *project) bool {
		file := filepath.FromSlash(name)
		if !filepath.IsAbs(file) {
			file = filepath.Join(p.root, file)
		}
		file, inside := below(p.root, file)
		return inside && file != "." && p.paths.Withholds(ctx, file)
	})
}

// concerns reports whether a record is part of such a call, or holds such a file,
// and returns a command in it that may stay. A call may name a path where its step
// does not, as the place to search: its result is then known by the call's id.
func (e *exclusion) concerns(ctx context.Context, record []byte) (spared string, found bool) {
	if e == nil {
		return "", false
	}
	call := ""
	eachField(record, func(f field) {
		text := f.value.Str
		isPlace := f.name == "path" && f.inPayload && !f.isName
		if f.name == "id" && !f.inPayload && !f.isName {
			call = text
		} else if isPlace && call != "" && e.covers(ctx, text) {
			e.calls[strings.Clone(call)], found = "", true
		}
		if command, named := e.calls[text]; named && text != "" {
			spared, found = command, true
		}
		found = found || filepath.IsAbs(text) && !slices.Contains([]string{"cwd", "workdir", "directory"}, f.name) && e.covers(ctx, text)
	})
	return spared, found
}

// leavesOut reports whether a file that is no log, such as saved output or a
// backup, may hold such text.
func (e *exclusion) leavesOut(file string) bool { return e != nil && (e.spread || e.named[stem(file)]) }
