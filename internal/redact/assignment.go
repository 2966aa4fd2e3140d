package redact

import "strings"

// named finds the name that a keyword is part of, and hides the value that
// code, a setting, a flag or a sentence gives to it.
func (s *scan) named(start, _ int) {
	if start < s.nameEnd {
		return
	}
	text := s.text
	end := skipUpTo(text, start, maxName, isToken)
	if at(text, end) == '.' && isLetter(at(text, end+1)) {
		return // the member's own keyword will follow, if it has one
	}
	start = skipBack(text, start, maxName, isDotted)
	s.nameEnd = end
	n := secretName{text[start:end], start, end, classInContext(text, start, end)}
	if n.class == harmless {
		return
	}
	if n.class > ambiguous {
		s.column(n)
	}
	switch {
	case strings.HasSuffix(strings.ToLower(n.text), "cookie") && s.cookies(n), s.assignment(n), s.insertedValue(n), s.markup(n), s.argument(n):
	case at(text, end) == ' ' && (text[start] == '-' || isEnvName(n.text) && hasWord("ENV setenv setx -x -gx", wordBefore(text, start))):
		s.flagValue(end, n.class)
	default:
		s.sentence(n)
	}
}

// classInContext judges the name at text[start:end], which its place may make
// more telling than it is alone.
func classInContext(text string, start, end int) class {
	name := text[start:end]
	c := classify(name)
	if c != ambiguous {
		return c
	}
	value := strings.TrimPrefix(strings.TrimLeft(text[end:min(len(text), end+maxName)], ":= "), "is ")
	value = value[:skip(value, 0, isToken)]
	switch before := at(text, start-1); {
	case isOneOf(before, "?&") && at(text, end) == '=' && len(value) >= 32 && containsAny(value, isDigit):
		return credential // in an address, and not the key of a map
	case before == ' ' && isLetter(at(text, start-2)) && isUUID(value) && !hasFoldedWord(dataKeyKinds, wordBefore(text, start)):
		return credential
	case name == "AUTH" && at(text, end) == ' ', (name == "SK" || name == "--key" || isEnvName(name)) && isUUID(value):
		return credential
	case before == ' ':
		return max(c, classify(wordBefore(text, start)+" "+name)) // "API key"
	}
	return c
}

// A secretName is a name in the text that promises a secret.
type secretName struct {
	text       string
	start, end int
	class      class
}

// assignment handles a name that an operator follows, and reports whether one does.
func (s *scan) assignment(n secretName) bool {
	text := s.text
	i := skipUpTo(text, n.end, 8, func(c byte) bool { return isQuote(c) || isOneOf(c, `\]*?`) })
	i = skipUpTo(text, i, 40, isBlank)
	if typed := skipType(text, i); typed > 0 {
		i = typed
	}
	operator := prefixIn(text[i:], "=== !== == != := => :- <- || ?? ?= = : ： ＝ %3D")
	if operator == "" || operator == ":" && at(text, i+1) == ':' {
		return false
	}
	value := skipUpTo(text, i+len(operator), 40, isBlank)
	if decoration := prefixIn(text[value:], "** !!str"); decoration != "" && at(text, value+len(decoration)) == ' ' {
		value += len(decoration) + 1
	}
	tight := i == n.end && value == i+len(operator)
	if operator == "=" && tight && (isUpperName(n.text) || n.text == "pass") && n.class == credential || strings.EqualFold(n.text, "pwd") {
		n.class = password
	}
	switch {
	case operator == "=" && i == n.end && !tight && isUpperName(n.text): // an empty variable
	case s.quoted(value, n.class):
	case n.text == "auth" && at(text, value) == '(':
		s.lastLiteral(value)
	case at(text, value) == '{' && isQuote(at(text, n.end)):
		s.member(value, n.class)
	case at(text, value) == '{' && tight && at(text, n.start-1) == ';': // ODBC's way to quote
		s.hide(value+1, skipUpTo(text, value, maxValue, func(c byte) bool { return c != '}' && isInLine(c) }), secret)
	case operator == ":" && s.blockScalar(value, n):
	case isEnvName(n.text) && (operator == ":=" || operator == "?="): // in a Makefile
		s.bare(n, value, operator, false)
	case len(operator) == 2 && operator != ":-" && operator != "=>", operator == "===", operator == "!==":
	default:
		s.bare(n, value, operator, tight)
	}
	return true
}

// skipType returns where the "=" is in `name: str = ` or `name string = `.
func skipType(text string, i int) int {
	if at(text, i) == ':' {
		i = skipUpTo(text, i+1, 2, isBlank)
	}
	end := skipUpTo(text, i, 32, func(c byte) bool { return isLetter(c) || isOneOf(c, "&[]?") })
	if end > i && strings.HasPrefix(text[end:], " = ") {
		return end + 1
	}
	return 0
}

// quoted hides the string literal at i if it is a secret, and reports whether
// there is a literal.
func (s *scan) quoted(i int, c class) bool {
	if prefix := prefixIn(s.text[i:], "b r u f @ []byte( ["); prefix != "" {
		i += len(prefix)
	}
	start, end, ok := quotedValue(s.text, i)
	if ok && isSecretLiteral(s.text[start:end], c) && !isBetweenLiterals(s.text[start:end]) {
		s.hide(start+schemeLength(s.text[start:end]), end, secret)
	}
	return ok
}

// isBetweenLiterals recognises the code that follows a closing quote, as in
// "token=" + token + "&".
func isBetweenLiterals(value string) bool {
	return isOneOf(value[0], ",);") || value[0] == '+' && (value[len(value)-1] == '+' || value[len(value)-1] == ')')
}

