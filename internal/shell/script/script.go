// Package script guesses, from its strings alone, what a short Python,
// JavaScript or Ruby program does to files. Agents often edit with such a
// program: read a file, replace one string with another, write it back.
//
// A guess is never evidence by itself. It counts only where the commit has the
// guessed text in the guessed file.
package script

import (
	"path"
	"slices"
	"strings"
)

const (
	maxPaths = 32      // that one edit is tried on
	maxValue = 1 << 20 // of a string that a program builds
)

// An Edit is text that a program puts into one of some files.
type Edit struct {
	Paths    []string // as the program spells them; the likeliest is last
	Old, New string   // Old is empty if the place is unknown
	Once     bool     // only the first occurrence of Old is replaced
}

// Writes reports whether a program writes any file.
func Writes(source string) bool {
	return containsAny(source, ".write(", ".writelines(", "write_text(", "writeFile", "appendFile", ".dump(", "file=", "inplace=")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Edits returns the edits that a program seems to make, in order.
func Edits(source string) []Edit {
	if !Writes(source) {
		return nil
	}
	r := reader{tokens: tokenize(source), values: map[string]string{}}
	for r.at < len(r.tokens) {
		r.advance()
	}
	return r.edits
}

type reader struct {
	tokens  []token
	at      int
	values  map[string]string // of variables
	callees []string          // one for each open bracket
	paths   []string          // named since the edit before the last
	used    bool              // an edit has taken paths
	edits   []Edit
}

func (r *reader) peek(offset int) token {
	if at := r.at + offset; at >= 0 && at < len(r.tokens) {
		return r.tokens[at]
	}
	return token{mark, "\n"}
}

func (r *reader) isMark(offset int, marks string) bool {
	t := r.peek(offset)
	return t.kind == mark && strings.Contains(marks, t.text)
}

func (r *reader) callee() string {
	if len(r.callees) == 0 {
		return ""
	}
	return r.callees[len(r.callees)-1]
}

func (r *reader) advance() {
	start := r.at
	joined := r.isMark(-1, "+") || r.isMark(-1, "=") && r.isMark(-2, "+")
	assigned := r.isMark(-1, "=") && r.peek(-2).kind == name
	value, ok := r.value()
	switch {
	case !ok:
		r.step()
	case joined || r.isMark(0, "+"):
		r.add(Edit{New: value})
	case assigned && r.isMark(0, "\n;"):
		r.values[r.tokens[start-2].text] = value
		r.notePath(value)
	case !strings.HasPrefix(r.callee(), "replace") && r.notePath(value):
	default:
		r.argument(value)
	}
}

// step passes a token that is no part of a known string.
func (r *reader) step() {
	switch {
	case r.isMark(0, "(["):
		callee := ""
		if before := r.peek(-1); before.kind == name {
			callee = before.text
		}
		r.callees = append(r.callees, callee)
	case r.isMark(0, ")]") && len(r.callees) > 0:
		r.callees = r.callees[:len(r.callees)-1]
	case r.peek(0).kind == name && r.isMark(1, "="):
		delete(r.values, r.peek(0).text)
	}
	r.at++
}

// value reads strings and variables that are joined together.
func (r *reader) value() (string, bool) {
	text, ok := r.operand(0)
	if !ok {
		return "", false
	}
	for r.at++; ; r.at++ {
		next, ok := r.peek(0).text, r.peek(0).kind == literal
		if r.isMark(0, "+") {
			if next, ok = r.operand(1); ok {
				r.at++
			}
		}
		if !ok {
			return text, true
		}
		if len(text)+len(next) <= maxValue {
			text += next
		}
	}
}

func (r *reader) operand(offset int) (string, bool) {
	t := r.peek(offset)
	if t.kind == name && !r.isMark(offset+1, "=.([") && !r.isMark(offset-1, ".") {
		value, known := r.values[t.text]
		return value, known
	}
	return t.text, t.kind == literal
}

// argument handles a string that is passed to a function or is in a list.
func (r *reader) argument(value string) {
	switch callee := r.callee(); {
	case containsAny(callee, "write", "append", "insert"):
		r.add(Edit{New: value})
	case len(r.callees) == 0 || containsAny(callee, "open", "print", "log", "find", "index", "split", "join") || !r.isMark(0, ","):
	default:
		r.at++
		replacement, ok := r.value()
		switch {
		case !ok || value == "":
		case strings.HasSuffix(callee, "sub"):
			r.add(Edit{New: replacement})
		default:
			r.add(Edit{Old: value, New: replacement, Once: r.isMark(0, ",") && r.peek(1).text == "1"})
		}
	}
}

func (r *reader) add(edit Edit) {
	if len(r.paths) > 0 && (edit.Old != "" || strings.Contains(edit.New, "\n")) {
		edit.Paths, r.used = r.paths[max(0, len(r.paths)-maxPaths):], true
		r.edits = append(r.edits, edit)
	}
}

// notePath remembers a string if it looks like a file's name.
func (r *reader) notePath(text string) bool {
	const maxLength, maxExtension = 300, 10
	extension := path.Ext(text)
	if len(text) > maxLength || strings.ContainsAny(text, " \t\n*=,;{}<>") || len(extension) > maxExtension ||
		len(extension) < 2 && !strings.HasSuffix(text, "file") {
		return false
	}
	if len(r.paths) > 0 && r.paths[len(r.paths)-1] == text {
		return true
	}
	if r.used {
		r.paths, r.used = nil, false
	}
	r.paths = append(r.paths, text)
	return true
}
