// Package lines compares lines of source text in any language: which are the
// same but for white space, which a formatter laid out anew, which were changed
// a little, and which say too little to tell who wrote them.
package lines

import (
	"iter"
	"strings"
)

const byteOrderMark = "\ufeff"

// A Key identifies a line's text, white space aside.
type Key uint64

// KeyOf returns a line's key.
func KeyOf(line string) Key {
	line = strings.TrimPrefix(line, byteOrderMark)
	hash := Key(14695981039346656037)
	for i := range len(line) {
		if !isSpace(line[i]) {
			hash = (hash ^ Key(line[i])) * 1099511628211
		}
	}
	return hash
}

// WordsKey returns a key for a line's words alone, which a formatter leaves as they are.
func WordsKey(line string) Key {
	hash := Key(14695981039346656037)
	for i := range len(line) {
		if isWordByte(line[i]) {
			hash = (hash ^ Key(line[i])) * 1099511628211
		}
	}
	return hash
}

// A Text is lines and their keys.
type Text struct {
	Lines []string
	Keys  []Key
}

// NewText computes the keys of lines.
func NewText(lines []string) Text {
	keys := make([]Key, len(lines))
	for i, line := range lines {
		keys[i] = KeyOf(line)
	}
	return Text{lines, keys}
}

// Split returns the lines of text, without their endings.
func Split(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// Count returns how often each item occurs.
func Count[T comparable](items []T) map[T]int {
	counts := make(map[T]int, min(len(items), 4096))
	for _, item := range items {
		counts[item]++
	}
	return counts
}

// Blank reports whether a line is only white space.
func Blank(line string) bool {
	return strings.TrimSpace(line) == ""
}

// Trivial reports whether a line has no word: it is blank, or only punctuation.
func Trivial(line string) bool {
	for i := range len(line) {
		if isWordByte(line[i]) {
			return false
		}
	}
	return true
}

// Stock reports whether anyone might type the line: it has no word but those
// that most programs are full of, as in "return nil, err".
func Stock(line string) bool {
	for word := range words(line) {
		if !isStockWord(word) {
			return false
		}
	}
	return true
}

// Import reports whether a line brings in a module, as most languages spell that.
func Import(line string) bool {
	switch first, _, _ := strings.Cut(strings.TrimSpace(line), " "); first {
	case "import", "from", "use", "using", "require", "#include", "package":
		return true
	}
	return strings.Contains(line, "= require(")
}

func isStockWord(word string) bool {
	switch word {
	case "if", "else", "elif", "then", "fi", "for", "while", "do", "done", "end", "in", "is", "not", "and", "or",
		"switch", "case", "esac", "default", "break", "continue", "pass", "return", "yield", "await", "async",
		"try", "catch", "except", "finally", "raise", "throw", "defer", "as", "new", "Exception", "Error",
		"nil", "null", "None", "undefined", "true", "false", "True", "False", "Ok", "Err", "Some", "0", "1",
		"err", "error", "e", "ok", "self", "this", "result", "import", "from", "export", "package", "main",
		"func", "function", "def", "fn", "var", "let", "const", "type", "class", "struct",
		"public", "private", "static", "void", "int", "string", "bool", "div", "span":
		return true
	}
	return false
}

// Squeeze returns a line without its white space.
func Squeeze(line string) string {
	return without(line, isSpace)
}

// Essence returns what no formatter changes in a line: it leaves out white
// space, quotes, commas, semicolons, parentheses and backslashes, and has
// one spelling for each literal.
func Essence(line string) string {
	return without(respell(line), func(b byte) bool {
		return isSpace(b) || b == '"' || b == '\'' || b == ',' || b == ';' || b == '(' || b == ')' || b == '\\'
	})
}

func without(line string, drop func(byte) bool) string {
	var kept strings.Builder
	kept.Grow(len(line))
	for i := range len(line) {
		if !drop(line[i]) {
			kept.WriteByte(line[i])
		}
	}
	return kept.String()
}

// words yields the names and numbers of a line. Scripts that are written
// without spaces yield one word a character.
func words(line string) iter.Seq[string] {
	const firstIdeograph = 0x2E80
	return func(yield func(string) bool) {
		start, alone := -1, false
		for i, r := range line {
			inWord := isWordByte(line[i])
			if start >= 0 && (!inWord || alone || r >= firstIdeograph) {
				if !yield(line[start:i]) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start, alone = i, r >= firstIdeograph
			}
		}
		if start >= 0 {
			yield(line[start:])
		}
	}
}

func isSpace(b byte) bool {
	return b == ' ' || '\t' <= b && b <= '\r'
}

func isWordByte(b byte) bool {
	return b >= 0x80 || b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
