// Package search finds steps in the notes by their words, best first. A query is
// any text, from one word to a pasted error.
//
// The index only proposes steps. What a search returns is read from the notes
// themselves, so it is never stale or forgotten text. That text is untrusted:
// whoever displays it must escape it.
package search

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// DefaultLimit is the number of hits that a search returns unless it is told otherwise.
const DefaultLimit = 20

// maxEcho is how much of its text a result repeats.
const maxEcho = 1 << 20

// An Index searches one repository, and brings itself up to date at each search.
// Any number of goroutines and processes may use it at once.
type Index struct {
	repo  *git.Repo
	store *notes.Store
	query *query.Query
	dir   string
}

// New returns the index of a query's repository. It does no I/O.
func New(q *query.Query) *Index {
	return &Index{q.Repo(), notes.In(q.Repo()), q, q.Repo().StatePath("cache", "search")}
}

// Options says what to look for.
type Options struct {
	Text  string
	Limit int // 0 stands for [DefaultLimit]
	Filter
}

// A Result is the best hits, in order.
type Result struct {
	Text    string
	Hits    []Hit
	More    bool    // the limit left hits out
	Caveats []error // reasons for which hits may be missing, each with the next command

	filtered bool
}

// A Hit is a step, on the commit that is the best place to see it.
type Hit struct {
	Commit      git.Commit
	Unreachable bool // no branch or tag has the commit
	Agent       string
	Session     string
	Task        string
	Step        int    // its number in the commit's [query.Show]; 0 for a title
	StepID      string // for a call, the agent's tool call id
	Kind        Kind
	Time        time.Time
	Text        string // all of it
	Snippet     Snippet
	Score       float64 // comparable only within one result

	key int64
}

// NothingFound returns the negative answer for a result without hits, or else nil.
func (r *Result) NothingFound() error {
	switch {
	case len(r.Hits) > 0:
		return nil
	case len(parseTerms(r.Text)) == 0:
		return hint.Negative(hint.Wrap(errors.New("nothing found: the text has no words"), "give a word or a number; punctuation is not searched"))
	case len(r.Caveats) > 0: // they have the next command
		return hint.Negative(errors.New("nothing found"))
	case r.filtered:
		return hint.Negative(hint.Wrap(errors.New("nothing found"), "try fewer words, or fewer filters"))
	}
	return hint.Negative(hint.Wrap(errors.New("nothing found"), "try fewer words; git grep searches the code itself"))
}

// Search returns the steps that match a text. To find none is no error.
func (x *Index) Search(ctx context.Context, options Options) (*Result, error) {
	c, err := x.corpus(ctx)
	if err != nil {
		return nil, err
	}
	within, err := x.scope(ctx, options.Filter, c)
	if err != nil {
		return nil, err
	}
	limit, terms := cmp.Or(max(options.Limit, 0), DefaultLimit), parseTerms(options.Text)
	var ranked []*candidate
	var newer string // a commit whose note is partly in a later format
	err = x.use(ctx, func(tx *sql.Tx) (err error) {
		if err := x.update(ctx, tx, c); err != nil {
			return err
		}
		ranked, err = rank(tx, terms, within)
		return cmp.Or(err, within.checkAgents(tx), tx.QueryRow("SELECT coalesce(min(commit_id), '') FROM notes WHERE newer").Scan(&newer))
	})
	if err != nil {
		return nil, err
	}
	found := &findings{terms: terms, within: within, seen: map[[2]string]bool{}}
	// Word order is known only from the text, so more steps are read than are shown.
	for pool := 2 * min(max(limit, DefaultLimit), len(ranked)); len(ranked) > 0 && len(found.hits) <= limit; pool *= 2 {
		batch := ranked[:min(pool, len(ranked))]
		if err := x.read(ctx, batch, found); err != nil {
			return nil, err
		}
		ranked = ranked[len(batch):]
	}
	hits := found.hits
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time)) })
	return &Result{wording.Clip(options.Text, maxEcho, "…"), hits[:min(limit, len(hits))], len(hits) > limit, x.caveats(c, newer, found.absent), options.isSet()}, nil
}

func (x *Index) caveats(c corpus, newer string, absent int) []error {
	var caveats []error
	if len(c.versions) == 0 {
		return []error{x.query.NoNotes()}
	}
	if absent > 0 {
		caveats = append(caveats, hint.Wrap(fmt.Errorf("some matches, at least %d, are in the notes of commits that this clone lacks", absent),
			"git fetch brings other branches; git fetch --unshallow brings older history"))
	}
	if newer != "" {
		caveats = append(caveats, query.NewerNote(newer))
	}
	return caveats
}
