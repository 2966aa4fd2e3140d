// Package shell works out what a shell command does to files. It parses the
// command and never runs it, so it knows only what the text says: a word that
// depends on the environment or on another command's output is unknown.
package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// Limits that keep a hostile command from costing more than a plain one.
const (
	maxCommand = shellsyntax.MaxSize // bytes; its words may expand to twice as much
	maxDepth   = 16                  // of nested statements
	maxSteps   = 4096                // statements visited, with loops unrolled
	maxEffects = 4096

	maxShells       = 4 // each run by the one before
	maxRedirections = 64
)

// Op is what an effect does.
type Op uint8

// The operations, with the fields of [Effect] that each uses.
const (
	Write    Op = iota // Text is the whole file
	Append             // Text
	Insert             // Text replaces Old at an unknown place
	Replace            // Text replaces Old, Once or everywhere
	Filter             // Filter
	Patch              // the whole lines Text replace the whole lines Old
	Copy               // From
	Move               // From
	Remove             //
	Restore            // git puts back the committed version
	Generate           // a program makes the whole file
	Lock               // a package manager updates this lock file
	Declare            // a package manager writes the lines that have one of Names
	Run                // the program From, or Text, may generate files in the folder Path
	Use                // only Given says what it does, to Path or below it
)

// An Effect is one thing that a command does to files. Paths are absolute.
type Effect struct {
	Op        Op
	Path      string // a file or a folder
	Glob      string // if set, Path is a folder and this selects files below it
	From      string
	Text, Old string
	Once      bool
	Likely    bool // of a Replace: Text went into this file even if Old is not found
	Merges    bool // of a Generate: the program opens the file itself, and may keep what is in it
	Filter    func([]string) []string
	Names     []string
	// Given returns what more is known of the effect from the text of the file From. It may be nil.
	Given   func(text string) []Effect
	Last    bool // the command's exit status is this effect's
	Chained bool // it needs an earlier program to succeed
	Unsure  bool // it may not have happened, even if the command succeeded
}

// A Summary is what is known of a command.
type Summary struct {
	Effects []Effect
	Dirs    []string // where its programs ran; "" if unknown
	Named   []string // its programs' operands that lead out of those folders
	Patches []Handed // given to an agent's own program, in that program's format
	Stores  bool     // git takes a copy of work: it stages, stashes, commits or saves a diff

	creative bool // a program may write any file: it is no reader, test or formatter
	imports  bool // text from elsewhere is brought in
}

// Handed is a text that a program was given in a folder.
type Handed struct{ Dir, Text string }

// Makes reports whether what the command did to a file would be of its own making.
func (s Summary) Makes(file string) bool {
	return !s.imports && (s.creative || slices.ContainsFunc(s.Effects, func(e Effect) bool {
		return e.Path == file || e.Op == Remove && strings.HasPrefix(file, e.Path+"/")
	}))
}

// Summarize reads a command. It makes nothing of one that does not parse.
func (c Command) Summarize() Summary {
	w := newWalker(c.Dir, c.Home)
	w.source(c)
	for i := w.lastStart; i < len(w.Effects); i++ {
		w.Effects[i].Last = true
	}
	return w.Summary
}

// Mentioned returns the paths and patterns that a command's programs are given,
// other than those that it writes.
func (c Command) Mentioned() []string {
	w, mentioned := newWalker(c.Dir, c.Home), map[string]bool{}
	w.mention = func(name string) { mentioned[name] = true }
	w.source(c)
	for _, effect := range w.Effects {
		delete(mentioned, effect.Path)
	}
	return slices.Collect(maps.Keys(mentioned))
}

// A scope is the state that a subshell cannot change for its parent.
type scope struct {
	dir  string // empty if unknown
	left string // the folder before
	vars map[string]word
}

type walker struct {
	scope
	Summary
	start, home     string
	dialect         Dialect
	lastStart       int  // the first effect of the latest simple command
	chained, unsure bool // of the effects to come
	depth, steps    int
	budget          int               // bytes that words may still expand to
	mention         func(path string) // may be nil
}

