package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// named finds the name that a keyword is part of, and hides the value that
// code, a setting, a flag or a sentence gives to it.
func (s *Scan) named(start, _ int) {
	if start < s.nameEnd {
		return
	}
	text := s.text
	end := lex.SkipUpTo(text, start, lex.MaxName, lex.IsToken)
	if lex.At(text, end) == '.' && lex.IsLetter(lex.At(text, end+1)) {
		return // the member's own keyword will follow, if it has one
	}
	start = lex.SkipBack(text, start, lex.MaxName, lex.IsDotted)
	s.nameEnd = end
	n := secretName{text[start:end], start, end, classInContext(text, start, end)}
	if n.class == judge.Harmless {
		return
	}
	if n.class > judge.Ambiguous {
		s.column(n)
	}
	switch {
	case strings.HasSuffix(strings.ToLower(n.text), "cookie") && s.cookies(n):
	case s.assignment(n):
		if lex.At(text, end) == ':' && lex.At(text, start-1) == ' ' && !lex.StartsLine(text, start) && spokenClass(n) == judge.Password {
			s.nearby(end, judge.Password) // the colon is a sentence's
		}
	case s.insertedValue(n), s.markup(n), s.argument(n):
	case lex.At(text, end) == ' ' && (text[start] == '-' || judge.IsEnvName(n.text) && lex.HasWord("ENV setenv setx -x -gx", lex.WordBefore(text, start))):
		s.flagValue(end, n.class)
	case n.text == "AUTH" && s.redisAuth(end):
	default:
		s.sentence(n)
		if c := spokenClass(n); c > judge.Ambiguous {
			s.nearby(end, c)
		}
	}
}

// spokenClass is what a word of prose promises at a distance. Other names promise nothing there.
func spokenClass(n secretName) judge.Class {
	switch strings.ToLower(n.text) {
	case "password", "passwords", "passphrase", "passcode", "pw", "pwd", "creds", "credentials":
		return judge.Password
	case "key", "token", "secret":
		return min(n.class, judge.Credential)
	}
	return judge.Harmless
}

// classInContext judges the name at text[start:end], which its place may make
// more telling than it is alone.
func classInContext(text string, start, end int) judge.Class {
	name := text[start:end]
	c := judge.Classify(name)
	if c != judge.Ambiguous {
		return c
	}
	value := strings.TrimPrefix(strings.TrimLeft(text[end:min(len(text), end+lex.MaxName)], ":= "), "is ")
	value = value[:lex.Skip(value, 0, lex.IsToken)]
	switch before := lex.At(text, start-1); {
	case lex.IsOneOf(before, "?&") && lex.At(text, end) == '=' && len(value) >= 32 && lex.ContainsAny(value, lex.IsDigit):
		return judge.Credential // in an address, and not the key of a map
	case before == ' ' && lex.IsLetter(lex.At(text, start-2)) && judge.IsUUID(value) && !lex.HasFoldedWord(judge.DataKeyKinds, lex.WordBefore(text, start)):
		return judge.Credential
	case name == "AUTH" && lex.At(text, end) == ' ', (name == "SK" || name == "--key" || judge.IsEnvName(name)) && judge.IsUUID(value):
		return judge.Credential
	case before == ' ':
		return max(c, judge.Classify(lex.WordBefore(text, start)+" "+name)) // "API key"
	}
	return c
}

// A secretName is a name in the text that promises a secret.
type secretName struct {
	text       string
	start, end int
	class      judge.Class
}

