package web

import (
	"fmt"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// An origin is how pages show a [provenance.Origin]. Its sign and its label say
// what its colour says.
type origin struct {
	Name        provenance.Origin
	Sign, Label string
	Meaning     string
}

var origins = []origin{
	{provenance.Agent, "●", "agent", "A tool call wrote this text."},
	{provenance.Edited, "◐", "edited", "An agent wrote this line, and something else changed it before the commit."},
	{provenance.Command, "▲", "command", "A command that the agent ran made this line."},
	{provenance.Other, "○", "unexplained", "Nothing in the commit's note explains this line. That is no proof that a person wrote it."},
	{provenance.Unrecorded, "∅", "no transcript", "No session is recorded for this line's commit."},
}

// originOf takes an origin that it does not know for unrecorded.
func originOf(name provenance.Origin) origin {
	for _, o := range origins {
		if o.Name == name {
			return o
		}
	}
	return origins[len(origins)-1]
}

// A portion is the lines of one origin.
type portion struct {
	origin
	Lines    int
	X, Width string // in a bar
}

// newLegend returns the origins that have lines.
func newLegend(t query.Tally) []portion {
	var portions []portion
	percent := func(lines int) string { return fmt.Sprintf("%.2f%%", 100*float64(lines)/float64(t.Total())) }
	before := 0
	for i, lines := range []int{t.Agent, t.Edited, t.Command, t.Other, t.Unrecorded} {
		if lines > 0 {
			portions, before = append(portions, portion{origins[i], lines, percent(before), percent(lines)}), before+lines
		}
	}
	return portions
}
