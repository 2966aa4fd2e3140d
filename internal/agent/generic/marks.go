package generic

import (
	"strings"
	"unicode"
)

const colons = ":："

// heading returns the text of a Markdown heading of any level.
func heading(line string) (string, bool) {
	const codeIndent = "    "
	marked := strings.TrimLeft(line, " ")
	text := strings.TrimLeft(marked, "#")
	if text == marked || strings.HasPrefix(line, codeIndent) {
		return "", false
	}
	text = strings.TrimSpace(text)
	if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") {
		text = strings.TrimSpace(open)
	}
	return text, true
}

func isDocumentTitle(line string) bool {
	text, _ := heading(line)
	return strings.EqualFold("# "+text, documentTitle)
}

// stepTitle reads a line such as "## Step 2: title", of which any part may be bold.
func stepTitle(line string) (string, bool) {
	const word = "step"
	text, _ := heading(line)
	if strings.HasPrefix(text, "**") {
		text = strings.Replace(text, "**", "", 2)
	}
	if len(text) < len(word) || !strings.EqualFold(text[:len(word)], word) {
		return "", false
	}
	numbered := strings.TrimSpace(text[len(word):])
	title := strings.TrimLeftFunc(numbered, unicode.IsDigit)
	if title == numbered {
		return "", false
	}
	for _, dash := range [...]string{"- ", "– ", "— "} {
		title = strings.TrimPrefix(strings.TrimSpace(title), dash)
	}
	return unescapeLine(strings.TrimSpace(strings.TrimLeft(title, colons+".) "))), true
}

// field reads "key: value", also as a list item, with a bold key or with a full-width
// colon. The key is in lower case, and empty if there is no colon.
func field(text string) (key, value string) {
	colon := strings.IndexAny(text, colons)
	if colon < 0 {
		return "", ""
	}
	key, value = text[:colon], strings.TrimPrefix(strings.TrimPrefix(text[colon:], ":"), "：")
	if strings.Count(key, "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	return strings.ToLower(strings.TrimSpace(strings.Trim(strings.TrimSpace(key), "-*+ \t"))), strings.TrimSpace(value)
}

// isOtherField tells a line such as "branch: main" or "**Author:** Ann" from prose that
// has a colon, such as "KeyError: price" or an address.
func isOtherField(line string) bool {
	key, rest, found := strings.Cut(strings.ReplaceAll(line, "：", ": "), ":")
	if key = strings.TrimPrefix(key, "- "); strings.HasPrefix(key, "**") {
		return found
	}
	return key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_-") == "" && strings.HasPrefix(rest, " ")
}

// isBreak reports whether a line is blank or a rule.
func isBreak(line string) bool { return strings.Trim(strings.TrimSpace(line), "-=*_") == "" }

// unwrap joins the lines of a paragraph. Chinese and Japanese are wrapped without a space.
func unwrap(lines []string) string {
	var text strings.Builder
	endsUnspaced := false
	for _, line := range lines {
		runes := []rune(strings.TrimSpace(line))
		if len(runes) == 0 {
			continue
		}
		if text.Len() > 0 && (!endsUnspaced || !isUnspaced(runes[0])) {
			text.WriteByte(' ')
		}
		text.WriteString(string(runes))
		endsUnspaced = isUnspaced(runes[len(runes)-1])
	}
	return text.String()
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("，。、：；！？（）「」ー", r)
}

// commitsIn returns the commit ids that a value starts with.
func commitsIn(value string) (commits []string) {
	const minLength, maxLength = 4, 64
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",，、;；[]（"+quotes, r) }
	for id := range strings.FieldsFuncSeq(strings.ToLower(value), separates) {
		if len(id) < minLength || len(id) > maxLength || strings.Trim(id, "0123456789abcdef") != "" {
			break
		}
		commits = append(commits, id)
	}
	return commits
}

const quotes = "`\"'“”"
