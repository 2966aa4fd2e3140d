package lines

import (
	"cmp"
	"path"
	"strings"
)

// respell returns a line with one spelling for the literals that formatters
// respell: 0XFF, #FFF, 1E+5, .5, 5. and the prefixes of Python's strings. It keeps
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
			if start = end; isExponentsPlus(line, end) {
				text.WriteString(line[done:end])
				done = end + 1
			}
		}
	}
	if done == 0 {
		return line
	}
	return text.String() + line[done:]
}

// isExponentsPlus reports whether a line has at i the needless sign of 1e+5.
func isExponentsPlus(line string, i int) bool {
	return i >= 2 && i+1 < len(line) && line[i] == '+' && line[i-1]|0x20 == 'e' && isDigit(line[i-2]) && isDigit(line[i+1])
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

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
// one kind of list marker and one of emphasis; where Prettier rules, no trailing zeros;
// and in a notebook, one way to store a cell.
func EssenceIn(file string) func(string) string {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".markdown":
		return markdownEssence
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro", ".css", ".scss", ".less":
		return func(line string) string { return Essence(withoutTrailingZeros(line)) }
	case ".ipynb":
		return notebookEssence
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

// notebookEssence is the same for a cell's source as one string and as a list of lines.
func notebookEssence(line string) string {
	if strings.TrimSpace(line) == `"source": [` {
		return "source:"
	}
	return Essence(strings.ReplaceAll(line, `\n`, ""))
}

// withoutTrailingZeros shortens 0.20 and 1.0px. In a string or a comment, 1.10 may be a version.
func withoutTrailingZeros(line string) string {
	var text strings.Builder
	done, quote := 0, byte(0)
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case b == '\\':
			i++
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"' || b == '\'' || b == '`':
			quote = b
		case strings.HasPrefix(line[i:], "//") || strings.HasPrefix(line[i:], "/*"):
			i = len(line)
		case isDigit(b) || b == '.':
			end := len(line) - len(strings.TrimLeft(line[i:], "0123456789."))
			whole, fraction, _ := strings.Cut(line[i:end], ".")
			if strings.HasSuffix(fraction, "0") && !strings.Contains(fraction, ".") && (i == 0 || !isWordByte(line[i-1])) {
				text.WriteString(line[done:i] + strings.TrimSuffix(cmp.Or(whole, "0")+"."+strings.TrimRight(fraction, "0"), "."))
				done = end
			}
			i = end - 1
		}
	}
	return text.String() + line[done:]
}
