package provenance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// A knownLine has its true author: a call's id, or none for the person.
type knownLine struct {
	text    string
	call    string
	tweaked bool // the person changed the agent's line a little
	stock   bool // a line that anyone might have written
}

// A workshop is a world whose every line has a known author.
type workshop struct {
	*world
	t     *rapid.T
	known map[string][]knownLine
	names int
	// thrown has the calls of which a person threw some away.
	thrown map[string]bool
}

func (s *workshop) name() string {
	s.names++
	return fmt.Sprintf("%s%d", rapid.SampledFrom([]string{"x", "total", "customerName"}).Draw(s.t, "stem"), s.names)
}

// block returns new lines, of the same shapes whoever writes them.
func (s *workshop) block(call string) (block []knownLine) {
	for range rapid.IntRange(1, 3).Draw(s.t, "statements") {
		switch rapid.IntRange(0, 2).Draw(s.t, "shape") {
		case 0:
			block = append(block, knownLine{text: fmt.Sprintf("%s = compute(%s, '%s')", s.name(), s.name(), s.name()), call: call})
		case 1:
			block = append(block, knownLine{text: fmt.Sprintf("%s = %s", s.name(), s.name()), call: call})
		default:
			block = append(block, knownLine{text: fmt.Sprintf("if err := %s(%s); err != nil {", s.name(), s.name()), call: call},
				knownLine{text: "\treturn err", call: call, stock: true}, knownLine{text: "}", call: call, stock: true})
		}
	}
	return block
}

// stretch picks whole statements of a file.
func (s *workshop) stretch(lines []knownLine) (from, to int) {
	skip := func(i int) int {
		for i < len(lines) && lines[i].stock {
			i++
		}
		return i
	}
	from = skip(rapid.IntRange(0, len(lines)).Draw(s.t, "from"))
	return from, skip(min(len(lines), from+rapid.IntRange(0, 3).Draw(s.t, "length")))
}

func textOf(lines []knownLine) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	return text.String()
}

func (s *workshop) agentActs(path string) {
	s.as(rapid.IntRange(0, 1).Draw(s.t, "session"))
	lines := s.known[path]
	from, to := s.stretch(lines)
	block := s.block(fmt.Sprint("c", s.calls+1))
	tool := rapid.IntRange(0, 5).Draw(s.t, "tool")
	switch {
	case tool == 0:
		s.write(path, textOf(block)).Outcome = provenance.Failed
		s.tree[path] = textOf(lines)
		return
	case tool == 1:
		from, to = len(lines), len(lines)
		s.run("cat >> "+path+" <<'EOF'\n"+textOf(block)+"EOF", files{path: textOf(lines) + textOf(block)})
	// A bare log cannot show what a rewrite kept of a person's uncommitted lines.
	case len(lines) == 0 || tool == 2 && s.detail != bare:
		s.write(path, textOf(lines[:from])+textOf(block)+textOf(lines[to:]))
	default:
		start, end := max(0, from-1), min(len(lines), to+1)
		for start > 0 && lines[start].stock {
			start--
		}
		s.replace(path, textOf(lines[start:end]), textOf(lines[start:from])+textOf(block)+textOf(lines[to:end]))
	}
	s.known[path] = slices.Concat(lines[:from], block, lines[to:])
}

func (s *workshop) personActs(path string) {
	lines := slices.Clone(s.known[path])
	from, to := s.stretch(lines)
	switch rapid.IntRange(0, 5).Draw(s.t, "action") {
	case 0:
		lines = slices.Delete(lines, from, to)
	case 1:
		for i := from; i < to; i++ {
			lines[i].text = "  " + strings.ReplaceAll(lines[i].text, "'", `"`)
		}
	case 2:
		if from < to && !lines[from].tweaked {
			lines[from].text, lines[from].tweaked = lines[from].text+" // "+s.name(), true
		}
	default:
		lines = slices.Replace(lines, from, to, s.block("")...)
	}
	s.personSaves(path, lines)
}

func (s *workshop) personSaves(path string, lines []knownLine) {
	kept := map[string]int{}
	for _, line := range lines {
		kept[line.call]++
	}
	for _, line := range s.known[path] {
		kept[line.call]--
		s.thrown[line.call] = s.thrown[line.call] || kept[line.call] < 0
	}
	s.known[path] = lines
	s.save(path, textOf(lines))
}

// plain returns statements of one line each.
func (s *workshop) plain(call string, least, most int) (block []knownLine) {
	for range rapid.IntRange(least, most).Draw(s.t, "lines") {
		block = append(block, knownLine{text: fmt.Sprintf("%s = compute(%s)", s.name(), s.name()), call: call})
	}
	return block
}

