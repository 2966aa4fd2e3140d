package redact

import (
	"iter"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A setting is a value in the content of a secret file or of the environment.
type setting struct {
	name, value           string // name is empty for a value alone on its line
	nameStart, start, end int
	harmless              bool // it comes from the environment, so most likely it is no secret
}

// hideValues hides the value of every setting in what a call exposed.
func hideValues(text string, e exposure) string {
	s := detect.New(text)
	for v := range settings(text, e) {
		s.Hide(v.start, v.end, detect.Secret)
	}
	return s.Replace()
}

// settings yields the private values in text, whose lines may have line
// numbers, file names or the marks of a diff before them.
func settings(text string, e exposure) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		if e == exposesNothing {
			return
		}
		for start := 0; start < len(text); start++ {
			end := lex.Skip(text, start, lex.IsInLine)
			v := parseSetting(text[:end], start)
			v.harmless = e == exposesEnvironment
			if v.isPrivate(e) && !yield(v) {
				return
			}
			start = end
		}
	}
}

// parseSetting reads the last line of text, which starts at i.
func parseSetting(text string, i int) setting {
	i = skipLineNumber(text, i)
	separator := separatorIn(text[i:])
	if separator < 0 {
		start := lex.Skip(text, i, lex.IsBlank)
		return valueAt(text, start, setting{nameStart: start})
	}
	separator += i
	nameEnd := lex.SkipBack(text, separator, min(40, separator-i), func(c byte) bool { return lex.IsBlank(c) || lex.IsQuote(c) })
	nameStart := lex.Skip(text[:nameEnd], lex.SkipBack(text, nameEnd, min(lex.MaxName, nameEnd-i), lex.IsDotted), func(c byte) bool { return !lex.IsWord(c) })
	if dash := strings.LastIndexByte(text[nameStart:nameEnd], '-'); dash >= 0 && judge.IsEnvName(text[nameStart+dash+1:nameEnd]) {
		nameStart += dash + 1 // grep's context: .env-3-NAME=value
	}
	if nameStart == nameEnd {
		return setting{}
	}
	return valueAt(text, lex.Skip(text, separator+1, lex.IsBlank), setting{name: text[nameStart:nameEnd], nameStart: nameStart})
}

// skipLineNumber skips the number that a reading tool or cat -n puts first.
func skipLineNumber(text string, i int) int {
	digits := lex.Skip(text, i, lex.IsBlank)
	end := lex.Skip(text, digits, lex.IsDigit)
	if mark := lex.PrefixIn(text[end:], "\t → | :"); end > digits && mark != "" {
		return end + len(mark)
	}
	return i
}

// separatorIn returns the index of the "=" or ":" after a line's name, or -1.
func separatorIn(line string) int {
	for i := range len(line) {
		switch {
		case line[i] == '=' && i >= judge.ShortestRandom && strings.TrimLeft(line[i:], "=") == "" && !judge.IsEnvName(line[:i]):
			return -1 // the padding of base64
		case line[i] == '=':
			return i
		case line[i] == ':' && (lex.IsBlank(lex.At(line, i+1)) || lex.At(line, i-1) == '"'):
			return i
		}
	}
	return -1
}

// valueAt completes v with the value that starts at i, less quotes and comment.
func valueAt(text string, i int, v setting) setting {
	start, end, ok := lex.QuotedValue(text, i)
	if !ok {
		value, _, _ := strings.Cut(text[i:], " #")
		start, end = i, i+len(strings.TrimRight(value, " \t,\"'"))
	}
	v.value, v.start, v.end = text[start:end], start, end
	return v
}

// isPrivate tells settings from the other output that may be mixed with them.
func (v setting) isPrivate(e exposure) bool {
	switch {
	case v.value == "" || v.value == "{" || v.value == "[" || strings.HasPrefix(v.value, "[REDACTED"):
		return false
	case v.name == "":
		return !strings.ContainsAny(v.value, " \t") && len(v.value) >= 4 && !lex.IsOneOf(v.value[0], "#[<") &&
			(e == exposesOnlySecrets || e == exposesSecrets && judge.LooksLikePassword(v.value) && !judge.IsCommitID(v.value))
	case e == exposesOnlySecrets:
		return !strings.Contains(v.value, " ") || judge.IsUpperName(v.name) || judge.Classify(v.name) != judge.Harmless
	}
	isVariable := judge.IsEnvName(v.name) || judge.IsUpperName(v.name) && v.start-v.nameStart <= len(v.name)+len(`=`)
	return isVariable && (!judge.IsCode(v.value) || !strings.ContainsAny(v.value, "([")) ||
		judge.LooksLikePassword(v.value) && judge.IsSecretLiteral(v.value, judge.Classify(v.name))
}
