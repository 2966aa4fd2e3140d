package powershell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// cmdlets are those that ctx knows, each with its aliases on Windows.
const cmdlets = `
Set-Content sc;Add-Content ac;Clear-Content clc;Get-Content gc cat type;Out-File;Tee-Object tee;
Copy-Item cpi cp copy;Move-Item mi mv move;Rename-Item rni ren;Remove-Item ri rm del erase rd rmdir;New-Item ni;
Set-Location sl cd chdir;Push-Location pushd;Pop-Location popd;Get-Location gl pwd;Get-ChildItem gci ls dir;
Write-Output echo write;Write-Host;Out-String;Out-Null;Join-Path;Resolve-Path rvpa;Test-Path;Import-Csv ipcsv;
ForEach-Object foreach %;Where-Object where ?;Select-Object select;Select-String sls;Sort-Object sort;Measure-Object measure;`

// cmdletNamed returns the usual spelling of a cmdlet, or "" for any other program.
func cmdletNamed(name string) string {
	for entry := range strings.SplitSeq(cmdlets, ";") {
		entry = strings.TrimSpace(entry)
		for spelling := range strings.SplitSeq(entry, " ") {
			if strings.EqualFold(spelling, name) {
				cmdlet, _, _ := strings.Cut(entry, " ")
				return cmdlet
			}
		}
	}
	if IsCmdlet(name) {
		return name
	}
	return ""
}

// IsCmdlet reports whether a name has the form Verb-Noun.
func IsCmdlet(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return noun != "" && 'A' <= noun[0] && noun[0] <= 'Z' && strings.Trim(noun, letters) == "" && slices.Contains([]string{
		"Add", "Clear", "Compare", "Compress", "ConvertFrom", "ConvertTo", "Copy", "Expand", "Export", "ForEach", "Format", "Get", "Group",
		"Import", "Invoke", "Join", "Measure", "Move", "New", "Out", "Pop", "Push", "Remove", "Rename", "Resolve", "Select", "Set", "Sort",
		"Split", "Start", "Stop", "Tee", "Test", "Wait", "Where", "Write",
	}, verb)
}

func (p *parser) command() *syntax.Stmt {
	called := p.take("&") || p.take(". ")
	if p.atEnd() {
		p.failed = true
	}
	if called && p.sees("{") {
		return p.arguments(block(p.group("{", "}")), &syntax.CallExpr{}, true)
	}
	start := p.at
	program := p.argument(false)
	name := p.text[start:p.at]
	cmdlet := cmdletNamed(name)
	p.Distinct = p.Distinct || cmdlet != "" && strings.Contains(name, "-") || called && strings.IndexAny(name, `"'$`) == 0 ||
		strings.HasPrefix(name, `.\`) || strings.HasPrefix(name, `..\`)
	if p.skip(""); cmdlet == "ForEach-Object" && p.sees("{") {
		return p.arguments(loop("_", nil, p.group("{", "}")), &syntax.CallExpr{}, true)
	} else if cmdlet != "" {
		program = wordOf(plain(cmdlet))
	}
	c := &syntax.CallExpr{Args: []*syntax.Word{program}}
	return p.arguments(&syntax.Stmt{Cmd: c}, c, cmdlet != "")
}

// arguments reads the rest of a call. Only for a cmdlet does a comma make a list.
func (p *parser) arguments(s *syntax.Stmt, c *syntax.CallExpr, cmdlet bool) *syntax.Stmt {
	for !p.atEnd() {
		start := p.at
		if p.redirection(s) {
			continue
		}
		if cmdlet && p.take("-") && p.takeAll(letters) != "" && p.take(":") {
			c.Args = append(c.Args, wordOf(plain(p.text[start:p.at])))
			continue
		}
		p.at = start
		items := []*syntax.Word{p.argument(cmdlet)}
		for p.skip(""); cmdlet && p.take(","); p.skip("") {
			p.skip("\n")
			items = append(items, p.argument(cmdlet))
		}
		c.Args = append(c.Args, array(items))
	}
	return s
}

func (p *parser) redirection(s *syntax.Stmt) bool {
	start := p.at
	r := &syntax.Redirect{Op: syntax.RdrOut}
	if stream := p.takeAll("123456*"); len(stream) > 1 || !p.take(">") {
		p.at = start
		return false
	} else if stream != "" && stream != "*" {
		r.N = plain(stream)
	}
	if p.take(">") {
		r.Op = syntax.AppOut
	} else if p.take("&") {
		r.Op = syntax.DplOut
	}
	p.skip("")
	r.Word = p.argument(false)
	if name, whole := variableIn(r.Word); whole && name == "null" {
		r.Word, p.Distinct = wordOf(plain("/dev/null")), true
	}
	s.Redirs = append(s.Redirs, r)
	return true
}

func (p *parser) argument(inList bool) *syntax.Word {
	ends := " \t\r\n;|&(){}"
	if inList {
		ends += ","
	}
	var parts []syntax.WordPart
	switch rest := p.rest(); {
	case p.sees(`'"({`) || len(rest) > 1 && rest[0] == '@' && strings.Contains(`'"({`, rest[1:2]):
		return p.operand()
	case p.sees("$"):
		parts = p.operand().Parts // text may follow, as in $dir\a.txt
	case rest == "" || p.sees(ends+"<"):
		p.failed = true
		return variable("null")
	}
	for p.more() && !p.sees(ends) && !strings.HasPrefix(p.rest(), "`\n") && !strings.HasPrefix(p.rest(), "`\r\n") {
		if p.sees(`'"`) {
			parts = append(parts, p.quoted())
		} else {
			parts = append(parts, p.piece(ends+`'"`)...)
		}
	}
	if parts == nil {
		p.failed = true
		return variable("null")
	}
	return wordOf(parts...)
}
