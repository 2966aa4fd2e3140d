package pathname

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Composed returns a path in one Unicode form: macOS hands out both.
func Composed(name string) string { return norm.NFC.String(name) }

// Forms returns a path as given, and in any other Unicode form that it has.
func Forms(name string) []string {
	forms := []string{name}
	for _, form := range [...]string{Composed(name), norm.NFD.String(name)} {
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return forms
}

// Folded is the same for all the spellings that any file system takes for one path.
func Folded(name string) string { return strings.ToLower(Composed(name)) }

// Within is [Below] as this system's disks see it. The part that it returns is composed.
func Within(folder, name string) (string, bool) {
	return below(strings.TrimSuffix(Composed(folder), "/"), Composed(name), runtime.GOOS == "darwin")
}

// Spellings are the ways in which git spells some paths, by their [Folded] form.
type Spellings map[string][]string

// Add enters a relative path and the folders above it.
func (s Spellings) Add(name string) {
	for name = Composed(name); name != "" && name != "." && name != "/"; name = path.Dir(name) {
		if key := Folded(name); !slices.Contains(s[key], name) {
			s[key] = append(s[key], name)
		}
	}
}

// Of returns git's spelling of a path. If git has none or several, the path stays as it is.
func (s Spellings) Of(name string) string {
	if len(s) > 0 {
		if known := s[Folded(name)]; len(known) == 1 {
			return known[0]
		}
	}
	return name
}
