package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/shell/powershell"
	"github.com/git-ctx/ctx/internal/system/lines"
)

// This file follows PowerShell's values. Each is a stream: the text that it would print.

const maxItems = 256 // files in a list, and replacements in a file

func stringOf(text string) stream { return spell(text + "\n").asString() }

// asString makes one string of a list of lines.
func (s stream) asString() stream {
	if text, ok := s.literal(); ok {
		s = spell(text)
	}
	if len(s) != 1 {
		return s
	}
	single := s[0]
	single.single = true
	return stream{single}
}

// items returns the strings in a stream that is spelled out.
func (s stream) items() (items []string) {
	for _, p := range s {
		if p.single {
			items = append(items, strings.TrimSuffix(p.text, "\n"))
		} else {
			items = append(items, lines.Split(p.text)...)
		}
	}
	return items
}

// valueOf charges for each use, since a value can double with each statement.
func (w *walker) valueOf(arg word) stream {
	value := arg.value
	if value == nil && arg.text != unknown {
		value = stringOf(arg.text)
	}
	for _, p := range value {
		w.budget -= len(p.text)/4 + len(p.added)/4 + 1
	}
	if value == nil || w.budget < 0 || len(value) > maxSteps {
		return stream{{kind: opaque}}
	}
	return slices.Clip(value)
}

func (w *walker) valuesOf(args []word) (out stream) {
	for _, arg := range args {
		out = append(out, w.valueOf(arg)...)
	}
	return out
}

// builtIn follows a cmdlet, an operator or a method, and reports whether name is one.
func (w *walker) builtIn(name string, args []word, in stream) (stream, bool) {
	isOperator := strings.IndexAny(name, "-+=@[.") == 0 && !strings.ContainsAny(name, `/\`)
	if !isOperator && !powershell.IsCmdlet(name) {
		return nil, false
	}
	method, ofFile := strings.CutPrefix(name, "[io.file]::")
	if ofFile || !isOperator && name != "Write-Output" && !strings.HasSuffix(name, "-Location") {
		w.notePlaces(args)
	}
	switch {
	case ofFile:
		return w.fileMethod(method, args), true
	case isOperator:
		return w.operator(name, args, in), true
	}
	return w.cmdlet(name, args, in), true
}

func (w *walker) operator(name string, args []word, in stream) stream {
	text, spelt := in.literal()
	text = strings.TrimSuffix(text, "\n")
	switch {
	case name == "@":
		return append(spell(""), w.valuesOf(args)...)
	case name == "[environment]::newline":
		return stringOf("\n")
	case name == ".fullname" || name == ".path" || name == ".tostring":
		return in
	case strings.HasPrefix(name, ".trim") && args == nil && !spelt:
		return in
	case strings.HasPrefix(name, ".trim") && args == nil:
		if name != ".trimend" {
			text = strings.TrimLeft(text, " \t\r\n")
		}
		if name != ".trimstart" {
			text = strings.TrimRight(text, " \t\r\n")
		}
		return stringOf(text)
	case len(args) == 0:
	case name == "[regex]::escape":
		return stringOf(regexp.QuoteMeta(args[0].text))
	case name == "+" && spelt && len(in) == 1 && in[0].single && args[0].known():
		return stringOf(text + args[0].text)
	case name == "+":
		return slices.Concat(in, w.valueOf(args[0]))
	case name == "=": // the value goes somewhere into the variable
		return append(stream{{kind: opaque}}, w.valueOf(args[0])...)
	case name == "-join" && spelt && len(in.items())*len(args[0].text) < w.budget:
		return stringOf(strings.Join(in.items(), args[0].text))
	case name == "-join" && !spelt && strings.TrimPrefix(args[0].text, "\r") == "\n":
		return in.asString()
	case name == "[regex]::replace" && len(args) == 3:
		return w.replace(w.valueOf(args[0]).asString(), "-creplace", args[1:])
	case len(args) <= 2 && slices.Contains([]string{".replace", "-replace", "-ireplace", "-creplace"}, name):
		return w.replace(in, name, append(args, word{}))
	}
	return stream{{kind: opaque}}
}

// elements returns what a loop's variable is in turn. A file's lines go through as one.
func (s stream) elements() (elements []word) {
	if _, spelt := s.literal(); spelt {
		for _, item := range s.items() {
			elements = append(elements, word{text: item})
		}
		return elements
	}
	for _, name := range s.files() {
		elements = append(elements, word{text: unknown, value: stream{{kind: listing, names: []word{name}}}})
	}
	if elements == nil {
		return []word{{text: unknown, value: s}}
	}
	return elements
}
