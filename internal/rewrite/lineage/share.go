package lineage

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A share is what one new commit, or the work tree, takes from a pool.
type share struct {
	authors   map[string][]int // by path, one for each line
	deletions map[string][]provenance.Deletion
	from      map[*Commit]*Overlap // the old commits that have a part in it
	sessions  map[session]bool
}

// An Overlap measures the lines that an old commit wrote and a new one has.
// Blank lines do not count.
type Overlap struct {
	Lines    int
	Bytes    int  // without white space at the ends
	SameFile bool // they leave a file with the same content
}

// enoughBytes is more text than two people write alike, in one place, by chance.
const enoughBytes = 48

// Ample reports whether the overlap is too large for chance.
func (o Overlap) Ample() bool { return o.Lines >= 2 && o.Bytes >= enoughBytes }

type session = provenance.SessionName

func sessionOf(source provenance.Source) session {
	return session{Agent: source.Agent, ID: source.Session}
}

func newShare() *share {
	return &share{map[string][]int{}, map[string][]provenance.Deletion{}, map[*Commit]*Overlap{}, map[session]bool{}}
}

func (s *share) overlap(commit *Commit) *Overlap {
	if s.from[commit] == nil {
		s.from[commit] = &Overlap{}
	}
	return s.from[commit]
}

// take gives a commit's changes their share. Renamed says which old paths went where.
func (p *pool) take(changes []provenance.Change, renamed map[string]string) *share {
	s := newShare()
	for _, change := range changes {
		paths := slices.Compact(slices.Sorted(slices.Values([]string{change.Path, change.OldPath, renamed[change.Path]})))
		p.takeLines(s, change, paths)
		p.takeRemovals(s, change, paths)
	}
	return s
}

func (p *pool) takeLines(s *share, change provenance.Change, paths []string) {
	indexes := p.place(change, paths)
	for j, index := range indexes {
		if index == 0 || !p.spend(index, change.New[j]) {
			indexes[j] = 0
			continue
		}
		s.count(p.authors[index], change.New[j])
	}
	s.authors[change.Path] = indexes
	for _, path := range paths {
		for _, v := range p.versions[path] {
			p.takeReformatted(s, change, v)
		}
	}
}

// takeReformatted gives a change the agents' lines that it has only as a formatter left them.
func (p *pool) takeReformatted(s *share, change provenance.Change, v version) {
	indexes := s.authors[change.Path]
	isLeft := func(l line) bool {
		return p.authors[l.author].Origin.Credited() && p.unspent[written{l.author, l.print}] > 0 && !isFiller(l.print)
	}
	if v.text == nil || !slices.ContainsFunc(change.Added, func(j int) bool { return indexes[j] == 0 }) || !slices.ContainsFunc(v.lines, isLeft) {
		return
	}
	parts, used := provenance.Reformatted(change.Path, v.text, change.New), map[int]bool{}
	for _, j := range change.Added {
		if indexes[j] != 0 || parts[j] == nil || slices.ContainsFunc(parts[j], func(i int) bool { return !isLeft(v.lines[i]) }) {
			continue
		}
		a := p.authors[v.lines[parts[j][0]].author]
		a.Evidence = provenance.EvidenceFormatted
		indexes[j] = p.indexOf(a.commit, a.Source)
		for _, i := range parts[j] {
			used[i] = true
		}
	}
	for i := range used {
		if p.spend(v.lines[i].author, v.text[i]) {
			s.count(p.authors[v.lines[i].author], v.text[i])
		}
	}
}

func (s *share) count(a author, text string) {
	overlap := s.overlap(a.commit)
	if text = strings.TrimSpace(text); text != "" {
		overlap.Lines, overlap.Bytes = overlap.Lines+1, overlap.Bytes+len(text)
	}
	s.sessions[sessionOf(a.Source)] = true
}

// takeRemovals finds the old commits that removed the same lines, or that made
// the same change to a file without lines.
func (p *pool) takeRemovals(s *share, change provenance.Change, paths []string) {
	removed := map[provenance.Fingerprint]int{}
	for _, i := range change.Removed {
		removed[provenance.FingerprintOf(change.Old[i])]++
	}
	for _, path := range paths {
		for _, r := range p.removals[path] {
			same := 0
			for _, print := range r.prints {
				if removed[print] > 0 {
					removed[print], same = removed[print]-1, same+1
				}
			}
			// The last piece of a split leaves the file as the old commit did, whoever's lines it has.
			sameFile := r.blob == change.Blob && (s.from[r.commit] != nil || same > 0 || len(change.Added) == 0)
			if !r.commit.Loaded && (sameFile || s.from[r.commit] != nil) {
				same = len(change.Removed)
			}
			if same == 0 && !sameFile {
				continue
			}
			overlap := s.overlap(r.commit)
			overlap.SameFile = overlap.SameFile || sameFile
			s.addDeletions(change.Path, r.deletions, same)
		}
	}
}

