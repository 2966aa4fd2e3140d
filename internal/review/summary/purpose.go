package summary

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

const purposeWidth = 80

// purpose says in a few words what a file was changed for: what the report says
// of it, or else the task that did the most to it.
func (w *work) purpose(file query.File) string {
	changes := query.Changes{}
	changes.AddFile(file)
	var main intent.Work
	var by *session
	for _, s := range w.sessions {
		if len(changes[s.ID]) == 0 {
			continue
		}
		for _, work := range s.talk.Work(changes[s.ID]) {
			if by == nil || work.Size() > main.Size() {
				main, by = work, s
			}
		}
	}
	if by == nil || file.Ignored {
		return ""
	}
	if said := by.reportOn(file.Path, main.Last); said != "" {
		return shorten(said, purposeWidth)
	}
	if _, named := by.taskNames[main.Request]; !named {
		main.Paths = nil // the name serves all of the request's files
		by.taskNames[main.Request] = main.Task(by.subjects)
	}
	return shorten(by.taskNames[main.Request], purposeWidth)
}

// reportOn returns what follows a file's name in a line that starts with it, as in "cart.go: rounds totals".
func (s *session) reportOn(file string, edit int) string {
	const leastWords = 3
	closing := s.talk.Report(edit)
	if closing < 0 || s.Steps[closing].Kind != provenance.Closing {
		return ""
	}
	for line := range strings.Lines(s.Steps[closing].Text) {
		if !strings.Contains(line, path.Base(file)) {
			continue
		}
		words := strings.Fields(strings.NewReplacer("|", " ", "`", "").Replace(prose.Plain(line)))
		if len(words) == 0 {
			continue
		}
		name, _, _ := strings.Cut(words[0], ":")
		rest := slices.DeleteFunc(words[1:], func(word string) bool { return strings.Trim(word, "-–—:→") == "" })
		if strings.HasSuffix("/"+file, "/"+name) && len(rest) >= leastWords {
			return strings.Join(rest, " ")
		}
	}
	return ""
}
