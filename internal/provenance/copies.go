package provenance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// How many lines in a row must be alike to have been copied: from a file that is known
// to be uncommitted, and from output whose source is unknown.
const copiedFromDraft, copiedFromOutput = 2, 3

// An addedLine is a line of one of the commit's files.
type addedLine struct {
	*account
	line int
}

// A copySearch looks in the sessions' outputs for the lines that they went on to write.
type copySearch struct {
	*attribution
	places    map[lines.Key][]addedLine
	written   map[lines.Key]event // when a call first spelt out each line
	inParents map[lines.Key]int   // of the changed files
	committed map[string]map[lines.Key]int
	spelled   map[*Step]map[lines.Key]bool
}

// disownCopies takes the credit for lines that an earlier output showed, and that neither
// a commit nor a call had brought in. They were there first, whichever file they were in.
func (a *attribution) disownCopies(accounts []account) {
	const maxPlaces = 8
	s := copySearch{
		attribution: a, places: map[lines.Key][]addedLine{},
		committed: map[string]map[lines.Key]int{}, spelled: map[*Step]map[lines.Key]bool{},
	}
	last := map[int]int{} // each session's last step that wrote a line
	for i := range accounts {
		for j, f := range accounts[i].findings {
			if text := cmp.Or(f.wrote, accounts[i].New[j]); (f.origin == Agent || f.origin == Edited) && !lines.Stock(text) {
				if key := lines.WordsKey(text); len(s.places[key]) < maxPlaces {
					s.places[key] = append(s.places[key], addedLine{&accounts[i], j})
				}
				last[f.act.session] = max(last[f.act.session], f.act.index)
			}
		}
	}
	var copies []addedLine
	for session, end := range last {
		for i, size := end-1, 0; i >= 0 && size < maxOutputBytes; i-- {
			step := &a.Sessions[session].Steps[i]
			output := outputOf(step.Call)
			copies, size = append(copies, s.copiesFrom(event{session: session, index: i, step: step}, output)...), size+len(output)
		}
	}
	for _, p := range copies {
		p.disown()
	}
}

// disown takes the credit for a line, and for the boilerplate that goes on from it.
func (p addedLine) disown() {
	by := p.findings[p.line].act
	p.findings[p.line] = finding{}
	for j := p.line + 1; j < len(p.New) && p.findings[j].act == by && lines.Stock(p.New[j]); j++ {
		p.findings[j] = finding{}
	}
}

// copiesFrom returns the lines that were copied from one output.
func (s *copySearch) copiesFrom(look event, output string) (copies []addedLine) {
	shown, writers := s.spot(look, output)
	var sources []string
	for _, by := range writers {
		isNew := func(line string) bool { return s.spelledBy(by.step)[lines.WordsKey(line)] && !s.isKnown(line, look) }
		for from, to := 0, 0; from < len(shown); from = to + 1 {
			for to = from; to < len(shown) && isNew(shown[to]); {
				to++
			}
			run := shown[from:to]
			// Any two files may import the same.
			if len(run) < min(len(shown), copiedFromDraft) || !slices.ContainsFunc(run, func(line string) bool { return !lines.Import(line) }) {
				continue
			}
			if sources == nil {
				sources = s.sourcesOf(look.step.Call, output)
			}
			if s.isCopy(look.step.Call, sources, len(run), len(shown)) {
				copies = append(copies, s.uncommittedOf(run, by, sources)...)
			}
		}
	}
	return copies
}

// spot returns the telling lines of an output, and the later acts that are credited with one of them.
func (s *copySearch) spot(look event, output string) (shown []string, writers []*act) {
	const maxWriters = 32
	for line := range strings.Lines(output) {
		key := lines.WordsKey(line)
		if rest, marked := unmarked(line); marked && s.places[key] == nil {
			line, key = rest, lines.WordsKey(rest)
		}
		if lines.Stock(line) {
			continue
		}
		shown = append(shown, line)
		for _, p := range s.places[key] {
			by := p.findings[p.line].act
			if by.session == look.session && by.index > look.index && len(writers) < maxWriters && !slices.Contains(writers, by) && !s.isKnown(line, look) {
				writers = append(writers, by)
			}
		}
	}
	return shown, writers
}

