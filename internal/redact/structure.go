package redact

import "strings"

// blockScalar hides the indented lines after "password: |" in YAML, or a lone
// value on the line after "password:", and reports whether the line ended.
func (s *scan) blockScalar(i int, n secretName) bool {
	text := s.text
	end := skipUpTo(text, i, 3, func(c byte) bool { return isOneOf(c, "|>-+\r") })
	if at(text, end) != '\n' {
		return false
	}
	start := skipUpTo(text, end+1, 80, isBlank)
	indent, stop := text[end:start], skipUpTo(text, start, maxValue, isInLine)
	if !isOneOf(text[i], "|>") {
		s.nextLine(end, n)
		return true
	}
	if len(indent) > 1 && isSecretLiteral(text[start:stop], n.class) {
		for stop = skip(text, stop, isInLine); strings.HasPrefix(text[stop:], indent); {
			stop = skip(text, stop+1, isInLine)
		}
		s.hide(start, stop, secret)
	}
	return true
}

// nextLine hides a value that is alone on the line after the one that ends at i.
// A pasted key may come after a blank line, or in a code fence.
func (s *scan) nextLine(i int, n secretName) {
	start := skipUpTo(s.text, i, 96, func(c byte) bool { return c <= ' ' || c == '`' })
	if strings.HasPrefix(s.text[start:], "- ") {
		start += len("- ")
	}
	value := s.text[start:skipUpTo(s.text, start, maxValue, func(c byte) bool { return isInLine(c) && c != '`' })]
	switch {
	case strings.Contains(value, ":"):
	case n.class == password && s.quoted(start, n.class):
	case !strings.Contains(value, " ") && looksLikePassword(value) && isSecretLiteral(value, n.class):
		s.hide(start, start+len(value), secret)
	}
}

// markup handles a name and a value that are given apart, as in XML, Kubernetes,
// Terraform and a row of a Markdown table.
func (s *scan) markup(n secretName) bool {
	text := s.text
	i := skipUpTo(text, n.end, 48, func(c byte) bool { return c <= ' ' || isQuote(c) || isOneOf(c, `\,`) })
	switch label := prefixIn(text[i:], "value Value"); {
	case label != "" && hasFoldedWord("name key type", wordBefore(text, n.start)):
		n.end = i + len(label)
		return s.assignment(n)
	case at(text, i) == '|' && at(text, i+1) == ' ':
		s.cell(i+1, text[i+1:skipUpTo(text, skipUpTo(text, i+1, 24, isBlank), maxValue, isVisible)], n.class)
		return true
	case at(text, i) == '{' && isQuote(at(text, n.end)):
		s.member(i, n.class)
		return true
	}
	return s.element(n)
}

// member hides the "value" or "default" of the block that opens at i.
func (s *scan) member(i int, c class) {
	block := s.text[i:skipUpTo(s.text, i+1, maxRow, func(c byte) bool { return c != '}' && c != '{' })]
	for _, name := range []string{`"value"`, `"default"`, " default "} {
		if found := strings.Index(block, name); found >= 0 {
			s.quoted(skipUpTo(s.text, i+found+len(name), 16, func(c byte) bool { return isOneOf(c, " :=") }), c)
		}
	}
}

// element handles <password>x</password>, <entry key="password">x</entry> and
// <key>Password</key><string>x</string>.
func (s *scan) element(n secretName) bool {
	text := s.text
	isSpace := func(c byte) bool { return c <= ' ' }
	open := -1 // the last byte of the tag before the value
	switch {
	case strings.HasPrefix(text[n.end:], "</key>"):
		open = skipUpTo(text, n.end+len("</key>"), 40, isSpace) + len("<string")
	case isQuote(at(text, n.end)) && hasWord("name key", wordBefore(text, n.start)):
		open = n.end + 1
	case isOneOf(at(text, n.start-1), "<:") && isOneOf(at(text, n.end), "> "):
		open = skipUpTo(text, n.end, 128, func(c byte) bool { return c != '>' && isInLine(c) })
	}
	if at(text, open) != '>' {
		return false
	}
	start := skipUpTo(text, open+1, 80, isSpace)
	closer := "</"
	if strings.HasPrefix(text[start:], "<![CDATA[") {
		start, closer = start+len("<![CDATA["), "]]>"
	}
	value, _, closed := strings.Cut(text[start:min(len(text), start+maxValue)], closer)
	if value = strings.TrimSpace(value); closed && !strings.Contains(value, "<") && isSecretLiteral(value, n.class) {
		s.hide(start, start+len(value), secret)
	}
	return closed
}

