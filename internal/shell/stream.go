package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// A stream is what flows through a pipe, piece by piece.
type stream []piece

type pieceKind uint8

const (
	spelled    pieceKind = iota // text that the command spells out
	content                     // a file's content, perhaps through filter
	listing                     // the names of files
	generated                   // a program's own output
	difference                  // git's diff of the work
	opaque                      // anything else: it may be anyone's text
)

type piece struct {
	kind   pieceKind
	text   string // the text, or the file's path
	filter func([]string) []string
	added  string // text that filter adds, and the command spells out
	names  []word
	// Of PowerShell's values:
	single  bool     // it is one string, and no list of lines
	changes []change // that filter makes
}

func (p piece) isFile() bool { return p.kind == content && p.filter == nil }

func spell(text string) stream { return stream{{kind: spelled, text: text}} }

// literal returns the stream's text, if all of it is known.
func (s stream) literal() (string, bool) {
	var text strings.Builder
	for _, p := range s {
		if p.kind != spelled || text.Len() > maxCommand {
			return "", false
		}
		text.WriteString(p.text)
	}
	return text.String(), len(s) > 0
}

// joined makes one piece of a file between texts that the command spells out.
func (s stream) joined() stream {
	at := slices.IndexFunc(s, piece.isFile)
	if at < 0 || len(s) == 1 {
		return s
	}
	head, headKnown := append(spell(""), s[:at]...).literal()
	tail, tailKnown := append(spell(""), s[at+1:]...).literal()
	if !headKnown || !tailKnown {
		return s
	}
	return stream{{kind: content, text: s[at].text, added: head + tail, filter: func(file []string) []string {
		return slices.Concat(lines.Split(head), file, lines.Split(tail))
	}}}
}

func (s stream) files() []word {
	if len(s) == 1 {
		return s[0].names
	}
	return nil
}

func (w *walker) read(name word) piece {
	if path := w.resolve(name.text); path != "" && !name.glob {
		return piece{kind: content, text: path}
	}
	return piece{kind: opaque}
}

// input returns what a statement reads, given its redirections.
func (w *walker) input(redirects []*syntax.Redirect, in stream) stream {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = spell(w.heredoc(r))
		case syntax.WordHdoc:
			in = spell(w.word(r.Word).text + "\n")
		case syntax.RdrIn:
			in = stream{w.read(w.word(r.Word))}
		}
	}
	return in
}

func (w *walker) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return r.Hdoc.Lit()
	}
	return w.expand(r.Hdoc.Parts, heredocEscapes).text
}

// redirect sends a statement's output where it is told to go, and returns what
// is left for the pipe.
func (w *walker) redirect(redirects []*syntax.Redirect, out stream) stream {
	for _, r := range redirects {
		if r.N != nil && r.N.Value != "1" {
			continue
		}
		switch r.Op {
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			w.save(out, w.word(r.Word), r.Op == syntax.AppOut || r.Op == syntax.AppAll)
			out = nil
		}
	}
	return out
}

// save notes the effect of writing a stream to a file.
func (w *walker) save(s stream, name word, appending bool) {
	effect := w.target(Write, name)
	if appending {
		effect.Op = Append
	}
	if text, ok := s.literal(); ok {
		effect.Text = text
		w.emit(effect)
		return
	}
	if !appending {
		s = s.joined()
	}
	for _, p := range s {
		switch {
		case p.kind == spelled:
			w.emit(Effect{Op: Insert, Path: effect.Path, Text: p.text})
		case p.kind == difference:
			w.Stores = true
		case p.isFile() && (appending || len(s) > 1):
			w.insertFile(effect.Path, p.text)
		case appending || len(s) > 1:
		case p.kind == generated:
			w.emit(Effect{Op: Generate, Path: effect.Path})
		case p.kind == content:
			w.imports = true
			w.emit(Effect{Op: Copy, Path: effect.Path, From: p.text})
			if p.filter != nil {
				w.emit(Effect{Op: Filter, Path: effect.Path, Filter: p.filter, Text: p.added})
			}
		}
	}
}
