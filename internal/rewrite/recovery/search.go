package recovery

import (
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
)

const (
	// tellingLength is that from which one line in common is worth a look.
	tellingLength = 12
	// maxSharers is the number of commits from which a line is too common to count.
	maxSharers = 32
)

// A Search collects what commits without a note add, to compare it with all the
// notes in one pass. The zero value is ready.
type Search struct {
	commits map[string]git.Commit
	having  map[key][]string // the commits with each line, blob and identity
	telling map[key]bool
}

// Add gives the search a file of a commit: its new blob, and the lines added to
// it. Of the commit's message, the subject will do.
func (s *Search) Add(commit git.Commit, blob string, added []string) {
	if s.commits == nil {
		s.commits, s.having, s.telling = map[string]git.Commit{}, map[key][]string{}, map[key]bool{}
	}
	s.commits[commit.ID] = commit
	s.note(identityOf(commit), commit.ID)
	if blob != "" {
		s.note(provenance.FingerprintOf(blob), commit.ID)
	}
	for _, text := range added {
		print := provenance.FingerprintOf(text)
		if s.note(print, commit.ID); len(strings.TrimSpace(text)) >= tellingLength {
			s.telling[print] = true
		}
	}
}

func (s *Search) note(k key, commit string) {
	if ids := s.having[k]; len(ids) == 0 || len(ids) <= maxSharers && ids[len(ids)-1] != commit {
		s.having[k] = append(ids, commit)
	}
}

func (s *Search) with(k key) []string {
	if ids := s.having[k]; k != 0 && len(ids) <= maxSharers {
		return ids
	}
	return nil
}

// A lead is a note that may explain a commit. A weak one has only a line or two
// to go on, and counts only beside a trailer.
type lead struct {
	donor  string
	strong bool
}

// leads returns them by commit.
func (s *Search) leads(index []entry) map[string][]lead {
	leads := map[string][]lead{}
	strong, hits := map[string]bool{}, map[string]int{}
	for _, e := range index {
		for _, id := range s.with(e.Identity) {
			strong[id] = true
		}
		for _, claim := range e.Sketches {
			s.match(claim, strong, hits)
		}
		for id, isStrong := range strong {
			if id != e.Commit && s.commits[id].Committer.When.Unix() >= int64(e.Since) {
				leads[id] = append(leads[id], lead{e.Commit, isStrong})
			}
		}
		clear(strong)
	}
	return leads
}

// match enters in strong the commits that have something of a claim. Hits is scratch space.
func (s *Search) match(claim sketch, strong map[string]bool, hits map[string]int) {
	for _, id := range s.with(claim[0]) {
		strong[id] = true
	}
	prints := claim[1:]
	if end := slices.Index(prints, 0); end >= 0 {
		prints = prints[:end]
	}
	for _, print := range prints {
		for _, id := range s.with(print) {
			hits[id]++
			if half := 2*hits[id] >= len(prints); half || s.telling[print] {
				strong[id] = strong[id] || half && (hits[id] > 1 || s.telling[print])
			}
		}
	}
	clear(hits)
}