// assignment handles a name that an operator follows, and reports whether one does.
func (s *Scan) assignment(n secretName) bool {
	text := s.text
	i := lex.SkipUpTo(text, n.end, 8, func(c byte) bool { return lex.IsQuote(c) || lex.IsOneOf(c, `\]*?`) })
	i = lex.SkipUpTo(text, i, 40, lex.IsBlank)
	if typed := skipType(text, i); typed > 0 {
		i = typed
	}
	operator := lex.PrefixIn(text[i:], "=== !== == != := => :- <- || ?? ?= = : ： ＝ %3D")
	if operator == "" || operator == ":" && lex.At(text, i+1) == ':' {
		return false
	}
	value := lex.SkipUpTo(text, i+len(operator), 40, lex.IsBlank)
	if decoration := lex.PrefixIn(text[value:], "** !!str"); decoration != "" && lex.At(text, value+len(decoration)) == ' ' {
		value += len(decoration) + 1
	}
	tight := i == n.end && value == i+len(operator)
	if operator == "=" && tight && (judge.IsUpperName(n.text) || n.text == "pass") && n.class == judge.Credential || strings.EqualFold(n.text, "pwd") {
		n.class = judge.Password
	}
	switch {
	case operator == "=" && i == n.end && !tight && judge.IsUpperName(n.text): // an empty variable
	case s.quoted(value, n.class):
	case n.text == "auth" && lex.At(text, value) == '(':
		s.lastLiteral(value)
	case lex.At(text, value) == '{' && lex.IsQuote(lex.At(text, n.end)):
		s.member(value, n.class)
	case lex.At(text, value) == '{' && tight && lex.At(text, n.start-1) == ';': // ODBC's way to quote
		s.Hide(value+1, lex.SkipUpTo(text, value, lex.MaxValue, func(c byte) bool { return c != '}' && lex.IsInLine(c) }), Secret)
	case operator == ":" && s.blockScalar(value, n):
	case judge.IsEnvName(n.text) && (operator == ":=" || operator == "?="): // in a Makefile
		s.bare(n, value, operator, false)
	case len(operator) == 2 && operator != ":-" && operator != "=>", operator == "===", operator == "!==":
	default:
		s.bare(n, value, operator, tight)
	}
	return true
}

// skipType returns where the "=" is in `name: str = ` or `name string = `.
func skipType(text string, i int) int {
	if lex.At(text, i) == ':' {
		i = lex.SkipUpTo(text, i+1, 2, lex.IsBlank)
	}
	end := lex.SkipUpTo(text, i, 32, func(c byte) bool { return lex.IsLetter(c) || lex.IsOneOf(c, "&[]?") })
	if end > i && strings.HasPrefix(text[end:], " = ") {
		return end + 1
	}
	return 0
}

// quoted hides the string literal at i if it is a secret, and reports whether
// there is a literal.
func (s *Scan) quoted(i int, c judge.Class) bool {
	if prefix := lex.PrefixIn(s.text[i:], "b r u f @ []byte( ["); prefix != "" {
		i += len(prefix)
	}
	start, end, ok := lex.QuotedValue(s.text, i)
	if ok && judge.IsSecretLiteral(s.text[start:end], c) && !judge.IsBetweenLiterals(s.text[start:end]) {
		s.Hide(start+judge.SchemeLength(s.text[start:end]), end, Secret)
	}
	return ok
}

// bare hides an unquoted value, unless it is code or prose.
func (s *Scan) bare(n secretName, start int, operator string, tight bool) {
	text := s.text
	if n.class == judge.Password && s.passphrase(start) {
		return
	}
	scheme := judge.SchemeLength(text[start:])
	start += scheme
	end := lex.BareValue(text[:min(len(text), start+lex.MaxValue)], start)
	if end == start+lex.MaxValue {
		s.Hide(start, lex.BareValue(text, start), Secret)
		return
	}
	if operator != "=" || !tight {
		end = start + len(strings.TrimRight(text[start:end], ".:"))
	}
	value := text[start:end]
	isDefault := operator == ":-" || operator == ":" && tight && strings.HasSuffix(text[:n.start], "${") && lex.IsAlnum(lex.At(text, start))
	variable := operator == "=" && tight && judge.IsUpperName(n.text) && n.text != "PASS" || isDefault
	isData := judge.LooksLikeData(value) && (scheme > 0 || n.class == judge.Password && (operator == ":" || tight) && !lex.IsOneOf(lex.At(text, end), ",;)"))
	if value == "" || judge.IsCode(value) && !isData && (!variable || strings.ContainsAny(value, "([")) {
		s.fallback(end, n.class)
		return
	}
	if scheme > 0 && isData {
		n.class = judge.Password
	}
	if !judge.IsSecretLiteral(value, n.class) && (!variable || value != "password") {
		return
	}
	switch {
	case variable, judge.IsOpaque(value):
		s.Hide(start, end, Secret)
	case isTestResult(n, value), judge.IsTechnical(value), judge.NamesFile(value):
	case !lex.ConsistsOf(strings.TrimLeft(value, "&*!-"), lex.IsWord) && !lex.ConsistsOf(value, lex.IsToken), lex.ContainsAny(value, lex.IsDigit):
		s.mixedValue(n, start, end)
	default:
		s.plainValue(n, start, end, operator == "=" && tight)
	}
}