func (s *share) addDeletions(path string, deletions []provenance.Deletion, most int) {
	for _, deletion := range deletions {
		if deletion.Lines = min(deletion.Lines, most); deletion.Lines > 0 {
			s.deletions[path], most = append(s.deletions[path], deletion), most-deletion.Lines
			s.sessions[sessionOf(deletion.Source)] = true
		}
	}
}

// takeUncommitted gives the work tree the lines that are left.
func (p *pool) takeUncommitted(read func(path string) []string) (s *share, paths []string) {
	s = newShare()
	isLeft := func(l line) bool { return p.unspent[written{l.author, l.print}] > 0 && !isFiller(l.print) }
	for _, path := range slices.Sorted(maps.Keys(p.versions)) {
		if !slices.ContainsFunc(p.versions[path], func(v version) bool { return slices.ContainsFunc(v.lines, isLeft) }) {
			continue
		}
		file := provenance.Change{Path: path, Blob: "uncommitted", New: read(path)}
		for j, text := range file.New {
			if !isFiller(provenance.FingerprintOf(text)) {
				file.Added = append(file.Added, j)
			}
		}
		p.takeLines(s, file, []string{path})
		if slices.ContainsFunc(s.authors[path], func(index int) bool { return p.authors[index].Origin.Credited() }) {
			paths = append(paths, path)
		}
	}
	return s, paths
}

func isFiller(print provenance.Fingerprint) bool {
	return print == provenance.FingerprintOf("") || print == provenance.FingerprintOf("}")
}

// renames maps each path that only the new commits change to the old path whose
// file it resembles: the file was renamed upstream, in an amend or by a filter.
func (p *pool) renames(heirs []*Commit, stillThere func(path string) bool) map[string]string {
	touched, homes := map[string]bool{}, map[provenance.Fingerprint][]string{}
	for _, heir := range heirs {
		for _, change := range heir.Changes {
			touched[change.Path], touched[change.OldPath] = true, true
			if p.versions[change.Path] == nil && p.versions[change.OldPath] == nil {
				addHomes(homes, change)
			}
		}
	}
	renamed, best := map[string]string{}, map[string]int{}
	for _, old := range slices.Sorted(maps.Keys(p.versions)) {
		if len(homes) == 0 || touched[old] || len(p.versions[old]) == 0 || stillThere(old) {
			continue
		}
		if path, votes := p.versions[old][len(p.versions[old])-1].home(homes); votes > best[path] {
			renamed[path], best[path] = old, votes
		}
	}
	return renamed
}

// maxHomes is the number of files from which a line is too common to tell them apart.
const maxHomes = 8

func addHomes(homes map[provenance.Fingerprint][]string, change provenance.Change) {
	for _, text := range change.New {
		print := provenance.FingerprintOf(text)
		if paths := homes[print]; len(paths) < maxHomes && !slices.Contains(paths, change.Path) {
			homes[print] = append(paths, change.Path)
		}
	}
}

// home returns the one file that has the most of the version's lines, if that is half of them.
func (v version) home(homes map[provenance.Fingerprint][]string) (best string, most int) {
	votes, total := map[string]int{}, 0
	for _, l := range v.lines {
		if isFiller(l.print) {
			continue
		}
		total++
		for _, path := range homes[l.print] {
			votes[path]++
		}
	}
	for path, count := range votes {
		if count > most {
			best, most = path, count
		} else if count == most {
			best = ""
		}
	}
	if best == "" || 2*most < total {
		return "", 0
	}
	return best, most
}

// countUnspent returns the number of lines that each old commit has left, blank ones aside.
func (p *pool) countUnspent() map[*Commit]int {
	counts := map[*Commit]int{}
	for key, count := range p.unspent {
		if key.print != provenance.FingerprintOf("") {
			counts[p.authors[key.author].commit] += count
		}
	}
	return counts
}

// Compare returns what a new commit has of an old one, or nil, and how many
// lines the old one wrote in all.
func Compare(old, heir *Commit) (overlap *Overlap, total int) {
	p := newPool([]*Commit{old})
	total = p.countUnspent()[old]
	return p.take(heir.Changes, p.renames([]*Commit{heir}, func(string) bool { return false })).from[old], total
}
