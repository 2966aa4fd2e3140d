package detect

import (
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// maxKeyGap is the most that may stand between two lines of a key: a line
// number, a file name, quotes, or the headers of an encrypted key.
const maxKeyGap = 100

// privateKey hides a PEM or PGP key from its first or last line. Either may be
// missing, and the lines may be escaped, quoted or numbered.
func (s *Scan) privateKey(start, end int) {
	text := s.text
	labelStart := lex.SkipBack(text, start, 32, func(c byte) bool { return lex.IsUpper(c) || lex.IsDigit(c) || c == ' ' })
	label := strings.TrimSpace(text[labelStart:start])
	first, last := lex.SkipBack(text, labelStart, 5, isDash), skipArmour(text, end)
	switch {
	case first == labelStart:
	case strings.HasPrefix(label, "BEGIN"):
		s.keyBody(first, last)
	case strings.HasPrefix(label, "END"):
		s.keyTail(first, last)
	}
}

func isDash(c byte) bool { return c == '-' }

// skipArmour returns the end of a key's first or last line, given its middle.
func skipArmour(text string, i int) int {
	end := lex.SkipUpTo(text, i, 40, func(c byte) bool { return lex.IsUpper(c) || lex.IsDigit(c) || c == ' ' })
	if !isDash(lex.At(text, end)) {
		return i
	}
	return lex.SkipUpTo(text, end, 5, isDash)
}

// keyBody hides the header at text[start:end] if the lines of a key follow.
func (s *Scan) keyBody(start, end int) {
	text, last := s.text, end
	for i := end; i < min(len(text), last+maxKeyGap); {
		switch {
		case lex.IsEscape(text, i):
			i += 2
		case strings.HasPrefix(text[i:], "-----END"):
			if last > end || lex.ContainsAny(strings.ReplaceAll(text[end:i], `\n`, ""), lex.IsAlnum) && !strings.ContainsAny(text[end:i], `"'(`) {
				s.Hide(start, skipArmour(text, i+len("-----END")), Secret)
			}
			return
		case lex.IsBase64(text[i]):
			stop := lex.Skip(text, i, lex.IsBase64)
			if isKeyLine(text, i, stop) {
				last = stop
			}
			i = stop
		default:
			i++
		}
	}
	if last > end {
		s.Hide(start, last, Secret)
	}
}

// keyTail hides the footer at text[start:end] with the lines of a key before it.
func (s *Scan) keyTail(start, end int) {
	first := start
	for i := start; i > max(s.covered.end, first-maxKeyGap); {
		from := lex.SkipBack(s.text, i, i, lex.IsBase64)
		if from < i && isKeyLine(s.text, from, i) {
			first = from
		}
		i = from - 1
	}
	if first < start {
		s.Hide(first, end, Secret)
	}
}

// isKeyLine reports whether a run of base64 is long and random, or has a line
// to itself as the last one of a key does.
func isKeyLine(text string, start, end int) bool {
	run := text[start:end]
	if len(run) >= 40 || len(run) >= 12 && judge.Oddness(run) >= 35 {
		return true
	}
	startsLine := lex.At(text, start-1) == '\n' || lex.IsEscape(text, start-2)
	endsLine := end == len(text) || !lex.IsInLine(text[end]) || lex.IsEscape(text, end)
	return startsLine && endsLine && (judge.Oddness(run) >= 35 || strings.HasSuffix(run, "=") || strings.HasPrefix(run, "MI"))
}
