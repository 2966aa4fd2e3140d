package testcommand

import (
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// provenLiterals returns the texts that the real parser finds in every match.
func provenLiterals(re *syntax.Regexp) (literals []string) {
	switch {
	case re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0:
		return []string{string(re.Rune)}
	case re.Op == syntax.OpPlus:
		return provenLiterals(re.Sub[0])
	case re.Op == syntax.OpConcat:
		joinable := false
		for _, sub := range re.Sub {
			found := provenLiterals(sub)
			if joinable && len(found) == 1 && (sub.Op == syntax.OpLiteral || sub.Op == syntax.OpPlus) {
				literals[len(literals)-1] += found[0]
			} else {
				literals = append(literals, found...)
			}
			joinable = sub.Op == syntax.OpLiteral && len(found) == 1
		}
	}
	return literals
}

func TestNoLineThatMatchesIsPassedOver(t *testing.T) {
	all := slices.Concat(lead, noTests, someTests, listedByPlaywright, failingTest, compilerError, broke, passingTest)
	for _, r := range runners() {
		all = slices.Concat(all, r.passed, slices.Concat(r.failed...))
	}
	for _, w := range all {
		re, err := syntax.Parse(w.compiled().String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		for _, literal := range w.literals() {
			if !slices.ContainsFunc(provenLiterals(re), func(proven string) bool { return strings.Contains(proven, literal) }) {
				t.Errorf("%s can match a line without %q", w.compiled(), literal)
			}
		}
	}
}

func TestLiteralsOfAPattern(t *testing.T) {
	for source, want := range map[string][]string{
		`\d+ tests? failed\.$`:    {" test", " failed."},
		`ok (a|[)]b){2,3} \[x\]+`: {"ok ", " [x]"},
		`one|two`:                 nil,
	} {
		if got := literalsOf(source); !slices.Equal(got, want) {
			t.Errorf("%s has the literals %q, want %q", source, got, want)
		}
	}
}
