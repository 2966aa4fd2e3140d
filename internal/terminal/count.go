package terminal

import "strconv"

// Count returns a number with its noun, which takes an "s" unless the number is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
