package fakelab

import (
	"fmt"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

// A Request is a merge request into main of [Project].
type Request struct {
	Number                int
	SourceProject, Source string
	Base, Head            string

	merged                    bool
	mergeCommit, squashCommit string
	updated                   time.Time
}

// SourceID returns the id of the project that has the source branch.
func (r Request) SourceID() int {
	if r.SourceProject == Fork {
		return ForkID
	}
	return ProjectID
}

func (r Request) ref() string { return fmt.Sprintf("refs/merge-requests/%d/head", r.Number) }

// Request returns a merge request that exists.
func (s *Server) Request(number int) (r Request) {
	s.locked(func() { r = s.requests[number-1] })
	return r
}

// Save stores a merge request, under the next number if it has none.
func (s *Server) Save(r Request) Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Number == 0 {
		s.requests = append(s.requests, r)
		r.Number = len(s.requests)
	}
	r.updated = time.Now()
	s.requests[r.Number-1] = r
	return r
}

// Sync opens a merge request, or brings one up to date with its source branch.
func (s *Server) Sync(r Request) error {
	r, g := s.Save(r), forgetest.GitIn(s.root, s.Dir(Project))
	g.Run("fetch", "--quiet", s.Dir(r.SourceProject), "+"+r.Source+":"+r.ref())
	r.Base, r.Head = g.Run("merge-base", "main", r.ref()), g.Run("rev-parse", r.ref())
	s.Save(r)
	return g.Err
}

// Rebase presses the rebase button, which copies no note.
func (s *Server) Rebase(number int) error {
	r := s.Request(number)
	g := forgetest.Clone(s.root, s.Dir(Project), r.Source)
	g.Run("rebase", "origin/main")
	if g.Run("push", "--quiet", "--force", "origin", "HEAD"); g.Err != nil {
		return g.Err
	}
	return s.Sync(r)
}

// Merge presses the merge button, and deletes the source branch. With no options
// it makes a merge commit. The options are "squash", "fast-forward", and
// "rebase" for the automatic one, whose commits no field of the API names.
func (s *Server) Merge(number int, options ...string) error {
	r := s.Request(number)
	g := forgetest.Clone(s.root, s.Dir(Project), "main")
	g.Run("checkout", "--quiet", r.Head)
	if slices.Contains(options, "rebase") {
		g.Run("rebase", "main")
	}
	if slices.Contains(options, "squash") {
		g.Run("reset", "--soft", g.Run("merge-base", "main", "HEAD"))
		g.Run("commit", "--message", "The title of "+r.Source) // with none of the trailers
		r.squashCommit = g.Run("rev-parse", "HEAD")
	}
	source := g.Run("rev-parse", "HEAD")
	g.Run("checkout", "--quiet", "main")
	if slices.Contains(options, "fast-forward") {
		g.Run("merge", "--ff-only", source)
	} else {
		g.Run("merge", "--no-ff", "--message", "Merge branch "+r.Source, source)
		r.mergeCommit = g.Run("rev-parse", "HEAD")
	}
	g.Run("push", "--quiet", "origin", "main")
	if r.SourceProject == Project {
		g.Run("push", "--quiet", "origin", ":"+r.Source)
	}
	r.merged = true
	s.Save(r)
	return g.Err
}
