package provenance

import core "github.com/git-ctx/ctx/internal/provenance"

// A Change is what a commit does to one file. Path and Blob name the new version,
// and OldPath and OldBlob the old one, which are empty for a new file. Old and New
// are all the lines of each, without "\n". Added holds ascending indexes into New,
// and Removed into Old.
type Change = core.Change

// A Claim says what produced the lines that a commit added to the file at Path.
// Its Runs are in line order, and describe the version that Blob names.
type Claim = core.Claim

// A Run is a stretch of neighbouring lines with one Source. Line is the number of
// the first, from 1, and Prints has a fingerprint for each.
type Run = core.Run

// A Source is what produced a line. Its Origin is always set. If that is credited,
// so are the Agent, the ids of the Session and the Call, the Model and the Evidence.
type Source = core.Source

// Origin says what produced a line. Its method Credited reports whether it is
// [Agent], [Edited] or [Command].
type Origin = core.Origin

// The origins. A change of white space alone never changes one.
const (
	Agent      = core.Agent      // text that a tool call wrote
	Edited     = core.Edited     // written by an agent, and then changed by something else
	Command    = core.Command    // the product of a command that the agent ran
	Other      = core.Other      // not explained, which is no proof that a person wrote it
	Unrecorded = core.Unrecorded // in a commit that has no note
	Context    = core.Context    // only in a Claim: a neighbour that helps to find the lines again
)

// Evidence names the reason for crediting a line, such as "exact" or "moved".
// docs/internals/attribution.md lists the values, and later releases may add some.
type Evidence = core.Evidence

// A Fingerprint identifies a line's text, white space aside.
type Fingerprint = core.Fingerprint

// FingerprintOf returns the 32-bit FNV-1a hash of a line without its ASCII white space.
func FingerprintOf(line string) Fingerprint { return core.FingerprintOf(line) }

// Resolve returns the source of each line of change.New, by its index. A line that
// the change does not add, or that nothing explains, is [Other]. The claims may be
// about another version of the file, as they are after a rebase.
func Resolve(change Change, claims []Claim) []Source { return core.Resolve(change, claims) }
