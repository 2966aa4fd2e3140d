package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/gitai"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// A Position is a line of a file, at a revision or in the work tree.
type Position struct {
	Path     string
	Line     int
	End      int // the last line of a range, or 0
	Revision string
	Contents []byte // as in [BlameOptions]
}

// ParsePosition reads FILE, FILE:FROM-TO, FILE:LINE, or FILE:LINE:COLUMN as compilers print it.
func ParsePosition(text string) (at Position, oneLine bool) {
	colon := strings.LastIndex(text, ":")
	from, to, _ := strings.Cut(text[colon+1:], "-")
	first, fromErr := strconv.Atoi(from)
	if last, err := strconv.Atoi(to); colon > 0 && fromErr == nil && err == nil {
		return Position{Path: text[:colon], Line: first, End: last}, false
	}
	at.Path, text = text, strings.TrimSuffix(text, ":")
	for range 2 {
		colon := strings.LastIndex(text, ":")
		number, err := strconv.Atoi(text[colon+1:])
		if colon < 1 || err != nil {
			break
		}
		text = text[:colon]
		at.Path, at.Line, oneLine = text, number, true
	}
	return at, oneLine
}

// A Why explains one line.
type Why struct {
	Path string
	Line BlameLine // as it is now
	// Changes are the commits, newest first, that changed the line after Version.
	Changes []LineChange
	// Version is the latest version of the line that a session accounts for, or
	// else the same as Line.
	Version BlameLine
	// Show is the transcripts of Version's commit, or nil if they have no bearing on the line.
	Show *Show
	Story
}

// Reworded reports whether more than the line's place or layout changed after Version.
func (w *Why) Reworded() bool {
	return slices.ContainsFunc(w.Changes, func(c LineChange) bool { return !c.Layout })
}

// Why explains a line. If no session accounts for it as it is, Why walks back
// through the commits that changed or moved it, to a version that one does account for.
func (q *Query) Why(ctx context.Context, at Position) (*Why, error) {
	if at.Line < 1 {
		return nil, hint.Wrap(fmt.Errorf("line out of range: %d", at.Line), "lines count from 1")
	}
	line, err := q.blameLine(ctx, at)
	if err != nil {
		return nil, err
	}
	why := &Why{Path: at.Path, Line: line}
	if why.Version, why.Changes, err = q.walkToSession(ctx, at, line); err != nil {
		return nil, err
	}
	version := why.Version
	commit := version.Written.Commit
	if commit.Note == nil || version.Older || !version.Origin.Credited() && commit.ClaimsLines() {
		return why, nil
	}
	if err := q.complete(ctx, commit); err != nil {
		return why, err
	}
	show := commit.Show()
	if len(show.Transcripts) == 0 {
		return why, nil
	}
	why.Show, show.Focus = show, show.StepOf(version.Session, version.Call)
	why.Story = tell(show, version)
	return why, nil
}

// WhyUnexplained returns the negative answer for a line that has no transcript.
func (q *Query) WhyUnexplained(ctx context.Context, why *Why) error {
	place, commit := fmt.Sprintf("%s:%d", q.typed(why.Path), why.Line.Number), why.Line.Written.Commit
	if commit.IsWorkTree() {
		return hint.Negative(hint.Wrap(fmt.Errorf("%s is not committed yet", place), "git commit records who wrote it"))
	}
	if commit.shallow {
		return hint.Negative(shallowClone())
	}
	whole, err := q.Commits(ctx, []string{commit.ID}) // blame's has no trailers
	if err != nil {
		return err
	}
	if len(whole[0].Sessions()) == 0 || commit.Note.Newer() > 0 {
		return q.WhyNoTranscript(ctx, whole[0])
	}
	return hint.Negative(hint.Wrap(fmt.Errorf("no session accounts for %s", place), "ctx show "+git.Short(commit.ID)+" has the rest of its commit"))
}

func (q *Query) blameLine(ctx context.Context, at Position) (BlameLine, error) {
	blame, err := q.Blame(ctx, BlameOptions{
		Path: at.Path, Revision: at.Revision, Contents: at.Contents, Ranges: []string{fmt.Sprintf("%d,+1", at.Line)},
	})
	if err != nil {
		return BlameLine{}, err
	}
	if len(blame.Lines) == 0 {
		return BlameLine{}, hint.Wrap(fmt.Errorf("line out of range: %s is empty", at.Path), "git log -- "+q.typed(at.Path))
	}
	return blame.Lines[0], nil
}

// Strength says how far evidence can be trusted, and what it is.
func Strength(source provenance.Source) (strength, reason string) {
	switch source.Evidence {
	case provenance.EvidenceExact:
		if source.Origin == provenance.Command {
			return "strong", "the command, applied to the file, gives this text"
		}
		return "strong", "the call wrote this text, in this place"
	case provenance.EvidenceFormatted:
		return "strong", "the call wrote this text, and its layout was changed afterwards"
	case provenance.EvidenceMoved:
		return "strong", "the call wrote this text, which was then moved"
	case provenance.EvidenceObserved:
		return "strong", "the agent logged that its command made this change"
	case provenance.EvidenceBlock:
		return "fair", "a blank line or bracket inside a block that the call wrote"
	case provenance.EvidenceSimilar:
		return "fair", "the call wrote most of this line, in this place, and something else changed it before the commit"
	case gitai.Evidence:
		return "fair", "Git AI's note in " + gitai.Ref + " says so; it keeps no steps, so ctx cannot check it"
	case provenance.EvidenceInferred:
		return "weak", "the command is known to write this file, but the log does not show what it wrote"
	}
	return "unknown", "the note gives no reason that this version of ctx knows"
}
