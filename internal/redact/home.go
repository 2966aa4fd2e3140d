package redact

import (
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// addHomeSpellings hides the home directory as a path of any shell, in a URL, and
// in the name of a folder that an agent has named after a path.
func (r *Redactor) addHomeSpellings(dir string) {
	dir = strings.TrimRight(strings.ReplaceAll(dir, `\`, "/"), "/")
	paths := []string{dir}
	if drive, rest, found := strings.Cut(dir, ":/"); found && len(drive) == 1 {
		posix := "/" + drive + "/" + rest
		paths = append(paths, posix, "/mnt"+posix, "/cygdrive"+posix, drive+"%3A/"+rest)
		for _, separator := range []string{`\`, `\\`} {
			paths = append(paths, strings.ReplaceAll(dir, "/", separator))
		}
	}
	for _, p := range paths {
		inURL := strings.ReplaceAll((&url.URL{Path: p}).EscapedPath(), "%253A", "%3A")
		for _, spelling := range []string{p, inURL, strings.ReplaceAll(p, " ", `\ `), strings.ReplaceAll(p, "/", `\/`), url.QueryEscape(p)} {
			r.addLiteral(spelling, literal{kind: detect.Home})
		}
	}
	if strings.Count(dir, "/") < 2 {
		return // such as /root, which names nobody
	}
	hidden := literal{kind: detect.PersonalName}
	for _, p := range paths {
		// An escape before it, as in file%3A%2F%2F, hides where the path starts.
		for _, spelling := range []string{url.QueryEscape(p), strings.ReplaceAll(url.QueryEscape(p), "+", "%20")} {
			r.addLiteral("%2F"+spelling, literal{kind: detect.PersonalName, keep: len("%2F"), part: true})
		}
		r.addLiteral(strings.ReplaceAll(url.QueryEscape(p), "+", "%20"), literal{kind: detect.Home})
	}
	r.addLiteral(strings.ReplaceAll(dir, "/", `\`), hidden) // as Windows shows a folder of WSL
	for _, name := range folderNames(dir) {
		r.addLiteral(name, hidden)
		// Without its first dash the name is like any other, but for where it stands.
		merged := strings.Join(strings.FieldsFunc(name, func(c rune) bool { return c == '-' }), "-")
		for _, before := range []string{"projects/", `projects\`, `projects\\`} {
			r.addLiteral(before+merged, literal{kind: detect.PersonalName, keep: len(before)})
		}
	}
}

// folderNames returns a path with dashes for its separators, for its dots too, and
// for all but ASCII letters and digits.
func folderNames(dir string) []string {
	names := []string{strings.NewReplacer("/", "-", ":", "-").Replace(dir), strings.NewReplacer("/", "-", ":", "-", ".", "-").Replace(dir)}
	isKept := func(c rune) bool { return c <= unicode.MaxASCII && lex.IsAlnum(byte(c)) }
	if !strings.ContainsFunc(path.Base(dir), isKept) {
		return names
	}
	var plain strings.Builder
	for _, c := range dir {
		if isKept(c) {
			plain.WriteRune(c)
		} else {
			plain.WriteString(strings.Repeat("-", max(1, utf16.RuneLen(c))))
		}
	}
	return append(names, plain.String())
}
