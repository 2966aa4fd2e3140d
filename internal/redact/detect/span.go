package detect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Marker stands where a secret was. The markers for addresses and names start
// with the same word.
const Marker = "[REDACTED]"

// A Kind says what a span holds. Of two spans that start together and are
// equally long, the lower kind names the marker.
type Kind uint8

// The kinds.
const (
	Secret Kind = iota
	custom
	email
	ipAddress
	host
	PersonalName
	Home
)

var markers = [...]string{
	Secret:       Marker,
	custom:       Marker,
	email:        "[REDACTED-EMAIL]",
	ipAddress:    "[REDACTED-IP]",
	host:         "[REDACTED-HOST]",
	PersonalName: "[REDACTED-NAME]",
	Home:         "~",
}

type span struct {
	start, end int
	kind       Kind
}

// A Scan collects the spans to hide in one text.
type Scan struct {
	text  string
	spans []span
	// covered is the latest secret. Keywords inside it need no detector, which
	// keeps a long secret from being read once for each of them.
	covered span
	// base64 is the latest run of base64 in which a keyword started.
	base64 span
	// table is the rows of the latest table with a secret column.
	table span
	// isEncoded is whether the text has any of the encodingSigns.
	isEncoded bool
	// nameEnd is the end of the latest name, which may have several keywords.
	nameEnd int
	// searched is where each provider rule's last window ended.
	searched map[*providerRule]int
}

// New returns a scan that has found nothing yet.
func New(text string) *Scan { return &Scan{text: text} }

// Secrets returns the text of each span that is a secret, and not a name or an address.
func (s *Scan) Secrets() (values []string) {
	for _, sp := range s.spans {
		if sp.kind == Secret {
			values = append(values, s.text[sp.start:sp.end])
		}
	}
	return values
}

// Hide marks text[start:end].
func (s *Scan) Hide(start, end int, k Kind) {
	if start >= end {
		return
	}
	s.spans = append(s.spans, span{start, end, k})
	if k == Secret && end > s.covered.end {
		s.covered = span{start, end, k}
	}
}

// IsCovered reports whether i is inside the latest secret.
func (s *Scan) IsCovered(i int) bool { return s.covered.start <= i && i < s.covered.end }

// Replace returns the text with a marker for each run of overlapping spans.
func (s *Scan) Replace() string {
	if len(s.spans) == 0 {
		return s.text
	}
	var out strings.Builder
	out.Grow(len(s.text))
	done := 0
	for _, sp := range s.merged() {
		out.WriteString(s.text[done:sp.start])
		out.WriteString(markers[sp.kind])
		done = sp.end
	}
	out.WriteString(s.text[done:])
	return out.String()
}

// merged returns the spans in order, with overlaps joined. A marker that is
// already in the text is never split.
func (s *Scan) merged() []span {
	var spans []span
	for _, sp := range s.spans {
		if first, ok := markerAround(s.text, sp.start); ok {
			if sp.end <= first.end {
				continue
			}
			sp.start = first.start
		}
		if last, ok := markerAround(s.text, sp.end-1); ok {
			sp.end = last.end
		}
		spans = append(spans, sp)
	}
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.kind, b.kind))
	})
	joined := spans[:0]
	for _, sp := range spans {
		if len(joined) == 0 || sp.start >= joined[len(joined)-1].end {
			joined = append(joined, sp)
		} else if last := &joined[len(joined)-1]; sp.end > last.end {
			last.end, last.kind = sp.end, min(last.kind, sp.kind)
		}
	}
	return joined
}

// markerAround returns the marker that holds the byte at i, if there is one.
func markerAround(text string, i int) (span, bool) {
	from := max(0, i-len(markers[email]))
	open := strings.LastIndexByte(text[from:i+1], '[')
	if open < 0 {
		return span{}, false
	}
	start := from + open
	for _, marker := range markers[:Home] {
		if strings.HasPrefix(text[start:], marker) && i < start+len(marker) {
			return span{start: start, end: start + len(marker)}, true
		}
	}
	return span{}, false
}

// HideMatches hides a group of each match, or all of a match that lacks the group.
func (s *Scan) HideMatches(re *regexp.Regexp, group int) {
	for _, match := range re.FindAllStringSubmatchIndex(s.text, -1) {
		start, end := groupOf(match, group)
		s.Hide(start, end, custom)
	}
}