// bare hides an unquoted value, unless it is code or prose.
func (s *scan) bare(n secretName, start int, operator string, tight bool) {
	text := s.text
	if n.class == password && s.passphrase(start) {
		return
	}
	scheme := schemeLength(text[start:])
	start += scheme
	end := bareValue(text[:min(len(text), start+maxValue)], start)
	if end == start+maxValue {
		s.hide(start, bareValue(text, start), secret)
		return
	}
	if operator != "=" || !tight {
		end = start + len(strings.TrimRight(text[start:end], ".:"))
	}
	value := text[start:end]
	variable := operator == "=" && tight && isUpperName(n.text) && n.text != "PASS" || operator == ":-" || operator == ":" && tight && at(text, n.start-1) == '{' && at(text, n.start-2) == '$' && isAlnum(at(text, start))
	isData := looksLikeData(value) && (scheme > 0 || n.class == password && (operator == ":" || tight) && !isOneOf(at(text, end), ",;)"))
	if value == "" || isCode(value) && !isData && (!variable || strings.ContainsAny(value, "([")) {
		s.fallback(end, n.class)
		return
	}
	if scheme > 0 && isData {
		n.class = password
	}
	if !isSecretLiteral(value, n.class) && (!variable || value != "password") {
		return
	}
	switch {
	case variable, isOpaque(value):
		s.hide(start, end, secret)
	case isTestResult(n, value), isTechnical(value), namesFile(value):
	case !consistsOf(strings.TrimLeft(value, "&*!-"), isWord) && !consistsOf(value, isToken), containsAny(value, isDigit):
		s.mixedValue(n, start, end)
	default:
		s.plainValue(n, start, end, operator == "=" && tight)
	}
}

// looksLikeData tells x7(Kp!2 from getenv("X").
func looksLikeData(value string) bool {
	return containsAny(value, isDigit) && !strings.ContainsAny(value, `"'`) && !isOneOf(value[len(value)-1], "([)]>")
}

// isTestResult recognises "--- PASS: TestLogin2" and "pass: 120".
func isTestResult(n secretName, value string) bool {
	return n.text == "PASS" && (strings.ContainsAny(value, "_/.") || hasAnyPrefix(value, "Test Example Fuzz Benchmark")) ||
		len(value) < 4 && consistsOf(value, isDigit)
}

// mixedValue hides a value with digits or symbols in it, but not the variable
// in `token = token2`, nor a count of tokens.
func (s *scan) mixedValue(n secretName, start, end int) {
	value := s.text[start:end]
	stem := strings.TrimRight(value, "0123456789")
	_, last := cutLastWord(n.text)
	if len(value)-len(stem) == 1 && strings.HasSuffix(strings.ToLower(stem), last) && at(s.text, start-2) == '=' ||
		stem == "" && n.class != password && last != "pin" && len(value) < 6 {
		return
	}
	s.hide(start, end, secret)
}

// plainValue hides a value made of letters where settings, rather than code
// or prose, would have one.
func (s *scan) plainValue(n secretName, start, end int, tight bool) {
	text, value := s.text, s.text[start:end]
	next := skipUpTo(text, end, 8, isBlank)
	isOption := tight && at(text, n.start-1) == ',' && at(text, end) == ',' && startsSetting(text, end+1) // mount -o
	inCode := isOneOf(at(text, next), ",)}{(=|?+") && !isOption || at(text, next) == ';' && !tight ||
		!tight && at(text, start-2) == '=' && strings.Count(n.text, ".") == 1 && !hasAnyPrefix(n.text, "db. jdbc. mail.")
	lineEnd := skipUpTo(text, end, 100, isInLine)
	isWordOfCode := isCommonWord(value) || isIdentifier(value)
	if isSetting := n.class == password && (n.text[0] == '-' || at(text, n.end) == ':' && startsLine(text, n.start)); isSetting {
		isWordOfCode = isListedWord(value) || isIdentifier(value) && namesVariable(value)
	}
	if inCode || isWordOfCode || strings.EqualFold(value, n.text[strings.LastIndexByte(n.text, '.')+1:]) && !isUpperName(n.text) {
		return
	}
	if tight || next == lineEnd || isOneOf(at(text, next), "#\\\"'`") {
		s.hide(start, end, secret)
	}
}

func startsLine(text string, i int) bool {
	i = skipBack(text, i, 80, func(c byte) bool { return isOneOf(c, " \t-+") })
	return i == 0 || text[i-1] == '\n'
}

// namesVariable tells userInput and SecretStr from change_me_now.
func namesVariable(identifier string) bool {
	_, last := cutLastWord(identifier)
	return !consistsOf(identifier, func(c byte) bool { return isLower(c) || c == '_' }) || classify(identifier) != harmless || hasWord(codeWords, last)
}

// isIdentifier recognises the variables and types that programs give to a
// secret's name: userInput, new_password, DB_PASSWORD, SecretStr.
func isIdentifier(value string) bool {
	rest, last := cutLastWord(value)
	switch {
	case !isLetter(value[0]):
		return true
	case rest == "" || strings.Contains(value, "-"):
		return false
	case isUpper(value[0]) && !strings.Contains(value, "_"):
		return hasWord("str string field type schema input token key ref source config provider", last)
	}
	return !hasAnyPrefix(value, "my super correct")
}

// fallback hides the default in `secret = env.SECRET || "hunter2"`.
func (s *scan) fallback(i int, c class) {
	if closing := skipUpTo(s.text, i, 2, isQuote); closing > i && at(s.text, closing) == ')' {
		i = closing + 1 // the value ended inside a call
	}
	if operator := prefixIn(s.text[min(i+1, len(s.text)):], "|| ?? or"); operator != "" {
		s.quoted(skipUpTo(s.text, i+1+len(operator), 2, isBlank), c)
	}
}
