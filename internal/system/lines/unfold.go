package lines

import "strings"

// Unfold links the pieces of an old line that a formatter broke up, where some
// of its pieces were changed too, so that [Pairing.Reflow] finds no equal text.
func (p *Pairing) Unfold() {
	essences, tries := map[int]string{}, map[int]int{} // of old lines
	for gap := range p.Gaps() {
		for j := gap.New0; j < gap.New1; j++ {
			word := firstWord(p.New.Lines[j])
			for i := gap.Old0; word != "" && i < min(gap.Old1, gap.Old0+maxShift); i++ {
				if firstWord(p.Old.Lines[i]) != word {
					continue
				}
				if _, known := essences[i]; !known {
					essences[i] = Essence(p.Old.Lines[i])
				}
				if tries[i] == maxStarts || !strings.HasPrefix(essences[i], Essence(p.New.Lines[j])) {
					continue
				}
				tries[i]++
				pieces := piecesOf(essences[i], p.New.Lines[j:gap.New1])
				if pieces != nil && !RegroupedLines(p.Old.Lines[i:i+1], p.New.Lines[j:j+pieces[len(pieces)-1]+1]) {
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

// piecesOf returns the indexes of the lines that spell most of an essence, in
// order, or nil.
func piecesOf(rest string, lines []string) (pieces []int) {
	const maxMisses, minPiece = 3, 4
	size, covered, misses := len(rest), 0, 0
	for n := 0; n < len(lines) && rest != "" && misses <= maxMisses; n++ {
		piece := Essence(lines[n])
		at := strings.Index(rest, piece)
		switch {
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
