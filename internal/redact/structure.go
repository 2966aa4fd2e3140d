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
		// A pasted key may come after a blank line, or in a code fence.
		start = skipUpTo(text, start, 16, func(c byte) bool { return c <= ' ' || c == '`' })
		stop = skipUpTo(text, start, maxValue, func(c byte) bool { return isInLine(c) && c != '`' })
		if value := text[start:stop]; !strings.ContainsAny(value, " :") && looksLikePassword(value) && isSecretLiteral(value, n.class) {
			s.hide(start, stop, secret)
		}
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

// markup handles <password>x</password>, a row of a Markdown table, and a name
// and a value that are given apart, as in XML and Kubernetes.
func (s *scan) markup(n secretName) bool {
	text := s.text
	if at(text, n.end) == '>' && isOneOf(at(text, n.start-1), "<:") {
		end := skipUpTo(text, n.end, maxValue, func(c byte) bool { return c != '<' })
		if at(text, end+1) == '/' && isSecretLiteral(text[n.end+1:end], n.class) {
			s.hide(n.end+1, end, secret)
		}
		return true
	}
	i := skipUpTo(text, n.end, 48, func(c byte) bool { return c <= ' ' || isQuote(c) || isOneOf(c, `\,`) })
	if at(text, i) == '|' && at(text, i+1) == ' ' {
		start := skipUpTo(text, i+1, 24, func(c byte) bool { return c == ' ' || c == '`' })
		end := skipUpTo(text, start, maxValue, func(c byte) bool { return c > ' ' && c != '`' })
		if looksLikePassword(text[start:end]) && isSecretLiteral(text[start:end], n.class) {
			s.hide(start, end, secret)
		}
		return true
	}
	if label := prefixIn(text[i:], "value Value"); label != "" && hasFoldedWord("name key", wordBefore(text, n.start)) {
		n.end = i + len(label)
		return s.assignment(n)
	}
	return false
}

// argument handles setPassword("x"), Setenv("TOKEN", "x") and auth=("u", "x").
func (s *scan) argument(n secretName) bool {
	text := s.text
	if at(text, n.end) == '(' {
		lowered := strings.ToLower(n.text[strings.LastIndexByte(n.text, '.')+1:])
		if strings.HasSuffix(lowered, "basicauth") {
			s.secondLiteral(n.end + 1)
		} else if !hasAnyPrefix(lowered, "get read ask prompt load fetch find lookup require") {
			s.quoted(n.end+1, n.class)
		}
		return true
	}
	if !isQuote(at(text, n.end)) || at(text, n.end+1) != ',' || at(text, n.start-2) != '(' && !strings.HasPrefix(n.text, "--") {
		return false
	}
	i := skipUpTo(text, n.end+2, 2, isBlank)
	if start, end, ok := quotedValue(text, i); ok && (isEnvName(n.text) || n.text[0] == '-' || looksLikePassword(text[start:end]) || isOpaque(text[start:end])) {
		s.quoted(i, n.class)
	}
	return true
}

// secondLiteral hides the password in `"user", "password"`.
func (s *scan) secondLiteral(i int) {
	comma := skipUpTo(s.text, i, 64, func(c byte) bool { return c != ',' && c != ')' && isInLine(c) })
	if at(s.text, comma) == ',' {
		s.quoted(skipUpTo(s.text, comma+1, 2, isBlank), password)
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
}
