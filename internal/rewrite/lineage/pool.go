package lineage

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/git-ctx/ctx/internal/provenance"
)

// An author is what produced some lines of an old commit. Its Source is not
// credited if that was a person.
type author struct {
	commit *Commit
	provenance.Source
}

// A line is a line of an old version of a file.
type line struct {
	number int // from 1
	print  provenance.Fingerprint
	author int // an index into the pool's authors; 0 if the line is older than the pool
}

// A version is one content of a file. That of a commit which is gone has gaps.
type version struct {
	blob  string
	lines []line
	text  []string // nil if the commit is gone
}

// A removal is what an old commit took out of one file.
type removal struct {
	commit    *Commit
	blob      string
	prints    []provenance.Fingerprint
	deletions []provenance.Deletion
}

type written struct {
	author int
	print  provenance.Fingerprint
}

// A pool is what old commits wrote, as the last of them left it.
type pool struct {
	authors  []author
	indexes  map[author]int
	versions map[string][]version // by path; a file has several where the commits do not follow each other
	removals map[string][]removal
	// unspent counts the lines that no new commit has taken yet.
	unspent map[written]int
}

func newPool(commits []*Commit) *pool {
	p := &pool{
		authors: []author{{}}, indexes: map[author]int{},
		versions: map[string][]version{}, removals: map[string][]removal{}, unspent: map[written]int{},
	}
	for _, commit := range parentsFirst(commits) {
		if !commit.Loaded {
			p.addClaims(commit)
			continue
		}
		claims := provenance.Distribute(commit.Changes, commit.Note.Files())
		for _, change := range commit.Changes {
			p.addChange(commit, change, claims[change.Path])
		}
	}
	for _, versions := range p.versions {
		for _, v := range versions {
			for _, l := range v.lines {
				if l.author != 0 {
					p.unspent[written{l.author, l.print}]++
				}
			}
		}
	}
	return p
}

func (p *pool) indexOf(commit *Commit, source provenance.Source) int {
	a := author{commit, source}
	if p.indexes[a] == 0 {
		p.indexes[a], p.authors = len(p.authors), append(p.authors, a)
	}
	return p.indexes[a]
}

func (p *pool) addClaims(commit *Commit) {
	for _, claim := range commit.Note.Files() {
		v := version{blob: claim.Blob}
		for _, run := range claim.Runs {
			index := 0
			if run.Origin.Credited() {
				index = p.indexOf(commit, run.Source)
			}
			for i, print := range run.Prints {
				v.lines = append(v.lines, line{run.Line + i, print, index})
			}
		}
		p.versions[claim.Path] = append(p.versions[claim.Path], v)
		p.removals[claim.Path] = append(p.removals[claim.Path], removal{commit: commit, blob: claim.Blob, deletions: claim.Deleted})
	}
}

func (p *pool) addChange(commit *Commit, change provenance.Change, claims []provenance.Claim) {
	if from := cmp.Or(change.OldPath, change.Path); from != change.Path {
		p.versions[change.Path], p.removals[change.Path] = p.versions[from], p.removals[from]
		delete(p.versions, from)
		delete(p.removals, from)
	}
	p.removals[change.Path] = append(p.removals[change.Path], removalOf(commit, change, claims))
	if change.Blob == change.OldBlob {
		return
	}
	// A merge's change does not say where its other lines were.
	var before []line
	versions := p.versions[change.Path]
	if i := slices.IndexFunc(versions, func(v version) bool { return v.blob == change.OldBlob }); i >= 0 && len(commit.Parents) < 2 {
		before = versions[i].lines
		versions = slices.Delete(versions, i, i+1)
	}
	p.versions[change.Path] = append(versions, version{change.Blob, p.linesAfter(commit, change, claims, before), change.New})
}

func removalOf(commit *Commit, change provenance.Change, claims []provenance.Claim) removal {
	r := removal{commit: commit, blob: change.Blob}
	for _, i := range change.Removed {
		r.prints = append(r.prints, provenance.FingerprintOf(change.Old[i]))
	}
	if slices.ContainsFunc(claims, func(claim provenance.Claim) bool { return len(claim.Deleted) > 0 }) {
		r.deletions = provenance.Reclaim(change, claims).Deleted
	}
	return r
}

// linesAfter applies a change to the lines of its old version, if those are known.
func (p *pool) linesAfter(commit *Commit, change provenance.Change, claims []provenance.Claim, before []line) []line {
	older := make([]int, len(change.Old))
	for _, l := range before {
		if l.number <= len(older) {
			older[l.number-1] = l.author
		}
	}
	var respaced map[int]int
	if before != nil {
		respaced = provenance.Respaced(change)
	}
	sources := provenance.Resolve(change, claims)
	lines := make([]line, len(change.New))
	added, removed, next := change.Added, change.Removed, 0
	for j, text := range change.New {
		lines[j] = line{number: j + 1, print: provenance.FingerprintOf(text)}
		if len(added) > 0 && added[0] == j {
			if from, same := respaced[j]; same && !sources[j].Origin.Credited() {
				lines[j].author = older[from]
			} else {
				lines[j].author = p.indexOf(commit, sources[j])
			}
			added = added[1:]
			continue
		}
		for len(removed) > 0 && removed[0] == next {
			removed, next = removed[1:], next+1
		}
		if next < len(older) {
			lines[j].author, next = older[next], next+1
		}
	}
	return lines
}

// place returns the index of each added line's author, or 0, going by the
// versions at some paths. Each author poses as a call, people too, so that
// [provenance.Resolve] weighs them all.
func (p *pool) place(change provenance.Change, paths []string) []int {
	var claims []provenance.Claim
	for _, path := range paths {
		for _, v := range p.versions[path] {
			claims = append(claims, provenance.Claim{Path: change.Path, Blob: v.blob, Runs: p.runsOf(v)})
		}
	}
	indexes := make([]int, len(change.New))
	for j, source := range provenance.Resolve(change, claims) {
		if source.Call != "" {
			indexes[j], _ = strconv.Atoi(source.Call) // runsOf wrote it
		}
	}
	return indexes
}

func (p *pool) runsOf(v version) []provenance.Run {
	var runs []provenance.Run
	for i, l := range v.lines {
		if i == 0 || l.author != v.lines[i-1].author || l.number != v.lines[i-1].number+1 {
			source := provenance.Source{Origin: provenance.Context}
			if l.author != 0 {
				source = provenance.Source{Origin: provenance.Agent, Session: p.authors[l.author].Session, Call: strconv.Itoa(l.author)}
			}
			runs = append(runs, provenance.Run{Line: l.number, Source: source})
		}
		runs[len(runs)-1].Prints = append(runs[len(runs)-1].Prints, l.print)
	}
	return runs
}

// spend reports whether an author has such a line left, and takes it.
func (p *pool) spend(author int, text string) bool {
	key := written{author, provenance.FingerprintOf(text)}
	if p.unspent[key] == 0 {
		return false
	}
	p.unspent[key]--
	return true
}
