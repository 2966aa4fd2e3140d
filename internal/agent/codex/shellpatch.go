package codex

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// patchesIn returns the edits that a shell command gives to apply_patch, which
// Codex puts on the PATH. It logs none for a patch among other commands.
func patchesIn(command, dir string) []provenance.Edit {
	if !strings.Contains(command, "*** Begin Patch") {
		return nil
	}
	statements, whole := shellsyntax.Parse(command)
	if !whole {
		return nil
	}
	return patchesUnder(statements, dir)
}

func patchesUnder(statements []*syntax.Stmt, dir string) []provenance.Edit {
	var edits []provenance.Edit
	visit := func(node syntax.Node) bool {
		if subshell, ok := node.(*syntax.Subshell); ok {
			edits = append(edits, patchesUnder(subshell.Stmts, dir)...)
			return false
		}
		switch program, input := simpleCommand(node); {
		case dir == "": // lost track of it
		case program == "cd":
			dir = source.AbsPath(dir, input)
		case program == toolPatch || program == "applypatch":
			edits = append(edits, patch.Edits(input, dir)...)
		}
		return true
	}
	for _, statement := range statements {
		syntax.Walk(statement, visit)
	}
	return edits
}

// simpleCommand returns a statement's program, and its last argument or else its
// here-document.
func simpleCommand(node syntax.Node) (program, input string) {
	statement, ok := node.(*syntax.Stmt)
	if !ok {
		return "", ""
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return "", ""
	}
	if program = literal(call.Args[0].Parts); len(call.Args) > 1 {
		return program, literal(call.Args[len(call.Args)-1].Parts)
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			input = literal(redirect.Hdoc.Parts)
		}
	}
	return program, input
}

// literal returns the text of a word, or "" if the shell would expand it.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if part.Value == `\'` {
				text.WriteByte('\'')
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner := literal(part.Parts)
			if inner == "" && len(part.Parts) > 0 {
				return ""
			}
			text.WriteString(inner)
		default:
			return ""
		}
	}
	return text.String()
}