// roundabout is one of the ways in which a person's lines come to look like a call's.
func (s *workshop) roundabout(path string) {
	s.as(rapid.IntRange(0, 1).Draw(s.t, "session"))
	before, next := s.known[path], fmt.Sprint("c", s.calls+1)
	add := func(block []knownLine) *provenance.Call {
		s.known[path] = slices.Concat(before, block)
		return s.run("cat >> "+path+" <<'EOF'\n"+textOf(block)+"EOF", files{path: textOf(s.known[path])})
	}
	retype := func(block []knownLine, most int) {
		retyped := slices.Clone(block[:rapid.IntRange(0, most).Draw(s.t, "retyped")])
		for i := range retyped {
			retyped[i].call = ""
		}
		s.personSaves(path, slices.Concat(before, retyped, s.plain("", 1, 2)))
	}
	switch rapid.IntRange(0, 3).Draw(s.t, "way") {
	case 0: // the file is restored, and the person starts as the agent did
		block := s.plain(next, 3, 9)
		add(block)
		retype(block, (len(block)-1)/2)
	case 1: // the edit waits for consent, or is declined
		block := s.plain(next, 2, 9)
		add(block).Outcome = rapid.SampledFrom([]provenance.Outcome{provenance.Pending, provenance.Failed}).Draw(s.t, "outcome")
		retype(block, len(block)-1)
	case 2: // the agent copies the person's draft
		draft := s.plain("", 3, 5)
		s.run(rapid.SampledFrom([]string{"cat draft.py", "./show"}).Draw(s.t, "look"), nil).Shown = textOf(draft)
		add(append(draft, s.plain(fmt.Sprint("c", s.calls+1), 1, 2)...))
	default: // a generator saves the file, with the person's lines in it
		s.personSaves(path, slices.Concat(before, s.plain("", 1, 2)))
		command := rapid.SampledFrom([]string{"make build", "go generate ./...", "merge extra -o " + path}).Draw(s.t, "generator")
		if s.parent[path] != "" || !strings.Contains(command, "-o") {
			s.run(command, files{path: s.tree[path]})
		}
	}
}

// inNewBlock reports whether the commit adds the statement that line j is part of.
func (s *workshop) inNewBlock(change provenance.Change, j int) bool {
	for s.known[change.Path][j].stock {
		j--
	}
	return !s.inParent(change.Path, s.known[change.Path][j])
}

func (s *workshop) inParent(path string, line knownLine) bool {
	plain := strings.NewReplacer("'", "", `"`, "", " ", "")
	statement, _, _ := strings.Cut(line.text, "//")
	return strings.Contains(plain.Replace(s.parent[path]), plain.Replace(statement))
}

// check compares the attribution with the truth, and counts the agents' lines.
func (s *workshop) check() (written, found int) {
	sources := s.sources()
	for _, change := range s.input.Changes {
		for _, j := range change.Added {
			line, got := s.known[change.Path][j], sources[change.Path][j]
			switch {
			// Equal lines may trade calls, and a diff may show an old one as the new one.
			case line.stock && (line.call != "" || !s.inNewBlock(change, j)):
			case got.Origin.Credited() && got.Call != line.call, got.Origin == provenance.Agent && line.tweaked:
				s.t.Fatalf("%s:%d is %+v, but got %v\n%s", change.Path, j+1, line, got, s.tree[change.Path])
			case line.call != "" && !line.tweaked && !s.thrown[line.call] && !s.inParent(change.Path, line):
				if written++; got.Origin == provenance.Agent {
					found++
				}
			}
		}
	}
	return written, found
}

func TestNoPersonsLineIsCredited(t *testing.T) {
	var written, found [bare + 1]int
	seeded.Check(t, 3000, func(t *rapid.T) {
		d := detail(rapid.IntRange(0, int(bare)).Draw(t, "detail"))
		s := workshop{world: newWorld(d, nil), t: t, known: map[string][]knownLine{}, thrown: map[string]bool{}}
		for range rapid.IntRange(1, 25).Draw(t, "acts") {
			path := rapid.SampledFrom([]string{"a", "b"}).Draw(t, "path")
			switch who := rapid.IntRange(0, 10).Draw(t, "who"); {
			case who < 4:
				s.agentActs(path)
			case who < 8:
				s.personActs(path)
			case who < 10:
				s.roundabout(path)
			default:
				s.commit()
			}
		}
		if rapid.Bool().Draw(t, "no clock") {
			s.input.Since = time.Time{}
		}
		w, f := s.check()
		written[d], found[d] = written[d]+w, found[d]+f
	})
	for d := range written {
		if t.Logf("log %v: found %d of %d", detail(d), found[d], written[d]); 100*found[d] < 99*written[d] {
			t.Errorf("log %v: too few of the agents' lines were found", detail(d))
		}
	}
}
