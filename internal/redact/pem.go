package redact

import "strings"

// maxKeyGap is the most that may stand between two lines of a key: a line
// number, a file name, quotes, or the headers of an encrypted key.
const maxKeyGap = 100

// privateKey hides a PEM or PGP key from its first or last line. Either may be
// missing, and the lines may be escaped, quoted or numbered.
func (s *scan) privateKey(start, end int) {
	text := s.text
	labelStart := skipBack(text, start, 32, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	label := strings.TrimSpace(text[labelStart:start])
	first, last := skipBack(text, labelStart, 5, isDash), skipArmour(text, end)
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
	end := skipUpTo(text, i, 40, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	if !isDash(at(text, end)) {
		return i
	}
	return skipUpTo(text, end, 5, isDash)
}

// keyBody hides the header at text[start:end] if the lines of a key follow.
func (s *scan) keyBody(start, end int) {
	text, last := s.text, end
	for i := end; i < min(len(text), last+maxKeyGap); {
		switch {
		case isEscape(text, i):
			i += 2
		case strings.HasPrefix(text[i:], "-----END"):
			if last > end || containsAny(strings.ReplaceAll(text[end:i], `\n`, ""), isAlnum) && !strings.ContainsAny(text[end:i], `"'(`) {
				s.hide(start, skipArmour(text, i+len("-----END")), secret)
			}
			return
		case isBase64(text[i]):
			stop := skip(text, i, isBase64)
			if isKeyLine(text, i, stop) {
				last = stop
			}
			i = stop
		default:
			i++
		}
	}
	if last > end {
		s.hide(start, last, secret)
	}
}

// keyTail hides the footer at text[start:end] with the lines of a key before it.
func (s *scan) keyTail(start, end int) {
	first := start
	for i := start; i > max(s.covered.end, first-maxKeyGap); {
		from := skipBack(s.text, i, i, isBase64)
		if from < i && isKeyLine(s.text, from, i) {
			first = from
		}
		i = from - 1
	}
	if first < start {
		s.hide(first, end, secret)
	}
}

// isKeyLine reports whether a run of base64 is long and random, or has a line
// to itself as the last one of a key does.
func isKeyLine(text string, start, end int) bool {
	run := text[start:end]
	if len(run) >= 40 || len(run) >= 12 && oddness(run) >= 35 {
		return true
	}
	startsLine := at(text, start-1) == '\n' || isEscape(text, start-2)
	endsLine := end == len(text) || !isInLine(text[end]) || isEscape(text, end)
	return startsLine && endsLine && (oddness(run) >= 35 || strings.HasSuffix(run, "=") || strings.HasPrefix(run, "MI"))
}
