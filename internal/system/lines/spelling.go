package lines

import (
	"path"
	"strings"
)

// respell returns a line with one spelling for the literals that formatters
// respell: 0XFF, #FFF, 1E5, .5, 5. and the prefixes of Python's strings. It keeps
// trailing zeros, which matter in a version.
func respell(line string) string {
	var text strings.Builder
	done := 0
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && isWordByte(line[end]) {
			end++
		}
		if end > start {
			if word := spelling(line[:start], line[start:end], line[end:]); word != line[start:end] {
				text.WriteString(line[done:start] + word)
				done = end
			}
			start = end
		}
	}
	if done == 0 {
		return line
	}
	return text.String() + line[done:]
}

func spelling(before, word, after string) string {
	const digits, hexDigits = "0123456789", "0123456789abcdefABCDEF"
	last, next := before[max(0, len(before)-1):], after[:min(1, len(after))]
	switch {
	case word == "0" && (last == ".") != (next == "."):
		return ""
	case '0' <= word[0] && word[0] <= '9':
		if letters := strings.Trim(word, digits); letters == "E" || letters == "J" || len(word) > 2 && strings.EqualFold(word[:2], "0x") {
			return strings.ToLower(word)
		}
	case len(word) == 1 && (next == `"` || next == "'") && last != next:
		switch word {
		case "u", "U":
			return ""
		case "F", "B":
			return strings.ToLower(word)
		}
	}
	if last == "#" && strings.Trim(word, hexDigits) == "" {
		return strings.ToLower(word)
	}
	return word
}

// EssenceIn returns [Essence] for the lines of a file. In Markdown, it also has
// one kind of list marker and one of emphasis.
func EssenceIn(file string) func(string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".markdown":
		return markdownEssence
	}
	return Essence
}

func markdownEssence(line string) string {
	marker, rest, spaced := strings.Cut(strings.TrimSpace(line), " ")
	switch suffix := strings.TrimLeft(marker, "0123456789"); {
	case !spaced:
	case marker == "*" || marker == "+":
		line = "-" + rest
	case suffix != marker && (suffix == "." || suffix == ")"):
		line = "1." + rest
	}
	return strings.ReplaceAll(Essence(line), "*", "_")
}
