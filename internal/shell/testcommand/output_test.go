package testcommand

import (
	"regexp/syntax"
	"slices"
	"testing"
)

// alwaysMentions reports whether all that a pattern matches has one of the words.
func alwaysMentions(re *syntax.Regexp, words []string) bool {
	in := func(sub *syntax.Regexp) bool { return alwaysMentions(sub, words) }
	switch re.Op {
	case syntax.OpLiteral:
		return mentions(string(re.Rune), words)
	case syntax.OpConcat, syntax.OpCapture:
		return slices.ContainsFunc(re.Sub, in)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !in(sub) })
	default:
		return false
	}
}

func TestNoFailureIsHiddenByTheSearchForFailureWords(t *testing.T) {
	for _, runner := range runners() {
		for _, failed := range runner.failed {
			if re, err := syntax.Parse(failed[0].compiled().String(), syntax.Perl); err != nil || !alwaysMentions(re, failureWords) {
				t.Errorf("%s can match a line with no failure word (%v)", failed[0].compiled(), err)
			}
		}
		if runner.passed != nil && runner.passed[0].compiled().MatchString("") {
			t.Errorf("%s takes silence for a pass", runner.passed[0].compiled())
		}
	}
}
