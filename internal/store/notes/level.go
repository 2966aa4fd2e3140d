package notes

import "fmt"

// A Level says how much of a note is shared.
type Level string

// The sharing levels. Each includes the one before.
const (
	Lines   Level = "lines"   // ids, paths and origins
	Prompts Level = "prompts" // the prompts, title and closing messages too, and the part of one that a prompt took up
	Full    Level = "full"    // the steps and tokens too
)

// ParseLevel returns the level of a name.
func ParseLevel(name string) (Level, error) {
	if level := Level(name); level == Lines || level == Prompts || level == Full {
		return level, nil
	}
	return "", fmt.Errorf("%q is not a sharing level: use full, prompts or lines", name)
}

// Shared returns the records that may leave the machine at a level. Tombstones
// always may, and what this version does not understand only at [Full].
func (n *Note) Shared(level Level) *Note {
	return n.Filter(func(r Record) bool {
		switch {
		case r.is(KindTombstone):
			return true
		case r.is(KindSession, KindCommitter, KindFile):
			return level == Lines || level == Prompts || level == Full
		case r.is(KindPrompt, KindTitle, KindClosing, KindOffer):
			return level == Prompts || level == Full
		}
		return level == Full
	})
}
