package message

import (
	"cmp"
	"slices"
	"strings"
)

// This file has git's rules for where a trailer goes. Calling git interpret-trailers
// would cost a process, respell the other trailers, and run those that settings add.

// body returns the kept lines before the place of a new trailer. Comments, blank lines
// and a list of conflicts at the end come after it, but the subject is never split.
func (m Message) body() []int {
	kept := m.kept[slices.IndexFunc(m.kept, m.hasText):]
	end, inSubject, inConflicts := 0, true, false
	for n, i := range kept {
		line := m.lines[i]
		inSubject = inSubject && !isBlank(line)
		switch {
		case inSubject:
			end = n + 1
		case line == "Conflicts:\n":
			inConflicts = true
		case isBlank(line), strings.HasPrefix(line, m.comment), inConflicts && line[0] == '\t':
		default:
			end, inConflicts = n+1, false
		}
	}
	return kept[:end]
}

func (m Message) hasText(i int) bool { return !isBlank(m.lines[i]) }

// endsInTrailers reports whether the last paragraph, if it is not the subject, is all
// trailers, or a quarter trailers of which git knows one.
func (m Message) endsInTrailers(body []int) bool {
	trailers, others, folded, known := 0, 0, 0, false
	for _, i := range slices.Backward(body) {
		line := m.lines[i]
		switch key := m.keyOf(line); {
		case isBlank(line):
			others += folded
			return trailers > 0 && (others == 0 || known && 3*trailers >= others)
		case strings.HasPrefix(line, m.comment):
			others, folded = others+folded, 0
		case strings.HasPrefix(line, "Signed-off-by: "), strings.HasPrefix(line, "(cherry picked from commit "):
			trailers, folded, known = trailers+1, 0, true
		case key != "":
			trailers, folded, known = trailers+1, 0, known || m.isConfigured(key)
		case line[0] == ' ' || line[0] == '\t':
			folded++
		default:
			others, folded = others+folded+1, 0
		}
	}
	return false
}

// keyOf returns "" for a line that is no trailer.
func (m Message) keyOf(line string) string {
	rest := strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-")
	if strings.IndexAny(strings.TrimLeft(rest, " \t"), cmp.Or(m.settings.Get("trailer.separators"), ":")) != 0 {
		return ""
	}
	return strings.TrimSuffix(line, rest)
}

// isConfigured reports whether a key is the start of a NAME in trailer.NAME.*, or of trailer.NAME.key.
func (m Message) isConfigured(key string) bool {
	starts := func(name string) bool { return strings.HasPrefix(strings.ToLower(name), strings.ToLower(key)) }
	for setting := range m.settings {
		rest, isTrailer := strings.CutPrefix(setting, "trailer.")
		name, variable, isNamed := strings.Cut(rest, ".")
		if isTrailer && isNamed && (starts(name) || variable == "key" && starts(m.settings.Get(setting))) {
			return true
		}
	}
	return false
}
