package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// blockScalar hides the indented lines after "password: |" in YAML, or a lone
// value on the line after "password:", and reports whether the line ended.
func (s *Scan) blockScalar(i int, n secretName) bool {
	text := s.text
	end := lex.SkipUpTo(text, i, 3, func(c byte) bool { return lex.IsOneOf(c, "|>-+\r") })
	if lex.At(text, end) != '\n' {
		return false
	}
	start := lex.SkipUpTo(text, end+1, 80, lex.IsBlank)
	indent, stop := text[end:start], lex.SkipUpTo(text, start, lex.MaxValue, lex.IsInLine)
	if !lex.IsOneOf(text[i], "|>") {
		s.nextLine(end, n)
		return true
	}
	if len(indent) > 1 && judge.IsSecretLiteral(text[start:stop], n.class) {
		for stop = lex.Skip(text, stop, lex.IsInLine); strings.HasPrefix(text[stop:], indent); {
			stop = lex.Skip(text, stop+1, lex.IsInLine)
		}
		s.Hide(start, stop, Secret)
	}
	return true
}

// nextLine hides a value that is alone on the line after the one that ends at i.
// A pasted key may come after a blank line, or in a code fence.
func (s *Scan) nextLine(i int, n secretName) {
	start := lex.SkipUpTo(s.text, i, 96, func(c byte) bool { return c <= ' ' || c == '`' })
	if strings.HasPrefix(s.text[start:], "- ") {
		start += len("- ")
	}
	value := s.text[start:lex.SkipUpTo(s.text, start, lex.MaxValue, func(c byte) bool { return lex.IsInLine(c) && c != '`' })]
	switch {
	case strings.Contains(value, ":"):
	case n.class == judge.Password && s.quoted(start, n.class):
	case !strings.Contains(value, " ") && judge.LooksLikePassword(value) && judge.IsSecretLiteral(value, n.class):
		s.Hide(start, start+len(value), Secret)
	}
}

// markup handles a name and a value that are given apart, as in XML, Kubernetes,
// Terraform and a row of a Markdown table.
func (s *Scan) markup(n secretName) bool {
	text := s.text
	i := lex.SkipUpTo(text, n.end, 48, func(c byte) bool { return c <= ' ' || lex.IsQuote(c) || lex.IsOneOf(c, `\,`) })
	switch label := lex.PrefixIn(text[i:], "value Value"); {
	case label != "" && lex.HasFoldedWord("name key type", lex.WordBefore(text, n.start)):
		n.end = i + len(label)
		return s.assignment(n)
	case lex.At(text, i) == '|' && lex.At(text, i+1) == ' ':
		s.cell(i+1, text[i+1:lex.SkipUpTo(text, lex.SkipUpTo(text, i+1, 24, lex.IsBlank), lex.MaxValue, lex.IsVisible)], n.class)
		return true
	case lex.At(text, i) == '{' && lex.IsQuote(lex.At(text, n.end)):
		s.member(i, n.class)
		return true
	}
	return s.element(n)
}

// member hides the "value" or "default" of the block that opens at i.
func (s *Scan) member(i int, c judge.Class) {
	block := s.text[i:lex.SkipUpTo(s.text, i+1, maxRow, func(c byte) bool { return c != '}' && c != '{' })]
	for _, name := range []string{`"value"`, `"default"`, " default "} {
		if found := strings.Index(block, name); found >= 0 {
			s.quoted(lex.SkipUpTo(s.text, i+found+len(name), 16, func(c byte) bool { return lex.IsOneOf(c, " :=") }), c)
		}
	}
}

