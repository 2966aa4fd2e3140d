package lines

import "strings"

// Unfold links the pieces of an old line that a formatter broke up, where some
// of its pieces were changed too, so that [Pairing.Reflow] finds no equal text.
func (p *Pairing) Unfold() {
	for gap := range p.Gaps() {
		for j := gap.New0; j < gap.New1; j++ {
			word := firstWord(p.New.Lines[j])
			for i := gap.Old0; word != "" && i < min(gap.Old1, gap.Old0+maxShift); i++ {
				if firstWord(p.Old.Lines[i]) != word {
					continue
				}
				if pieces := piecesOf(p.Old.Lines[i], p.New.Lines[j:gap.New1]); pieces != nil {
					for _, n := range pieces {
						p.link(j+n, Link{Reflowed, i, i + 1})
					}
					gap.Old0, j = i+1, j+pieces[len(pieces)-1]
					break
				}
			}
		}
	}
}

// piecesOf returns the indexes of the lines that spell most of whole, in order
// and starting with the first, or nil.
func piecesOf(whole string, lines []string) (pieces []int) {
	const maxMisses, minPiece = 3, 4
	rest := Essence(whole)
	size, covered, misses := len(rest), 0, 0
	for n := 0; n < min(len(lines), maxGroup) && rest != "" && misses <= maxMisses; n++ {
		piece := Essence(lines[n])
		at := strings.Index(rest, piece)
		switch {
		case n == 0 && at != 0:
			return nil
		case piece == "":
		case at == 0 || at > 0 && len(piece) >= minPiece:
			pieces, covered, misses, rest = append(pieces, n), covered+len(piece), 0, rest[at+len(piece):]
		default:
			misses++
		}
	}
	if len(pieces) < 2 || float64(covered) < minLikeness*float64(size) {
		return nil
	}
	return pieces
}
