package lineage

import (
	"slices"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Rewrite is old commits, and the new ones that may have their lines.
type Rewrite struct {
	// Replaced are known to have become the heirs. What none of their lines takes
	// elsewhere is kept, even a session whose lines are all gone.
	Replaced []*Commit
	// Candidates pass on their notes only to an heir that has some of their change.
	Candidates []*Commit
	// Doubtful means that the candidates may have been thrown away, so that a
	// line or two in common prove nothing.
	Doubtful bool
	// Picked means that the candidates may be copies of each other, so that half of any one will do.
	Picked bool
	// Partial means that the old commits' other lines may be in commits that are
	// not known, such as upstream's. An heir then gets no session whose lines it lacks.
	Partial bool
	// Earlier are heirs whose notes are settled. Their lines are taken.
	Earlier []*Commit
	// Heirs are in order, each with the note that was recorded for it alone.
	Heirs []*Commit
	// Reexamined lets an heir's own note explain the lines of an old commit that has none.
	Reexamined bool
	// WorkTree, if not nil, reads a file that may hold lines for a later commit.
	WorkTree func(path string) []string
}

// A Result is what comes of a [Rewrite].
type Result struct {
	Heirs []Inheritance
	// Uncommitted are the paths at which the work tree has agents' lines that no heir took.
	Uncommitted []string
}

// An Inheritance is an heir's whole note.
type Inheritance struct {
	Commit string
	Note   *notes.Note
	From   []string // the old commits that have a part in it
	Novel  bool     // it has lines that nothing explains, and that they did not have
}

// A division is a pool, shared out.
type division struct {
	Rewrite
	*pool
	old         []*Commit
	before      map[*Commit]int // lines that each old commit had for the heirs
	shares      []*share        // of the heirs
	uncommitted *share
	placed      map[session]bool // with an heir, an earlier one or the work tree
	former      map[session]bool // with lines in the old commits
}

// Inherit builds the heirs' notes.
func (r Rewrite) Inherit() Result {
	d, paths := r.divide()
	if r.Doubtful && len(r.Candidates) > 0 && !d.convincing() {
		r.Candidates = nil
		d, paths = r.divide()
	}
	result := Result{Uncommitted: paths}
	for i := range r.Heirs {
		result.Heirs = append(result.Heirs, d.inheritance(i))
	}
	return result
}

func (r Rewrite) divide() (d division, uncommitted []string) {
	d = division{Rewrite: r, old: parentsFirst(slices.Concat(r.Replaced, r.Candidates)), uncommitted: newShare(), placed: map[session]bool{}}
	d.pool, d.former = newPool(d.old), map[session]bool{}
	for _, a := range d.authors {
		d.former[sessionOf(a.Source)] = true
	}
	renamed := d.renames(slices.Concat(r.Earlier, r.Heirs), func(path string) bool { return r.WorkTree != nil && r.WorkTree(path) != nil })
	var all []*share
	for _, commit := range r.Earlier {
		all = append(all, d.take(commit.Changes, renamed))
	}
	d.before = d.countUnspent()
	for _, heir := range r.Heirs {
		d.shares = append(d.shares, d.take(heir.Changes, renamed))
	}
	if r.WorkTree != nil {
		d.uncommitted, uncommitted = d.takeUncommitted(r.WorkTree)
	}
	for _, s := range append(slices.Concat(all, d.shares), d.uncommitted) {
		for name := range s.sessions {
			d.placed[name] = true
		}
	}
	return d, uncommitted
}

// convincing reports whether half of what the candidates wrote is still around,
// or a sizeable whole: most of one commit, or one of its files. A few lines are
// not enough, since whoever starts a piece of work again repeats some.
// Commits that wrote nothing must have left a file as it is now.
func (d division) convincing() bool {
	lines, total, sameFile := 0, 0, false
	for _, commit := range d.Candidates {
		var found Overlap
		for _, s := range append(slices.Clone(d.shares), d.uncommitted) {
			if overlap := s.from[commit]; overlap != nil {
				found.Lines, found.Bytes = found.Lines+overlap.Lines, found.Bytes+overlap.Bytes
				found.SameFile = found.SameFile || overlap.SameFile
			}
		}
		if (found.Ample() || d.Picked && found.Lines > 0) && (found.SameFile || 2*found.Lines >= d.before[commit]) {
			return true
		}
		lines, total, sameFile = lines+found.Lines, total+d.before[commit], sameFile || found.SameFile
	}
	return 2*lines >= total && (total > 0 || sameFile)
}

// mainHeir returns the index of the heir that keeps an old commit's sessions
// whose lines went nowhere, or -1.
func (d division) mainHeir(old *Commit) int {
	if i := slices.IndexFunc(d.shares, func(s *share) bool { return s.from[old] != nil }); i >= 0 {
		return i
	}
	if slices.Contains(d.Replaced, old) {
		return 0
	}
	if len(d.Earlier) > 0 || d.before[old] > 0 || !old.Loaded {
		return -1
	}
	// Within a squash, later commits overwrote what it added, or it only took out earlier ones' lines.
	return slices.IndexFunc(d.shares, func(s *share) bool {
		elsewhere := func(change provenance.Change) bool { return s.authors[change.Path] == nil }
		return len(s.from) > 0 && (addsLines(old) || !slices.ContainsFunc(old.Changes, elsewhere))
	})
}
