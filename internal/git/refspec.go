package git

import "strings"

// FetchedTo returns the ref in which a remote's fetch refspecs keep one of its refs, or "".
func FetchedTo(refspecs []string, ref string) string {
	local := ""
	for _, refspec := range refspecs {
		source, destination, _ := strings.Cut(strings.TrimLeft(refspec, "+^"), ":")
		prefix, suffix, isPattern := strings.Cut(source, "*")
		middle, starts := strings.CutPrefix(ref, prefix)
		middle, ends := strings.CutSuffix(middle, suffix)
		switch {
		case !starts || !ends || !isPattern && middle != "":
		case strings.HasPrefix(refspec, "^"):
			return ""
		case local == "":
			local = strings.Replace(destination, "*", middle, 1)
		}
	}
	return local
}
