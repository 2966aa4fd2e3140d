package slim

import (
	"path"
	"slices"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// A place is where a step worked.
type place uint8

const (
	nowhere place = iota
	insideRepository
	outsideRepository
	bothPlaces
)

// workedOutside reports whether a request worked only outside the repository.
func (s *slimmer) workedOutside(r *intent.Request) bool {
	outside := false
	for _, step := range r.Steps() {
		switch s.placeOf(step) {
		case insideRepository, bothPlaces:
			return false
		case outsideRepository:
			outside = true
		case nowhere:
		}
	}
	return outside
}

func (s *slimmer) placeOf(step provenance.Step) place {
	call := step.Call
	if call == nil {
		return nowhere
	}
	found, known := s.places[call]
	if !known {
		found = s.locate(call)
		if found == outsideRepository && s.Keep[step.ID] {
			found = bothPlaces // such as a file that was then copied in
		}
		s.places[call] = found
	}
	return found
}

func (s *slimmer) locate(call *provenance.Call) place {
	switch {
	case call.Action == provenance.ActionCommand:
		return s.locateCommand(call)
	case len(call.Edits) > 0:
		if slices.ContainsFunc(call.Edits, func(edit provenance.Edit) bool { return s.inside(edit.Path) }) {
			return insideRepository
		}
		return outsideRepository
	case call.Action == provenance.ActionRead || call.Action == provenance.ActionEdit || s.private(call.Target):
		if s.inside(call.Target) {
			return insideRepository
		}
		return outsideRepository
	case call.Action == provenance.ActionSearch && !pathname.IsAbsolute(call.Target) && s.private(call.Dir):
		return outsideRepository
	}
	return nowhere
}

func (s *slimmer) locateCommand(call *provenance.Call) place {
	summary := s.summarize(call)
	if summary.Dirs == nil {
		summary.Dirs = []string{call.Dir}
	}
	wrote := slices.ContainsFunc(summary.Effects, func(e shell.Effect) bool { return e.Op != shell.Run && s.inside(e.Path) })
	here := wrote || slices.ContainsFunc(summary.Dirs, s.inside) || slices.ContainsFunc(summary.Named, s.inside)
	away := slices.ContainsFunc(summary.Named, s.private) ||
		slices.ContainsFunc(summary.Dirs, func(dir string) bool { return s.private(dir) && dir != call.Dir }) ||
		slices.ContainsFunc(summary.Effects, func(e shell.Effect) bool { return e.Op != shell.Lock && e.Op != shell.Run && s.private(e.Path) })
	switch {
	case here && !away:
		return insideRepository
	case here && (wrote || call.Commit != ""):
		return bothPlaces
	}
	return outsideRepository
}

func (s *slimmer) inside(name string) bool {
	_, inside := s.roots.Relative(name)
	return inside
}

// private reports whether a word is a path outside the repository that may be
// the user's own: patterns and addresses can look like paths too.
func (s *slimmer) private(name string) bool {
	if !pathname.IsAbsolute(name) || s.inside(name) {
		return false
	}
	folders := []string{s.Home, "/etc", "/home", "/Users", "/root", "/srv", "/mnt", "/Volumes"}
	for _, root := range s.roots {
		folders = append(folders, path.Dir(root))
	}
	return pathname.HasDrive(name) || slices.ContainsFunc(folders, func(folder string) bool {
		_, ok := pathname.Below(folder, name)
		return ok && len(folder) > 1
	})
}
