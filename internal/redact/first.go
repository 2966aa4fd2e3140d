package redact

import (
	"strings"
	"sync"

	"github.com/git-ctx/ctx/provenance"
)

type providerRule struct{}

const (
	maxLiteral = 256
	quoted     = 0
)

var keywords = sync.OnceValue(func() *dictionary[int] {
	d := &dictionary[int]{}
	for prefix := range strings.SplitSeq("ghp_ gho_ ghs_ github_pat_ sk-ant- sk-proj- sk_live_ xoxb- AKIA AIza glpat-", " ") {
		d.add(prefix, 16)
	}
	return d
})

func (s *scan) detect() { keywords().find(s.text, s.keyword) }

func (s *scan) keyword(start, end, least int) {
	if stop := skip(s.text, end, isToken); stop-end >= least {
		s.hide(start, stop, secret)
	}
}

func isSecretValue(value string, _ class, _ int) bool { return len(value) >= 8 }

func hideValues(string) string { return Marker }

// Learn remembers the values that a session printed from secret files.
func (r *Redactor) Learn(s provenance.Session) {
	for _, step := range s.Steps {
		if RevealsSecrets(step.Call) {
			r.LearnEnvFile([]byte(step.Call.Output))
		}
	}
}

// LearnEnvFile remembers the values of an environment file.
func (r *Redactor) LearnEnvFile(content []byte) {
	for line := range strings.Lines(string(content)) {
		if _, value, _ := strings.Cut(strings.TrimSpace(line), "="); len(value) >= 8 {
			r.addLiteral(value, literal{})
		}
	}
}
