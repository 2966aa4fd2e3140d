package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lines"
)

// parameters are a cmdlet's arguments by their names, which are in lower case.
type parameters map[string]word

// bind matches arguments to parameters. Those without a name take the positions given.
func bind(args []word, positions ...string) parameters {
	valued := []string{"path", "literalpath", "filepath", "value", "inputobject", "destination", "newname", "name", "childpath",
		"itemtype", "type", "encoding", "erroraction", "ea", "filter", "include", "exclude", "totalcount", "head", "first", "tail", "last",
		"delimiter", "variable", "width", "depth", "stream"}
	switches := []string{"file", "force", "recurse", "raw", "append", "nonewline", "whatif"}
	bound := parameters{}
	var unnamed []word
	for i := 0; i < len(args); i++ {
		if !args[i].bare || !args[i].isFlag() {
			unnamed = append(unnamed, args[i])
			continue
		}
		short, joined := strings.CutSuffix(strings.ToLower(args[i].text[1:]), ":")
		name, names := short, slices.Concat(switches, valued)
		if at := slices.IndexFunc(names, func(full string) bool { return strings.HasPrefix(full, short) }); at >= 0 {
			name = names[at]
		}
		if bound[name] = (word{}); (joined || slices.Contains(valued, name)) && i+1 < len(args) {
			i++
			bound[name] = args[i]
		}
	}
	for alias, name := range map[string]string{"literalpath": "path", "filepath": "path", "inputobject": "value", "type": "itemtype"} {
		if bound.has(alias) {
			bound[name] = bound[alias]
		}
	}
	for _, name := range positions {
		if !bound.has(name) && len(unnamed) > 0 {
			bound[name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return bound
}

func (p parameters) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := p[name]; return ok })
}

