package render

import (
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Publication writes the records that a sync would publish as they are
// stored: a summary could hide something.
func (p Page) Publication(publication notes.Publication) {
	section := func(title string, note *notes.Note) {
		p.Printf("%s\n", p.paint(terminal.Yellow, title))
		for _, record := range note.Records() {
			p.Printf("    %s\n", terminal.Escape(record.Line))
		}
	}
	for _, commit := range slices.Sorted(maps.Keys(publication.Notes)) {
		section("commit "+commit, publication.Notes[commit])
	}
	if publication.Tombstones.Len() > 0 {
		section("tombstones", publication.Tombstones)
	}
}
