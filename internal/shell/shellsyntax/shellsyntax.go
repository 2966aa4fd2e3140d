// Package shellsyntax is the one place where a shell command is parsed. Commands come
// from logs and from other people's notes, so it bounds what the parser may spend, and
// how deep any code that walks the result has to recurse.
package shellsyntax

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxSize is the length of the longest command that is parsed.
const MaxSize = 512 << 10

const (
	maxFrames = 2_000  // on the parser's stack; a level of nesting takes up to ten
	maxDepth  = 10_000 // of the tree, where each link of a chain such as a && b adds two
	maxLinks  = 65_536 // line ends and operators, each of which may cost the tree half a kilobyte
)

// Parse returns a command's statements, as far as the first that has an error or is
// past a limit, and whether that is all of them.
func Parse(command string) (statements []*syntax.Stmt, whole bool) {
	if len(command) > MaxSize {
		return nil, false
	}
	whole = true
	for statement, err := range syntax.NewParser().StmtsSeq(&shallowReader{text: strings.NewReader(command)}) {
		if whole = whole && err == nil; whole {
			statements = append(statements, statement)
		}
	}
	if i := slices.IndexFunc(statements, tooDeep); i >= 0 {
		return statements[:i], false
	}
	return statements, whole
}

// A shallowReader fails once the parser, which asks for a kilobyte at a time, has
// recursed too far. The parser has no limit of its own, and counting brackets would
// miss keywords and operators that nest, and be misled by quotes.
type shallowReader struct {
	text  *strings.Reader
	links int
}

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	// Walking the stack is slow, and the parser cannot be deep in its first few bytes.
	if read := r.text.Size() - int64(r.text.Len()); read > maxFrames/20 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errors.New("the command is nested too deeply")
	}
	n, err := r.text.Read(p)
	for _, c := range p[:n] {
		if c == '\n' || c == ';' || c == '|' || c == '&' {
			r.links++
		}
	}
	if r.links > maxLinks {
		return 0, errors.New("the command has too many parts")
	}
	return n, err
}

// tooDeep finds the long chains, which the parser builds without recursing.
func tooDeep(statement *syntax.Stmt) (found bool) {
	depth := 0
	syntax.Walk(statement, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if found = found || depth == maxDepth; !found {
			depth++
		}
		return !found
	})
	return found
}