// paths returns the files in a parameter, which may be a list or a pattern even in quotes.
func (p parameters) paths(name string) []word {
	if listed := p[name].value.files(); listed != nil {
		return listed
	}
	var names []word
	for _, text := range lines.Split(strings.ReplaceAll(p[name].text, `\`, "/")) {
		names = append(names, word{text: text, glob: !p.has("literalpath") && strings.ContainsAny(text, "*?")})
	}
	return names[:min(len(names), maxItems)]
}

// cmdlet notes what one of PowerShell's own commands does, and returns its output.
func (w *walker) cmdlet(name string, args []word, in stream) stream {
	p := bind(args, "path", map[string]string{
		"Copy-Item": "destination", "Move-Item": "destination", "Rename-Item": "newname", "Join-Path": "childpath", "Get-ChildItem": "filter",
		"Set-Content": "value", "Add-Content": "value",
	}[name])
	paths := p.paths("path")
	if p.has("value") {
		in = w.valueOf(p["value"])
	}
	if p.has("whatif") {
		return nil
	}
	switch name {
	case "Set-Location", "Push-Location", "Pop-Location":
		w.changeDir(paths, name == "Pop-Location")
	case "Get-Location":
		return w.printDir().asString()
	case "Write-Output":
		return w.valuesOf(slices.DeleteFunc(args, func(arg word) bool { return arg.bare && arg.isFlag() }))
	case "Out-String":
		return in.asString()
	case "Join-Path":
		if len(operands(args)) == 2 {
			return stringOf(strings.TrimRight(p["path"].text, `/\`) + "/" + p["childpath"].text)
		}
		return stream{{kind: opaque}}
	case "Resolve-Path":
		if resolved := w.resolve(p["path"].text); resolved != "" {
			return stringOf(resolved)
		}
		return stream{{kind: opaque}}
	case "Get-ChildItem":
		if !p.has("recurse") && p.has("filter") || p.has("exclude") {
			return stream{{kind: opaque}}
		}
		return listFiles(paths, append(p.paths("filter"), p.paths("include")...))
	case "Get-Content":
		return w.getContent(p, paths)
	case "Set-Content", "Add-Content", "Out-File", "Tee-Object", "Clear-Content", "New-Item":
		return w.setContent(name, p, paths, in)
	case "Copy-Item", "Move-Item", "Rename-Item":
		w.transferItems(name, p, paths)
	case "Remove-Item":
		if !p.has("filter", "include", "exclude") && p["path"].value.files() == nil {
			w.each(Remove, paths)
		}
	case "Write-Host", "Out-Null":
	default:
		w.imports = w.imports || name == "Expand-Archive" || name == "Get-Clipboard"
		w.creative = w.creative || strings.HasPrefix(name, "Invoke-") && name != "Invoke-Pester" || name == "Start-Process"
		return stream{{kind: opaque}}
	}
	return nil
}

func (w *walker) getContent(p parameters, paths []word) (out stream) {
	if len(paths) == 0 || p.has("totalcount", "head", "first", "tail", "last") {
		return stream{{kind: opaque}}
	}
	for _, name := range paths {
		file := w.read(name)
		if p["path"].value.files() != nil { // one of the files that a loop goes over
			file = piece{kind: content, names: []word{name}}
		}
		file.single = p.has("raw")
		out = append(out, file)
	}
	return out
}

func (w *walker) setContent(cmdlet string, p parameters, paths []word, in stream) stream {
	switch isNew := cmdlet == "New-Item"; {
	case cmdlet == "Clear-Content":
		in = spell("")
	case isNew && p.has("itemtype") && !strings.HasPrefix("file", strings.ToLower(p["itemtype"].text)):
		return nil
	case isNew && p.has("name"):
		paths = []word{{text: path.Join(p["path"].text, p["name"].text)}}
	}
	if _, spelt := in.literal(); spelt && (p.has("nonewline") || cmdlet == "New-Item") {
		in = spell(strings.Join(in.items(), ""))
	}
	for _, name := range paths {
		w.store(in, name, cmdlet == "Add-Content" || p.has("append"))
	}
	if cmdlet == "Tee-Object" {
		return in
	}
	return nil
}

// store is save, for a shell in which a file's text can be changed and written back.
func (w *walker) store(s stream, name word, appending bool) {
	whole := s.joined()
	if len(whole) != 1 || whole[0].kind != content {
		w.save(s, name, appending)
		return
	}
	file := whole[0]
	isSame := file.text != "" && file.text == w.resolve(name.text) || len(file.names) == 1 && file.names[0].text == name.text
	if isSame && !appending && file.filter != nil {
		effect := w.target(Filter, name)
		effect.Filter, effect.Text, w.creative = file.filter, file.added, true
		w.emit(effect)
	} else if !isSame && file.names == nil {
		w.save(s, name, appending)
	}
}

func (w *walker) transferItems(cmdlet string, p parameters, paths []word) {
	op, to := Move, p.paths("destination")
	if cmdlet == "Copy-Item" {
		op = Copy
	} else if cmdlet == "Rename-Item" && len(paths) == 1 && p.has("newname") {
		to = []word{{text: path.Join(path.Dir(paths[0].text), path.Base(strings.ReplaceAll(p["newname"].text, `\`, "/")))}}
	}
	if w.imports = true; len(to) == 1 && !p.has("filter", "include", "exclude") {
		w.transfer(op, slices.Concat([]word{{text: "--"}}, paths, to))
	}
}

// fileMethod follows a static method of System.IO.File. Those take a relative path from
// where PowerShell started, whatever its location is now.
func (w *walker) fileMethod(method string, args []word) stream {
	defer func(dir string) { w.dir = dir }(w.dir)
	w.dir = w.start
	switch writes := strings.HasPrefix(method, "writeall") || strings.HasPrefix(method, "appendall"); {
	case len(args) == 0:
	case method == "readalltext":
		return stream{w.read(args[0])}.asString()
	case method == "readalllines":
		return stream{w.read(args[0])}
	case method == "delete":
		w.each(Remove, args[:1])
	case len(args) == 1:
	case method == "copy":
		w.transfer(Copy, args[:2])
	case method == "move":
		w.transfer(Move, args[:2])
	case writes && !strings.HasSuffix(method, "bytes"):
		text := w.valueOf(args[1])
		if spelt, ok := text.literal(); ok && strings.HasSuffix(method, "text") {
			text = spell(strings.TrimSuffix(spelt, "\n"))
		}
		w.store(text, args[0], method[0] == 'a')
		return nil
	}
	return stream{{kind: opaque}}
}
