// Package redact removes secrets and personal details from text.
//
// A [Redactor] makes one pass over a text in search of keywords, and runs a
// detector only where its keyword occurs. Each detector marks spans, which are
// then replaced by markers such as [Marker]. Redaction is deterministic,
// idempotent and linear in the size of the text, and does no work until it is
// first used.
package redact

import (
	"fmt"
	"regexp"
	"strings"
)

// Options holds what one user wants hidden beyond the built-in rules.
type Options struct {
	// Patterns are regular expressions. Where one has a group named "secret",
	// only that group is hidden.
	Patterns []string
	// Names are hidden as whole words, in any case.
	Names []string
	// Home is the home directory, which is written as "~".
	Home string
}

// A Redactor hides secrets. Its methods may run concurrently, except for Learn
// and LearnFolder, which must run alone.
type Redactor struct {
	patterns []*regexp.Regexp
	literals dictionary[literal]
	known    map[string]bool // the texts in literals
}

// New returns a Redactor, or an error that names the pattern that is invalid.
func New(opts Options) (*Redactor, error) {
	r := &Redactor{}
	for _, pattern := range opts.Patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %q: %w", pattern, err)
		}
		r.patterns = append(r.patterns, re)
	}
	for _, name := range opts.Names {
		r.addName(strings.TrimSpace(name))
	}
	r.addHome(opts.Home)
	return r, nil
}

// maxPasses bounds the work on a text in which every replacement uncovers
// another. Such a text is hidden whole.
const maxPasses = 8

// Text returns text with everything that must not be stored replaced by a
// marker.
func (r *Redactor) Text(text string) string {
	// A marker changes what its neighbours look like, so only a text in which
	// nothing more is found is sure to survive a second redaction.
	for range maxPasses {
		s := r.scan(text)
		redacted := s.replace()
		if redacted == text {
			return text
		}
		text = redacted
	}
	return Marker
}

func (r *Redactor) scan(text string) *scan {
	s := &scan{text: text}
	s.detect()
	if len(s.spans) > 0 {
		var recurring Redactor
		recurring.learnFound(s)
		recurring.literals.find(text, s.literal)
	}
	r.literals.find(text, s.literal)
	for _, re := range r.patterns {
		s.pattern(re)
	}
	return s
}

// pattern hides the matches of a user's regular expression.
func (s *scan) pattern(re *regexp.Regexp) {
	group := max(re.SubexpIndex("secret"), 0)
	for _, match := range re.FindAllStringSubmatchIndex(s.text, -1) {
		start, end := groupOf(match, group)
		s.hide(start, end, custom)
	}
}
