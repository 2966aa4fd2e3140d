package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// This file follows PowerShell's -replace and .Replace().

const maxPattern = 16 << 10 // bytes

// A change is one replacement. It takes what it adds from room, and does nothing
// once that is spent.
type change func(text string, room *int) string

// replace returns a value with args[1] for each match of args[0].
func (w *walker) replace(in stream, operator string, args []word) stream {
	apply := changeOf(operator, args[0].text, args[1].text)
	if _, spelt := in.literal(); spelt && apply != nil {
		out := spell("")
		for _, item := range in.items() {
			out = append(out, stringOf(apply(item, &w.budget))...)
		}
		if w.budget >= 0 {
			return out[min(1, len(out)-1):]
		}
	}
	if len(in) != 1 || in[0].kind != content || in[0].filter != nil && in[0].changes == nil || len(in[0].changes) == maxItems || apply == nil {
		return stream{{kind: opaque}}
	}
	file := in[0]
	file.added += args[1].text + "\n"
	file.changes = append(slices.Clip(file.changes), onFile(apply, file.single))
	file.filter = func(before []string) []string {
		text := strings.Join(before, "\n") + "\n"
		room := len(text) + maxCommand
		for _, apply := range file.changes {
			if text = apply(text, &room); room < 0 {
				return before
			}
		}
		return lines.Split(text)
	}
	return stream{file}
}

// onFile makes a change to a file that was read as one string, or else line by line.
func onFile(apply change, single bool) change {
	return func(text string, room *int) string {
		if !single {
			var changed strings.Builder
			for _, line := range lines.Split(text) {
				changed.WriteString(apply(line, room) + "\n")
			}
			return changed.String()
		}
		// The file's own line endings are not known.
		if changed := apply(text, room); changed != text {
			return changed
		}
		return strings.ReplaceAll(apply(strings.ReplaceAll(text, "\n", "\r\n"), room), "\r\n", "\n")
	}
}

// changeOf returns nil for a pattern that is unknown, or that only .NET can match.
func changeOf(operator, old, new string) change {
	switch {
	case old == "" || strings.Contains(old, unknown) || new == unknown:
		return nil
	case operator == ".replace":
		return func(text string, room *int) string {
			if *room -= strings.Count(text, old) * max(0, len(new)-len(old)); *room < 0 {
				return text
			}
			return strings.ReplaceAll(text, old, new)
		}
	case len(old) > maxPattern:
		return nil
	case operator != "-creplace":
		old = "(?i)" + old
	}
	pattern, err := regexp.Compile(old)
	if err != nil {
		return nil
	}
	template := goTemplate(new)
	groups := strings.Count(template, "${")
	return func(text string, room *int) string {
		if *room -= len(text) * len(old) >> 10; *room < 0 { // matching can cost that product
			return text
		}
		var changed []byte
		done := 0
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if *room -= max(0, len(template)+(groups-1)*(match[1]-match[0])); *room < 0 {
				return text
			}
			changed, done = pattern.ExpandString(append(changed, text[done:match[0]]...), template, text, match), match[1]
		}
		return string(changed) + text[done:]
	}
}

// goTemplate respells a replacement of .NET, in which $name is plain text.
func goTemplate(replacement string) string {
	return regexp.MustCompile(`\$(\d+|\{\w+\}|[$&])?`).ReplaceAllStringFunc(replacement, func(found string) string {
		switch name := strings.Trim(found[1:], "{}"); name {
		case "", "$":
			return "$$"
		case "&":
			return "${0}"
		default:
			return "${" + name + "}"
		}
	})
}
