// Package redact removes secrets and personal details from text.
//
// A [Redactor] hides what package detect finds in a text itself, and what it
// knows from elsewhere: the user's patterns and names, and the values that a
// session showed of secret files and the environment. Redaction is deterministic,
// idempotent and linear in the size of the text, and does no work until it is
// first used.
package redact

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// Marker stands where a secret was.
const Marker = detect.Marker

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

// A Redactor hides secrets. Its methods may run concurrently, except for Learn,
// LearnFolder and SparePaths, which must run alone.
type Redactor struct {
	patterns  []*regexp.Regexp
	literals  lex.Dictionary[literal]
	known     map[string]bool // the texts in literals
	asked     request
	isInPaths func(word string) bool // nil if no paths are known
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
	r.addHomeSpellings(opts.Home)
	return r, nil
}

// maxPasses bounds the work on a text in which every replacement uncovers
// another. Such a text is hidden whole.
const maxPasses = 8

// Text returns text with everything that must not be stored replaced by a
// marker.
func (r *Redactor) Text(text string) string { return r.text(text, nil) }

// text also tells the secrets that it finds to a learner, if there is one.
func (r *Redactor) text(text string, learner *Redactor) string {
	// A marker changes what its neighbours look like, so only a text in which
	// nothing more is found is sure to survive a second redaction.
	for range maxPasses {
		redacted := r.pass(text, learner)
		if redacted == text {
			return text
		}
		text = redacted
	}
	return Marker
}

// pass hides what one reading of a text finds.
func (r *Redactor) pass(text string, learner *Redactor) string {
	s := detect.New(text)
	s.Run()
	if found := s.Secrets(); len(found) > 0 {
		recurring := Redactor{isInPaths: r.isInPaths}
		recurring.learnFound(found)
		recurring.hideLiterals(s, text)
		if learner != nil {
			learner.learnFound(found)
		}
	}
	r.hideLiterals(s, text)
	for _, re := range r.patterns {
		s.HideMatches(re, max(re.SubexpIndex("secret"), 0))
	}
	return s.Replace()
}
