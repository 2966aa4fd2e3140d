package summary

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/intent/prose"
	"github.com/git-ctx/ctx/internal/query"
)

const purposeWidth = 80

// purpose says in a few words what a file was changed for: what the report or the plan
// says of it, or else the task that did the most to it.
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
	if said := cmp.Or(by.saidOf(file.Path, by.talk.Report(main.Last)), by.saidOf(file.Path, main.Request.Plan(main.Last))); said != "" {
		return shorten(said, purposeWidth)
	}
	if _, named := by.taskNames[main.Request]; !named {
		main.Paths = nil // the name serves all of the request's files
		by.taskNames[main.Request] = by.taskOf(main)
	}
	return shorten(by.taskNames[main.Request], purposeWidth)
}

// saidOf returns what a report or a plan says of a file under its name, as in
// "cart.go: rounds totals", or in the line below a heading that names it.
func (s *session) saidOf(file string, step int) string {
	const mostBefore, leastWords = 1, 3
	if step < 0 || !strings.Contains(s.Steps[step].Text, path.Base(file)) {
		return ""
	}
	below := false
	for line := range strings.Lines(s.Steps[step].Text) {
		if !below && !strings.Contains(line, path.Base(file)) || strings.TrimSpace(line) == "" {
			continue
		}
		words := slices.DeleteFunc(strings.Fields(strings.NewReplacer("|", " ", "`", "").Replace(prose.Plain(line))), func(word string) bool {
			return strings.Trim(word, "-–—:→") == ""
		})
		if below && len(words) >= leastWords && strings.IndexAny(strings.TrimSpace(line), "-*") == 0 && !fileName().MatchString(words[0]) {
			return strings.Join(words, " ")
		}
		at := slices.IndexFunc(words[:min(len(words), mostBefore+1)], func(word string) bool {
			name, _, _ := strings.Cut(word, ":")
			return strings.HasSuffix("/"+file, "/"+name)
		})
		if below = at >= 0 && at == len(words)-1; at == 0 && len(words) > leastWords {
			return strings.Join(words[1:], " ")
		}
	}
	return ""
}
