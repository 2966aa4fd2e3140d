package provenance

import (
	"iter"
	"unicode"
)

// Origin says what produced a line.
type Origin string

// The origins. A change of white space alone never changes one.
const (
	// Agent is text that a tool call wrote, white space and formatters aside.
	Agent Origin = "agent"
	// Edited is a line that an agent wrote and something else then changed.
	Edited Origin = "edited"
	// Command is the product of a command that the agent ran.
	Command Origin = "command"
	// Other is a line that its commit's note does not explain. It is no proof
	// that a person wrote the line.
	Other Origin = "other"
	// Unrecorded is a line of a commit that has no note.
	Unrecorded Origin = "unrecorded"
	// Context occurs only inside a [Claim]: it marks unchanged neighbours, which
	// help to find the claimed lines again after a rewrite.
	Context Origin = "context"
)

// Credited reports whether the origin names an agent's session and call.
func (o Origin) Credited() bool {
	return o == Agent || o == Edited || o == Command
}

// Evidence names the reason for crediting a line. Readers must accept values
// that they do not know.
type Evidence string

// The kinds of evidence, strongest first.
const (
	EvidenceExact     Evidence = "exact"     // the call's text, in the place where the call put it
	EvidenceFormatted Evidence = "formatted" // the call's text, laid out differently
	EvidenceMoved     Evidence = "moved"     // the call's text, since moved to another file or place
	EvidenceObserved  Evidence = "observed"  // the agent logged what its command changed
	EvidenceBlock     Evidence = "block"     // a blank line or bracket inside the call's block
	EvidenceSimilar   Evidence = "similar"   // most of the call's line, in its place
	EvidenceInferred  Evidence = "inferred"  // the command is known to write this file
)

// A Source is what produced a line. Only Origin is set unless it is credited.
type Source struct {
	Origin   Origin
	Agent    string
	Session  string
	Call     string
	Model    string
	Evidence Evidence
}

// A Change is what a commit does to one file. Lines have no "\n".
type Change struct {
	Path     string // the new path, or the old one of a deleted file
	OldPath  string // empty for a new file
	Blob     string // empty for a deleted file
	OldBlob  string
	Old, New []string // the whole file before and after; nil if the content is unchanged or skipped
	Added    []int    // ascending indexes into New, as git's own diff has them
	Removed  []int    // ascending indexes into Old
	Skipped  string   // why there are no lines: a binary or very large file, a submodule
}

// A Claim says what produced the lines that a commit added to one file.
type Claim struct {
	Path    string
	Blob    string // the version of the file that Runs describe; empty for a deleted file
	Runs    []Run  // in line order
	Deleted []Deletion
}

// contextLines is how many unclaimed neighbours a claim keeps on each side.
const contextLines = 2

// newClaim records the credited ones of sources, which come with their indexes
// in change.New, in order.
func newClaim(change Change, sources iter.Seq2[int, Source]) Claim {
	claim := Claim{Path: change.Path, Blob: change.Blob}
	next := 0 // the line after the last one recorded
	add := func(from, to int, source Source) {
		for j := max(from, next); j < min(to, len(change.New)); j++ {
			if last := len(claim.Runs) - 1; last < 0 || j != next || claim.Runs[last].Source != source {
				claim.Runs = append(claim.Runs, Run{Line: j + 1, Source: source})
			}
			run := &claim.Runs[len(claim.Runs)-1]
			run.Prints, next = append(run.Prints, FingerprintOf(change.New[j])), j+1
		}
	}
	context, reach := Source{Origin: Context}, 0
	for j, source := range sources {
		if source.Origin.Credited() {
			add(next, min(reach, j), context)
			add(j-contextLines, j, context)
			add(j, j+1, source)
			reach = next + contextLines
		}
	}
	add(next, reach, context)
	return claim
}

// An entry is what a claim says of one line.
type entry struct {
	print Fingerprint
	Source
}

// entries yields the lines that the claim describes, by their index in its blob.
func (c Claim) entries() iter.Seq2[int, entry] {
	return func(yield func(int, entry) bool) {
		for _, run := range c.Runs {
			for i, print := range run.Prints {
				if !yield(run.Line-1+i, entry{print, run.Source}) {
					return
				}
			}
		}
	}
}

// A Run is a stretch of neighbouring lines with one source.
type Run struct {
	Line   int           // of the first line, from 1
	Prints []Fingerprint // one a line
	Source
}

// A Deletion counts the lines that one call removed from a file.
type Deletion struct {
	Lines int
	Source
}

// A Fingerprint identifies a line's text, white space aside.
type Fingerprint uint32

// FingerprintOf returns the 32-bit FNV-1a hash of line's bytes, without ASCII
// white space.
func FingerprintOf(line string) Fingerprint {
	hash := uint32(2166136261)
	for i := range len(line) {
		if b := line[i]; b > unicode.MaxASCII || !unicode.IsSpace(rune(b)) {
			hash = (hash ^ uint32(b)) * 16777619
		}
	}
	return Fingerprint(hash)
}