// argument handles setPassword("x"), Setenv("TOKEN", "x") and fill("#password", "x").
func (s *scan) argument(n secretName) bool {
	text := s.text
	if at(text, n.end) == '(' {
		lowered := strings.ToLower(n.text[strings.LastIndexByte(n.text, '.')+1:])
		if !hasAnyPrefix(lowered, "get read ask prompt load fetch find lookup require") && !strings.HasSuffix(lowered, "basicauth") {
			s.quoted(n.end+1, n.class)
		}
		return true
	}
	if !isQuote(at(text, n.end)) {
		return false
	}
	if typing := prefixIn(text[n.end+1:], ").fill( ).type( ).send_keys( ).sendKeys("); typing != "" {
		return s.quoted(n.end+1+len(typing), n.class)
	}
	open := skipBack(text, n.start, len(`"#`), func(c byte) bool { return isQuote(c) || c == '#' }) - 1
	if at(text, n.end+1) != ',' || at(text, open) != '(' && !strings.HasPrefix(n.text, "--") {
		return false
	}
	i := skipUpTo(text, n.end+2, 2, isBlank)
	sets := isEnvName(n.text) || n.text[0] == '-' || hasAnyPrefix(wordBefore(text, open), "put set Set fill")
	if start, end, ok := quotedValue(text, i); ok && (sets || looksLikePassword(text[start:end]) || isOpaque(text[start:end])) {
		s.quoted(i, n.class)
	}
	return true
}

// loginCalls take a user and then a password.
const loginCalls = "login( auth( auth=( authenticate( credential( credentials( getConnection( create_superuser( create_user( WiFi.begin("

// lastLiteral hides the password in the call whose parenthesis is at i: the last
// string among its arguments, unless that is the first of them.
func (s *scan) lastLiteral(i int) {
	starts, _ := arguments(s.text, i)
	for n := len(starts) - 1; n > 0; n-- {
		if start, end, isLiteral := quotedValue(s.text, starts[n]); isLiteral {
			if isQuote(at(s.text, starts[n-1])) || looksLikePassword(s.text[start:end]) { // else it may be a role
				s.quoted(starts[n], password)
			}
			return
		}
	}
}

// cookies hides the values in a Cookie or Set-Cookie header.
func (s *scan) cookies(n secretName) bool {
	text := s.text
	i := skipUpTo(text, n.end, 6, func(c byte) bool { return isQuote(c) || isOneOf(c, `\: `) })
	found := false
	for {
		equals := skipUpTo(text, i, 64, isDotted)
		if equals == i || at(text, equals) != '=' {
			return found
		}
		end := skipUpTo(text, equals+1, maxValue, isKeyByte)
		if end-equals > 8 && !hasFoldedWord("path domain expires max-age samesite", text[i:equals]) {
			end = skip(text, end, isKeyByte)
			s.hide(equals+1, end, secret)
		}
		if found = true; at(text, end) != ';' {
			return true
		}
		i = skipUpTo(text, end+1, 1, isBlank)
	}
}

// sqlPassword hides the password in IDENTIFIED [WITH plugin] BY 'x'.
func (s *scan) sqlPassword(_, end int) {
	clause := strings.ToLower(s.text[end:skipUpTo(s.text, end, 48, func(c byte) bool { return isWord(c) || c == ' ' })])
	if strings.HasSuffix(clause, "by ") && (clause == "by " || strings.HasPrefix(clause, "with ")) && at(s.text, end+len(clause)) != '`' {
		s.quoted(end+len(clause), password)
	}
	if strings.HasPrefix(s.text[end:], "BY ") && !strings.HasPrefix(clause, "by password") && !strings.HasPrefix(clause, "by random") {
		s.flagValue(end+len("BY"), password)
	}
}
