package redact

import (
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// SparePaths keeps readable the words that a repository's tracked paths use, such
// as the project's name, which its database or a local password often shares. Such
// a word is still hidden where a label marks it. Paths is called at most once, and
// only if a learnt word recurs. Like Learn, SparePaths must run alone.
func (r *Redactor) SparePaths(paths func() []string) {
	names := sync.OnceValue(func() string { return foldName(strings.Join(paths(), "\n")) })
	var answers sync.Map
	r.isInPaths = func(word string) bool {
		answer, known := answers.Load(word)
		if !known {
			answer = containsName(names(), foldName(word))
			answers.Store(strings.Clone(word), answer)
		}
		return answer.(bool)
	}
}

func foldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "-")) }

func containsName(names, name string) bool {
	for i := range lex.Indexes(names, name) {
		if !lex.IsAlnum(lex.At(names, i-1)) && !lex.IsAlnum(lex.At(names, i+len(name))) {
			return true
		}
	}
	return false
}

// mayBeName reports whether a value is a word that a path might use.
func mayBeName(value string) bool {
	return lex.ConsistsOf(value, lex.IsDotted) && lex.ContainsAny(value, lex.IsLetter) && !judge.IsOpaque(value)
}