func newWalker(dir, home string) walker {
	return walker{scope: scope{dir: dir, vars: map[string]word{}}, start: dir, home: home, budget: maxCommand * 2}
}

func (w *walker) emit(effect Effect) {
	if effect.Path != "" && len(w.Effects) < maxEffects {
		effect.Chained, effect.Unsure = w.chained, effect.Unsure || w.unsure
		w.Effects = append(w.Effects, effect)
	}
}

// use notes an effect on target that a file's text decides, as read finds.
func (w *walker) use(op Op, target, file string, read func(w *walker, text string)) {
	dir, home := w.dir, w.home
	w.emit(Effect{Op: op, Path: target, From: file, Given: func(text string) []Effect {
		later := newWalker(dir, home)
		read(&later, text)
		return later.Effects
	}})
}

// insertFile notes that a file's text goes somewhere into another.
func (w *walker) insertFile(target, file string) {
	w.imports = true
	w.use(Use, target, file, func(w *walker, text string) { w.emit(Effect{Op: Insert, Path: target, Text: text}) })
}

func (w *walker) source(c Command) stream {
	t := c.parse()
	if !t.whole {
		return nil
	}
	defer func(outer Dialect) { w.dialect = outer }(w.dialect)
	w.dialect = t.dialect
	return w.list(t.statements, nil)
}

func (w *walker) list(statements []*syntax.Stmt, in stream) (out stream) {
	for _, statement := range statements {
		out = append(out, w.statement(statement, in)...)
	}
	return out
}

func (w *walker) statement(s *syntax.Stmt, in stream) stream {
	if w.steps++; w.steps > maxSteps || w.depth == maxDepth {
		return nil
	}
	return w.redirect(s.Redirs, w.command(s.Cmd, w.input(s.Redirs, in)))
}

func (w *walker) command(command syntax.Command, in stream) stream {
	// A chain nests as deep as it is long, so it does not count.
	if chain, ok := command.(*syntax.BinaryCmd); ok {
		if chain.Op == syntax.Pipe || chain.Op == syntax.PipeAll {
			return w.statement(chain.Y, w.statement(chain.X, in))
		}
		out := w.statement(chain.X, in)
		defer func(chained, unsure bool) { w.chained, w.unsure = chained, unsure }(w.chained, w.unsure)
		w.chained, w.unsure = true, w.unsure || chain.Op == syntax.OrStmt
		return append(out, w.statement(chain.Y, in)...)
	}
	w.depth++
	defer func(unsure bool) { w.depth, w.unsure = w.depth-1, unsure }(w.unsure)
	switch c := command.(type) {
	case *syntax.CallExpr:
		w.lastStart = len(w.Effects)
		if len(c.Args) == 0 {
			w.assign(c.Assigns)
			return nil
		}
		return w.call(w.words(c.Args), in)
	case *syntax.DeclClause:
		w.assign(c.Args)
	case *syntax.Block:
		return w.list(c.Stmts, in)
	case *syntax.Subshell:
		return w.subshell(func() stream { return w.list(c.Stmts, in) })
	case *syntax.IfClause:
		var out stream
		for w.unsure = true; c != nil; c = c.Else {
			out = append(append(out, w.list(c.Cond, in)...), w.list(c.Then, in)...)
		}
		return out
	case *syntax.ForClause:
		return w.loop(c, in)
	case *syntax.WhileClause:
		return w.readLoop(c, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return w.statement(c.Stmt, in)
		}
	}
	return nil
}

func (w *walker) subshell(run func() stream) stream {
	outer := w.scope
	w.vars = maps.Clone(outer.vars)
	defer func() { w.scope = outer }()
	return run()
}

func (w *walker) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil {
			continue
		}
		if assign.Value != nil && !assign.Append {
			w.vars[assign.Name.Value] = w.word(assign.Value)
		} else {
			delete(w.vars, assign.Name.Value)
		}
	}
}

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
