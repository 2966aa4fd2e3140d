package capture

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lines"
)

const (
	// substantialLines is more than a teammate writes alike with an edit that was thrown away.
	substantialLines = 5
	// maxOwnMoves bounds the search of the reflog for the commits that were made here.
	maxOwnMoves = 2000
)

// An origin is a past commit, with what is known of who works in this clone.
type origin struct {
	git.Commit
	*locals
}

// locals are the people who work in this clone. They have several addresses, so
// they are also known by their names and by the commits that the logs plainly explain.
type locals struct {
	known   func() map[string]bool // names, addresses and the ids of commits
	learned map[string]bool        // addresses
}

func (r *Recorder) newLocals(ctx context.Context) *locals {
	return &locals{learned: map[string]bool{}, known: sync.OnceValue(func() map[string]bool {
		// Without these, a commit needs more evidence.
		settings, _ := r.repo.Config(ctx)
		moves, _ := r.repo.Reflog(ctx, maxOwnMoves)
		known := map[string]bool{}
		for _, name := range slices.Concat(settings.All("user.name"), settings.All("user.email")) {
			known[strings.ToLower(name)] = name != ""
		}
		for _, move := range moves {
			known[move.Commit] = known[move.Commit] || strings.HasPrefix(move.Action, "commit")
		}
		return known
	})}
}

// isOurs reports whether a commit that matches some edits came from them. A teammate may
// make the same small change as an edit that was thrown away, so someone else's
// commit needs a substantial match, or a sign that a session here made it.
func (b *batch) isOurs(ctx context.Context, s subject, e explanation) (bool, error) {
	o := s.origin
	if o == nil || s.workTree != "" {
		return true, nil
	}
	address := strings.ToLower(o.Author.Email)
	if typedLines(s.changes, e.Claims) >= substantialLines {
		o.learned[address] = o.learned[address] || e.explained > e.unexplained
		return true, nil
	}
	named := func(author provenance.Author) bool { return slices.Contains(o.Sessions(), author.Session) }
	if o.learned[address] || slices.ContainsFunc(e.Authors, named) {
		return true, nil
	}
	if known := o.known(); known[address] || known[strings.ToLower(o.Author.Name)] || known[o.ID] {
		return true, nil
	}
	s.madeIn(o.Author.When)
	maker, err := b.whoCommitted(ctx, s)
	return maker.Named || slices.ContainsFunc(e.Authors, func(author provenance.Author) bool { return author.Session == maker.ID }), err
}

// typedLines counts the different lines with words that calls spelt out or were seen to write.
func typedLines(changes []provenance.Change, claims []provenance.Claim) int {
	text := make(map[string][]string, len(changes))
	for _, change := range changes {
		text[change.Path] = change.New
	}
	typed := map[provenance.Fingerprint]bool{}
	for _, claim := range claims {
		for number, line := range claimedLines(claim) {
			if (line.Origin == provenance.Agent || line.Evidence == provenance.EvidenceObserved) && !lines.Stock(text[claim.Path][number-1]) {
				if typed[line.print] = true; len(typed) == substantialLines {
					return len(typed)
				}
			}
		}
	}
	return len(typed)
}
