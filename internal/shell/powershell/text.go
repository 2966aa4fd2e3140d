package powershell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-ctx/ctx/internal/shell/shellsyntax"
)

// quoted reads a string, in which a doubled quote stands for one.
func (p *parser) quoted() syntax.WordPart {
	defer func(start int) {
		if !p.failed {
			p.Quoted = append(p.Quoted, shellsyntax.Span{Start: start + 1, End: p.at - 1})
		}
	}(p.at)
	if p.take("'") {
		texts := []string{p.until("'")}
		for p.take("'") {
			texts = append(texts, p.until("'"))
		}
		return &syntax.SglQuoted{Value: strings.Join(texts, "'")}
	}
	p.need(`"`)
	text := &syntax.DblQuoted{}
	for p.more() {
		if p.take(`""`) {
			text.Parts = append(text.Parts, plain(`"`))
		} else if p.sees(`"`) {
			break
		} else {
			text.Parts = append(text.Parts, p.piece(`"`)...)
		}
	}
	p.need(`"`)
	return text
}

// hereString reads what follows the @ of a here-string.
func (p *parser) hereString() syntax.WordPart {
	end := "\n'@"
	if !p.take("'") {
		p.need(`"`)
		end = "\n\"@"
	}
	p.takeAll(" \t\r")
	if p.failed = !p.sees("\n"); p.failed {
		return plain("")
	}
	p.Distinct = true
	start := p.at
	body := strings.TrimSuffix(p.until(end), "\r")
	if p.failed || body == "" {
		return &syntax.SglQuoted{}
	}
	p.Quoted = append(p.Quoted, shellsyntax.Span{Start: start + 1, End: start + len(body), Body: true})
	if end[1] == '\'' {
		return &syntax.SglQuoted{Value: body[1:]}
	}
	inner, text := parser{text: body[1:], depth: p.depth, calls: p.calls}, &syntax.DblQuoted{}
	for inner.more() {
		text.Parts = append(text.Parts, inner.piece("")...)
	}
	p.calls, p.failed = inner.calls, inner.failed
	return text
}

// piece reads a variable, an escape, or the text before one of those or of ends.
func (p *parser) piece(ends string) []syntax.WordPart {
	if p.sees("$") {
		return p.dollar()
	} else if p.take("`") {
		return []syntax.WordPart{plain(p.escaped())}
	}
	start := p.at
	for p.more() && !p.sees("$`") && !p.sees(ends) {
		p.at++
	}
	return []syntax.WordPart{plain(p.text[start:p.at])}
}

func (p *parser) escaped() string {
	if p.take("u{") {
		code, _ := strconv.ParseUint(p.until("}"), 16, 21) // PowerShell refuses a bad one
		return string(rune(code))
	}
	_, size := utf8.DecodeRuneInString(p.rest())
	char := p.rest()[:size]
	p.at += size
	if i := strings.Index("0abefnrtv", char); i >= 0 && size == 1 {
		return "\x00\a\b\x1b\f\n\r\t\v"[i : i+1]
	}
	return char
}

func (p *parser) dollar() []syntax.WordPart {
	switch p.need("$"); {
	case p.sees("("):
		return valueOf(p.group("(", ")")...).Parts
	case !p.sees(nameChars + "{?$^"):
		return []syntax.WordPart{plain("$")}
	}
	name := p.variableName()
	if below, ok := map[string]string{"USERPROFILE": "", "APPDATA": "/AppData/Roaming", "LOCALAPPDATA": "/AppData/Local"}[name]; ok {
		return append(variable("HOME").Parts, plain(below))
	}
	return variable(name).Parts
}

// variableName returns a variable of the environment in upper case, and any other in lower.
func (p *parser) variableName() string {
	start := p.at
	switch {
	case p.take("{"):
		p.until("}")
	case p.take("?") || p.take("$") || p.take("^"):
	case p.takeAll(nameChars) != "" && p.take(":") && p.takeAll(nameChars) == "":
		p.at--
	}
	name := strings.ToLower(strings.Trim(p.text[start:p.at], "{}"))
	if outer, ok := strings.CutPrefix(name, "env:"); ok || name == "home" || name == "pwd" {
		// A POSIX shell may have "$env:latest", and may pass "\$env:PATH" on.
		p.Distinct = p.Distinct || ok && !strings.Contains(p.text[start:p.at], outer) && !strings.HasSuffix(p.text[:start], `\$`)
		return strings.ToUpper(outer)
	}
	return name[strings.IndexByte(name, ':')+1:]
}
