package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
)

var errNotText = errors.New("is binary or very large, so it has no lines to explain")

type blameView struct {
	Path     string
	Revision string // empty for the work tree
	Tally    query.Tally
	Runs     []run
	Cards    []*card
	History  string // the address of the file's commits
	Earlier  string // the address that explains a line's earlier version, less the line's number

	blame *query.Blame
}

// A run is neighbouring lines with one explanation.
type run struct {
	*card
	Lines []codeLine
}

// A card explains the lines that one call wrote for one commit.
type card struct {
	ID               string
	Origin           origin
	Source           provenance.Source
	Commit           *query.Commit
	Task             string
	Prompt           string // the anchor of the prompt that the task is from
	Strength, Reason string
	Call             string // the anchor of the step, on the commit's page and in its pane
	Pane             string
	Outside          bool   // the commit has a transcript, but no page here
	Was              string // the agent's version of a line that was changed later
}

func callAnchor(session, call string) string { return "call-" + digest(session, call) }

func (s *site) newCard(line query.BlameLine) *card {
	commit := line.Written.Commit
	c := &card{Origin: originOf(line.Origin), Source: line.Source, Commit: commit}
	attached := !commit.ClaimsLines() && len(commit.Sessions()) > 0
	switch {
	case line.Origin.Credited():
		c.Strength, c.Reason = query.Strength(line.Source)
		c.Call = callAnchor(line.Session, line.Call)
	case commit.IsWorkTree():
		c.Origin.Label, c.Origin.Meaning = "not committed", "This line is not committed yet."
	case line.Older:
		c.Origin.Label, c.Origin.Meaning = "older", "This clone is shallow, and the line may be older than its first commit."
	case attached:
		c.Origin.Label, c.Origin.Meaning = "transcript", "The commit has a transcript that does not say who wrote which line."
	}
	if line.Origin.Credited() || attached {
		c.Pane = s.to.Pane(commit.ID)
		if c.Outside = c.Pane == ""; !c.Outside {
			c.Task, c.Prompt = line.Task(), promptAnchor(line.Session, commit.RequestBehind(line.Source))
		}
	}
	return c
}

func (s *site) blamePage(ctx context.Context, revision, path string) (page, *blameView, error) {
	if err := s.checkText(ctx, revision, path); err != nil {
		return page{}, nil, err
	}
	blame, err := s.query.Blame(ctx, query.BlameOptions{Path: path, Revision: revision})
	if err != nil {
		return page{}, nil, err
	}
	type key struct {
		commit *query.Commit
		source provenance.Source
	}
	view, cards := &blameView{Path: path, Revision: revision, Tally: blame.Tally(), blame: blame}, map[key]*card{}
	for _, line := range blame.Lines {
		k := key{line.Written.Commit, line.Source}
		if cards[k] == nil {
			cards[k] = s.newCard(line)
			cards[k].ID = fmt.Sprintf("card-%d", len(cards))
			view.Cards = append(view.Cards, cards[k])
		}
		view.add(cards[k], line)
	}
	return page{template: "blame", Title: path, Section: "files", Caveats: s.query.Caveats(ctx, blame.Commits()), View: view}, view, nil
}

// add starts a run where the commit, the origin or the call changes. The kind of
// evidence alone, which differs for a blank line, would cut every function in pieces.
func (v *blameView) add(c *card, line query.BlameLine) {
	last := len(v.Runs) - 1
	if last < 0 || v.Runs[last].Commit != c.Commit || v.Runs[last].Origin != c.Origin || v.Runs[last].Call != c.Call {
		v.Runs, last = append(v.Runs, run{card: c}), last+1
	}
	v.Runs[last].Lines = append(v.Runs[last].Lines, codeLine{line.Number, code(line.Text), c.ID})
}

type codeLine struct {
	Number     int
	Text, Card string
}

// checkText leaves a missing file to blame, which says more about the cause.
func (s *site) checkText(ctx context.Context, revision, path string) error {
	objects, err := s.repo.Objects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	blob, err := objects.Get(cmp.Or(revision, "HEAD")+":"+path, git.MaxTextSize)
	if err == nil && blob.Type == "blob" && (blob.Size > git.MaxTextSize || slices.Contains(blob.Data, 0)) {
		return hint.Wrap(fmt.Errorf("%s %w", path, errNotText), "ctx log -- "+path)
	}
	return nil
}

// earlierPage explains the agent's version of a line that was changed later. It is
// empty if there was none.
func (s *site) earlierPage(ctx context.Context, at query.Position) (page, error) {
	why, err := s.query.Why(ctx, at)
	if err != nil {
		return page{}, err
	}
	p := page{template: "earlier"}
	if len(why.Changes) > 0 && why.Version.Origin.Credited() {
		c := s.newCard(why.Version)
		c.Was, p.View = strings.TrimSpace(why.Version.Text), c
	}
	return p, nil
}
