package toolcall

import (
	"cmp"
	"regexp"

	"github.com/git-ctx/ctx/internal/agent/patch"
	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// edits returns what the tool with a plain name asks for, or nil if it is no editor.
func edits(name string, input lazyjson.Value, path, dir string) (found []provenance.Edit) {
	switch name {
	case "applypatch":
		return patch.Edits(cmp.Or(input.String(), input.Any("patch", "input").String()), dir)
	case "movefile":
		from, to := source.AbsPath(dir, input.Get("source").String()), source.AbsPath(dir, input.Get("destination").String())
		if from != "" && to != "" {
			return []provenance.Edit{{Op: provenance.OpMove, From: from, Path: to}}
		}
	case "multireplacestringinfile":
		for each := range input.Get("replacements").Embedded().Items() {
			found = append(found, edits("edit", each, pathIn(each, dir), dir)...)
		}
		return found
	}
	if path == "" {
		return nil
	}
	switch name {
	case "write", "writefile", "writetofile", "create", "createfile", "edit", "editfile", "replace", "strreplace",
		"searchreplace", "multiedit", "multistrreplace", "notebookedit", "replacestringinfile", "editblock",
		"createtextfile", "replacecontent", "replaceregex", "replaceinfiles":
		if found = Edits(input, path); len(found) > 0 {
			return found
		}
		// Malformed input writes nothing, but is still an attempt on the file.
		return []provenance.Edit{{Op: provenance.OpReplace, Path: path}}
	case "createnewfile":
		return []provenance.Edit{{Op: provenance.OpWrite, Path: path, New: input.Any("text", "contents").String()}}
	case "replacetextinfile": // unlike the others, it replaces all unless told not to
		return []provenance.Edit{{
			Op: provenance.OpReplace, Path: path, Old: input.Get("oldText").String(), New: input.Get("newText").String(),
			All: !input.Get("replaceAll").Exists() || isSet(input.Get("replaceAll")),
		}}
	case "replacesymbolbody", "insertaftersymbol", "insertbeforesymbol", "replacelines", "insertatline":
		// The text that they replace is not given, so the place is unknown.
		return []provenance.Edit{{Op: provenance.OpReplace, Path: path, New: input.Any("body", "content").String()}}
	case "delete", "deletefile":
		return []provenance.Edit{{Op: provenance.OpDelete, Path: path}}
	}
	return nil
}

// Edits returns the edits of a file that a tool's input has the shape of.
func Edits(input lazyjson.Value, path string) (found []provenance.Edit) {
	if cell := input.Get("new_source"); cell.IsString() {
		// The tool stores a cell's source as one JSON string.
		return []provenance.Edit{{Op: provenance.OpReplace, Path: path, New: `"source": ` + string(cell.Raw())}}
	}
	if text := input.Any("new_string", "replacement", "new_str", "newString", "newText", "repl"); text.IsString() {
		all := input.Any("replace_all", "replaceAll", "change_all", "allow_multiple_occurrences")
		return []provenance.Edit{{
			Op: provenance.OpReplace, Path: path, Old: replaced(input), New: text.String(),
			All: isSet(all) || input.Get("expected_replacements").Int() > 1,
		}}
	}
	if text := input.Any("content", "contents", "file_text"); text.IsString() {
		if input.Get("mode").Is("append") {
			// A patch without context applies at the file's end.
			return []provenance.Edit{{Op: provenance.OpPatch, Path: path, Hunks: patch.Adding(text.String(), 0)}}
		}
		return []provenance.Edit{{Op: provenance.OpWrite, Path: path, New: text.String()}}
	}
	for edit := range input.Any("edits", "changes").Embedded().Items() {
		found = append(found, Edits(edit, path)...)
	}
	return found
}

// replaced returns the text that a replacement looks for, or "" for a pattern that is more than text.
func replaced(input lazyjson.Value) string {
	old := input.Any("old_string", "old_str", "oldString", "oldText", "needle", "regex").String()
	if !input.Get("mode").Is("regex") && !input.Get("regex").IsString() {
		return old
	}
	if pattern, err := regexp.Compile(old); err == nil {
		if text, whole := pattern.LiteralPrefix(); whole {
			return text
		}
	}
	return ""
}