// isTestResult recognises "--- PASS: TestLogin2" and "pass: 120".
func isTestResult(n secretName, value string) bool {
	return n.text == "PASS" && (strings.ContainsAny(value, "_/.") || lex.HasAnyPrefix(value, "Test Example Fuzz Benchmark")) ||
		len(value) < 4 && lex.ConsistsOf(value, lex.IsDigit)
}

// mixedValue hides a value with digits or symbols in it, but not the variable
// in `token = token2`, nor a count of tokens.
func (s *Scan) mixedValue(n secretName, start, end int) {
	value := s.text[start:end]
	stem := strings.TrimRight(value, "0123456789")
	_, last := judge.CutLastWord(n.text)
	if len(value)-len(stem) == 1 && strings.HasSuffix(strings.ToLower(stem), last) && lex.At(s.text, start-2) == '=' ||
		stem == "" && n.class != judge.Password && last != "pin" && len(value) < 6 {
		return
	}
	s.Hide(start, end, Secret)
}

// plainValue hides a value made of letters where settings, rather than code
// or prose, would have one.
func (s *Scan) plainValue(n secretName, start, end int, tight bool) {
	text, value := s.text, s.text[start:end]
	next := lex.SkipUpTo(text, end, 8, lex.IsBlank)
	isOption := tight && lex.At(text, n.start-1) == ',' && lex.At(text, end) == ',' && lex.StartsSetting(text, end+1) // mount -o
	inCode := lex.IsOneOf(lex.At(text, next), ",)}{(=|?+") && !isOption || lex.At(text, next) == ';' && !tight ||
		!tight && lex.At(text, start-2) == '=' && strings.Count(n.text, ".") == 1 && !lex.HasAnyPrefix(n.text, "db. jdbc. mail.")
	lineEnd := lex.SkipUpTo(text, end, 100, lex.IsInLine)
	isWordOfCode := judge.IsCommonWord(value) || judge.IsIdentifier(value)
	if isSetting := n.class == judge.Password && (n.text[0] == '-' || lex.At(text, n.end) == ':' && lex.StartsLine(text, n.start)); isSetting {
		isWordOfCode = judge.IsListedWord(value) || judge.IsIdentifier(value) && judge.NamesVariable(value)
	}
	if inCode || isWordOfCode || strings.EqualFold(value, n.text[strings.LastIndexByte(n.text, '.')+1:]) && !judge.IsUpperName(n.text) {
		return
	}
	if tight || next == lineEnd || lex.IsOneOf(lex.At(text, next), "#\\\"'`") {
		s.Hide(start, end, Secret)
	}
}

// fallback hides the default in `secret = env.SECRET || "hunter2"`.
func (s *Scan) fallback(i int, c judge.Class) {
	if closing := lex.SkipUpTo(s.text, i, 2, lex.IsQuote); closing > i && lex.At(s.text, closing) == ')' {
		i = closing + 1 // the value ended inside a call
	}
	if operator := lex.PrefixIn(s.text[min(i+1, len(s.text)):], "|| ?? or"); operator != "" {
		s.quoted(lex.SkipUpTo(s.text, i+1+len(operator), 2, lex.IsBlank), c)
	}
}
