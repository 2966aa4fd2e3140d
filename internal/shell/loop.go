package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) loop(loop *syntax.ForClause, in stream) stream {
	items, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		return nil
	}
	values := w.words(items.Items)
	if w.dialect == PowerShell {
		values = slices.Concat(in, w.valuesOf(values)).elements()
	}
	return w.repeat(items.Name.Value, values, loop.Do)
}

// readLoop follows "while read" over a list of files.
func (w *walker) readLoop(loop *syntax.WhileClause, in stream) stream {
	if len(loop.Cond) != 1 {
		return nil
	}
	read, ok := loop.Cond[0].Cmd.(*syntax.CallExpr)
	if !ok || len(read.Args) < 2 || read.Args[0].Lit() != "read" {
		return nil
	}
	return w.repeat(read.Args[len(read.Args)-1].Lit(), in.files(), loop.Do)
}

func (w *walker) repeat(variable string, items []word, body []*syntax.Stmt) (out stream) {
	// A pattern or a list may stand for more files than the body gets.
	w.unsure = true
	for _, item := range items {
		w.vars[variable] = item
		out = append(out, w.list(body, nil)...)
	}
	return out
}