// element handles <password>x</password>, <entry key="password">x</entry> and
// <key>Password</key><string>x</string>.
func (s *Scan) element(n secretName) bool {
	text := s.text
	isSpace := func(c byte) bool { return c <= ' ' }
	open := -1 // the last byte of the tag before the value
	switch {
	case strings.HasPrefix(text[n.end:], "</key>"):
		open = lex.SkipUpTo(text, n.end+len("</key>"), 40, isSpace) + len("<string")
	case lex.IsQuote(lex.At(text, n.end)) && lex.HasWord("name key", lex.WordBefore(text, n.start)):
		open = n.end + 1
	case lex.IsOneOf(lex.At(text, n.start-1), "<:") && lex.IsOneOf(lex.At(text, n.end), "> "):
		open = lex.SkipUpTo(text, n.end, 128, func(c byte) bool { return c != '>' && lex.IsInLine(c) })
	}
	if lex.At(text, open) != '>' {
		return false
	}
	start := lex.SkipUpTo(text, open+1, 80, isSpace)
	closer := "</"
	if strings.HasPrefix(text[start:], "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	value, _, closed := strings.Cut(text[start:min(len(text), start+lex.MaxValue)], closer)
	if value = strings.TrimSpace(value); closed && !strings.Contains(value, "<") && judge.IsSecretLiteral(value, n.class) {
		s.Hide(start, start+len(value), Secret)
	}
	return closed
}

// argument handles setPassword("x"), Setenv("TOKEN", "x") and fill("#password", "x").
func (s *Scan) argument(n secretName) bool {
	text := s.text
	if lex.At(text, n.end) == '(' {
		lowered := strings.ToLower(n.text[strings.LastIndexByte(n.text, '.')+1:])
		if !lex.HasAnyPrefix(lowered, "get read ask prompt load fetch find lookup require") && !strings.HasSuffix(lowered, "basicauth") {
			s.quoted(n.end+1, n.class)
		}
		return true
	}
	if !lex.IsQuote(lex.At(text, n.end)) {
		return false
	}
	if typing := lex.PrefixIn(text[n.end+1:], ").fill( ).type( ).send_keys( ).sendKeys("); typing != "" {
		return s.quoted(n.end+1+len(typing), n.class)
	}
	open := lex.SkipBack(text, n.start, len(`"#`), func(c byte) bool { return lex.IsQuote(c) || c == '#' })
	open = lex.SkipBack(text, open, 24, func(c byte) bool { return c <= ' ' }) - 1
	if lex.At(text, n.end+1) != ',' || lex.At(text, open) != '(' && !strings.HasPrefix(n.text, "--") {
		return false
	}
	i := lex.SkipUpTo(text, n.end+2, 24, lex.IsBlank)
	sets := judge.IsEnvName(n.text) || n.text[0] == '-' || lex.HasAnyPrefix(lex.WordBefore(text, open), "put set Set fill")
	if start, end, ok := lex.QuotedValue(text, i); ok && (sets || judge.LooksLikePassword(text[start:end]) || judge.IsOpaque(text[start:end])) {
		s.quoted(i, n.class)
	}
	return true
}

// loginCalls take a user and then a password.
const loginCalls = "login( auth( auth=( authenticate( credential( credentials( getConnection( create_superuser( create_user( WiFi.begin("

// lastLiteral hides the password in the call whose parenthesis is at i: the last
// string among its arguments, unless that is the first of them.
func (s *Scan) lastLiteral(i int) {
	starts, _ := lex.Arguments(s.text, i)
	for n := len(starts) - 1; n > 0; n-- {
		if start, end, isLiteral := lex.QuotedValue(s.text, starts[n]); isLiteral {
			if lex.IsQuote(lex.At(s.text, starts[n-1])) || judge.LooksLikePassword(s.text[start:end]) { // else it may be a role
				s.quoted(starts[n], judge.Password)
			}
			return
		}
	}
}

// cookies hides the values in a Cookie or Set-Cookie header.
func (s *Scan) cookies(n secretName) bool {
	text := s.text
	i := lex.SkipUpTo(text, n.end, 6, func(c byte) bool { return lex.IsQuote(c) || lex.IsOneOf(c, `\: `) })
	found := false
	for {
		equals := lex.SkipUpTo(text, i, 64, lex.IsDotted)
		if equals == i || lex.At(text, equals) != '=' {
			return found
		}
		end := lex.SkipUpTo(text, equals+1, lex.MaxValue, lex.IsKeyByte)
		if end-equals > 8 && !lex.HasFoldedWord("path domain expires max-age samesite", text[i:equals]) {
			end = lex.Skip(text, end, lex.IsKeyByte)
			s.Hide(equals+1, end, Secret)
		}
		if found = true; lex.At(text, end) != ';' {
			return true
		}
		i = lex.SkipUpTo(text, end+1, 1, lex.IsBlank)
	}
}

// sqlPassword hides the password in IDENTIFIED [WITH plugin] BY 'x'.
func (s *Scan) sqlPassword(_, end int) {
	clause := strings.ToLower(s.text[end:lex.SkipUpTo(s.text, end, 48, func(c byte) bool { return lex.IsWord(c) || c == ' ' })])
	if strings.HasSuffix(clause, "by ") && (clause == "by " || strings.HasPrefix(clause, "with ")) && lex.At(s.text, end+len(clause)) != '`' {
		s.quoted(end+len(clause), judge.Password)
	}
	if strings.HasPrefix(s.text[end:], "BY ") && !strings.HasPrefix(clause, "by password") && !strings.HasPrefix(clause, "by random") {
		s.flagValue(end+len("BY"), judge.Password)
	}
}
