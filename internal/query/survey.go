package query

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query/descent"
)

// A Survey says how much of what agents wrote in a range is still there at its end.
type Survey struct {
	Base, Head string
	Commits    []SurveyedCommit // parents first
	Written    []Contribution
	Caveats    []error
}

// A SurveyedCommit is a commit, and whether a session is on record for it.
type SurveyedCommit struct {
	git.Commit
	Noted bool
	Spent []provenance.Session // with only their names and usage
}

// A Contribution is a run of lines that one call wrote.
type Contribution struct {
	Commit int    // an index into the survey's commits
	Path   string // after any later renames
	provenance.Source
	Lines, Surviving int

	first int // the number of its first line
}

// Survey follows the agents' lines of base..head to head. An empty base takes all of
// its history. What it reads of each commit is kept for the next time.
func (q *Query) Survey(ctx context.Context, base, head string) (*Survey, error) {
	var kept shelf
	var keptErr error
	var reading sync.WaitGroup
	reading.Go(func() { kept, keptErr = q.readShelf(ctx) }) // while git walks the history
	bounds, headers, err := q.bounds(ctx, base, head)
	reading.Wait()
	if err = cmp.Or(err, keptErr); err != nil {
		return nil, err
	}
	outlines, err := q.outlines(ctx, headers, kept)
	if err != nil {
		return nil, err
	}
	s := &Survey{Base: bounds.Base, Head: bounds.Head}
	var history descent.History
	for i, header := range headers {
		s.Commits = append(s.Commits, SurveyedCommit{header, outlines[header.ID].Noted, outlines[header.ID].Spent})
		for _, file := range outlines[header.ID].Files {
			if len(header.Parents) <= 1 {
				file.Parents = []descent.Diff{file.Diff}
			}
			first := history.Add(file.Diff, file.Parents)
			for _, run := range file.Credited {
				s.Written = append(s.Written, Contribution{Commit: i, Path: file.Diff.New.Path, Source: run.Source, Lines: run.Count, first: first + run.Offset})
			}
		}
	}
	s.followRenames(outlines)
	if len(s.Written) == 0 && !q.hasNotes(ctx) {
		s.Caveats = append(s.Caveats, q.NoNotes())
	}
	if q.shallow() {
		s.Caveats = append(s.Caveats, shallowClone())
	}
	return s, q.countSurviving(ctx, s, &history)
}

func (s *Survey) followRenames(outlines map[string]outline) {
	final, next := map[string]string{}, len(s.Written)-1
	for i, commit := range slices.Backward(s.Commits) {
		for ; next >= 0 && s.Written[next].Commit == i; next-- {
			if name, renamed := final[s.Written[next].Path]; renamed {
				s.Written[next].Path = name
			}
		}
		earlier := map[string]string{} // two files may swap names
		for _, file := range outlines[commit.ID].Files {
			if from, to := file.Diff.Old.Path, file.Diff.New.Path; from != "" && from != to {
				if earlier[from] = to; final[to] != "" {
					earlier[from] = final[to]
				}
			}
		}
		for from, to := range earlier {
			final[from] = to
		}
	}
}

// countSurviving counts a line once, also if a formatter has split it.
func (q *Query) countSurviving(ctx context.Context, s *Survey, history *descent.History) error {
	tree, err := q.repo.Command(ctx, "ls-tree", "-r", "-z", "--full-tree", s.Head).Output()
	counted := map[int]bool{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(string(tree), "\x00"), "\x00") {
		info, path, _ := strings.Cut(entry, "\t")
		for _, line := range history.Lines(descent.Version{Path: path, Blob: info[strings.LastIndexByte(info, ' ')+1:]}) {
			i := sort.Search(len(s.Written), func(i int) bool { return s.Written[i].first > line }) - 1
			if i >= 0 && line < s.Written[i].first+s.Written[i].Lines && !counted[line] {
				s.Written[i].Surviving++
				counted[line] = true
			}
		}
	}
	return err
}