// isKnown reports whether a changed file's parent has a line, or a call wrote it before a look.
func (s *copySearch) isKnown(line string, look event) bool {
	if s.written == nil {
		s.written, s.inParents = s.firstWritten(), map[lines.Key]int{}
		for _, change := range s.Changes {
			for _, line := range change.Old {
				s.inParents[lines.WordsKey(line)]++
			}
		}
	}
	first, written := s.written[lines.WordsKey(line)]
	return written && first.precedes(look) || s.inParents[lines.WordsKey(line)] > 0
}

// isCopy reports whether a run of lines that are alike, out of all that a call showed
// of some files, is more than chance.
func (s *copySearch) isCopy(call *Call, sources []string, run, shown int) bool {
	switch {
	case len(sources) == 0 && call.Action == ActionCommand:
		return run >= copiedFromOutput
	case !slices.ContainsFunc(sources, func(name string) bool { return !pathname.IsAbsolute(name) }):
		return false
	case slices.ContainsFunc(sources, func(name string) bool { return s.removed[name] || s.tree.Changes(name) || s.onDisk(name) != nil }):
		return true
	}
	// A file that is gone may have been committed on another branch.
	return run >= max(copiedFromDraft, shown/2)
}

// uncommittedOf returns where an act wrote those lines of a run that no source has in a commit.
func (s *copySearch) uncommittedOf(run []string, by *act, sources []string) (found []addedLine) {
	for _, line := range run {
		key := lines.WordsKey(line)
		for _, p := range s.places[key] {
			// Code in a plan, like code in a prompt, is an instruction.
			planned := slices.ContainsFunc(sources, isProse) && !isProse(p.Path)
			if p.findings[p.line].act == by && !planned && !slices.ContainsFunc(sources, func(name string) bool { return s.committedIn(name)[key] > 0 }) {
				found = append(found, p)
			}
		}
	}
	return found
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name)))
}

// sourcesOf returns the files that an output is known to show.
func (s *copySearch) sourcesOf(call *Call, output string) (names []string) {
	const maxSources = 32
	if call.Action == ActionRead {
		return []string{s.name(call.Target)}
	}
	add := func(name string) {
		if name = s.name(name); len(names) < maxSources && path.Ext(name) != "" && name != "." && !strings.ContainsAny(name, " *(") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if call.Action == ActionCommand {
		for _, name := range slices.Sorted(slices.Values(CommandOf(call).Mentioned())) {
			add(name)
		}
	}
	for line := range strings.Lines(output) {
		if name, header := strings.CutPrefix(line, "+++ b/"); header {
			add(strings.TrimSpace(name))
		} else if name, rest, _ := strings.Cut(line, ":"); rest != "" && '0' <= rest[0] && rest[0] <= '9' {
			if !pathname.IsAbsolute(name) {
				name = path.Join(call.Dir, name)
			}
			add(name)
		}
	}
	return names
}

// committedIn returns the lines of a file that the commit leaves alone.
func (s *copySearch) committedIn(name string) map[lines.Key]int {
	if s.committed[name] == nil {
		s.committed[name] = map[lines.Key]int{}
		for _, line := range s.Unchanged(name) {
			s.committed[name][lines.WordsKey(line)]++
		}
	}
	return s.committed[name]
}

// firstWritten returns when any call first spelt out each line.
func (s *copySearch) firstWritten() map[lines.Key]event {
	first := map[lines.Key]event{}
	for n, session := range s.Sessions {
		for i, step := range session.Steps {
			if !mayWrite(step.Call) {
				continue
			}
			e := event{session: n, index: i, step: &session.Steps[i]}
			for _, line := range writtenBy(step.Call) {
				key := lines.WordsKey(line)
				if other, seen := first[key]; !seen || e.precedes(other) {
					first[key] = e
				}
			}
		}
	}
	return first
}

func (s *copySearch) spelledBy(step *Step) map[lines.Key]bool {
	if s.spelled[step] == nil {
		s.spelled[step] = map[lines.Key]bool{}
		for _, line := range writtenBy(step.Call) {
			s.spelled[step][lines.WordsKey(line)] = true
		}
	}
	return s.spelled[step]
}

// writtenBy returns the lines that a call spells out for any file.
func writtenBy(call *Call) (written []string) {
	for _, effect := range summarize(call).Effects {
		written = slices.AppendSeq(written, strings.Lines(effect.Text))
	}
	for _, edit := range call.Edits {
		written = slices.AppendSeq(written, strings.Lines(edit.New))
		for _, hunk := range edit.Hunks {
			for _, line := range hunk.Lines {
				if text, added := strings.CutPrefix(line, "+"); added {
					written = append(written, text)
				}
			}
		}
	}
	return written
}
