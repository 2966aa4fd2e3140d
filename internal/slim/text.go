package slim

import (
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/system/lines"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

const ellipsis = "…"

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

// shortenFolder writes prefix for a folder at the start of a path, and alone
// for the folder itself.
func shortenFolder(text, folder, prefix, alone string) string {
	if len(folder) < 2 {
		return text
	}
	if pathname.HasDrive(folder) {
		text = strings.ReplaceAll(text, strings.ReplaceAll(folder, "/", `\`), folder)
	}
	inName := func(edge string) bool { return edge == "-" || !lines.Trivial(edge) && edge[0] < utf8.RuneSelf }
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found && out.Len() == 0 {
			return text
		}
		out.WriteString(before)
		next, second := after[:min(1, len(after))], after[min(1, len(after)):min(2, len(after))]
		switch {
		case !found:
			return out.String()
		case inName(next) || next == "." && inName(second) || inName(before[max(0, len(before)-1):]):
			out.WriteString(folder)
		case (next == "/" || next == `\`) && second > " ":
			out.WriteString(prefix)
			after = after[1:]
		default:
			out.WriteString(alone)
		}
		text = after
	}
}
