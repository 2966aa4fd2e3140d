package agenthooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// A document is JSON with comments. It is edited as text, so that whatever an
// edit does not name stays byte for byte.
type document struct {
	text string
	bare string // text with spaces in place of its comments and trailing commas
}

const (
	byteOrderMark = "\ufeff"
	whiteSpace    = " \t\r\n"
)

func newDocument(text string) document {
	return document{text: text, bare: blankTrailingCommas(blankComments(text))}
}

func parseDocument(text string) (document, error) {
	return newDocument(text), checkObject(blankComments(text), text)
}

func parseWithTrailingCommas(text string) (document, error) {
	doc := newDocument(text)
	return doc, checkObject(doc.bare, text)
}

func checkObject(bare, text string) error {
	var root map[string]json.RawMessage
	err := json.Unmarshal([]byte(bare), &root)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if err != nil || root == nil {
		return errors.New("it is not a JSON object")
	}
	return nil
}

func blankTrailingCommas(bare string) string {
	stringOrComma := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|,\s*[\]}]`)
	return stringOrComma.ReplaceAllStringFunc(bare, func(match string) string {
		if match[0] == ',' {
			return " " + match[1:]
		}
		return match
	})
}

func blankComments(text string) string {
	bare := []byte(text)
	quoted := false
	for i := 0; i < len(text); i++ {
		length := 0
		switch rest := text[i:]; {
		case text[i] == '"':
			quoted = !quoted
		case quoted && text[i] == '\\':
			i++
		case quoted:
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case strings.HasPrefix(rest, "/*"):
			if comment, _, closed := strings.Cut(rest[2:], "*/"); closed {
				length = len(comment) + len("/**/")
			}
		case i == 0 && strings.HasPrefix(rest, byteOrderMark):
			length = len(byteOrderMark)
		}
		if length > 0 {
			copy(bare[i:], strings.Repeat(" ", length))
			i += length - 1
		}
	}
	return string(bare)
}

// get returns the value at a gjson path, or the root for "". Its Index is its
// offset in the text.
func (d document) get(path string) gjson.Result {
	if path != "" {
		return gjson.Get(d.bare, path)
	}
	root := gjson.Parse(d.bare)
	root.Raw = strings.TrimRight(root.Raw, whiteSpace)
	return root
}

// add makes a JSON value the last member of an object, or, with no key, the
// last element of an array. It follows the layout of the container.
func (d document) add(container gjson.Result, key, value string) document {
	closer := container.Index + len(container.Raw) - 1
	lastValue := len(strings.TrimRight(d.bare[:closer], whiteSpace))
	at := len(strings.TrimRight(d.text[:closer], whiteSpace))
	if key != "" {
		key = `"` + key + `": `
	}
	member := key + value
	if gap := d.text[at:closer]; strings.Contains(gap, "\n") {
		indent := gap[strings.LastIndexByte(gap, '\n')+1:] + d.indentUnit()
		var laidOut bytes.Buffer
		if json.Indent(&laidOut, []byte(value), indent, d.indentUnit()) == nil {
			member = "\n" + indent + key + laidOut.String()
		}
		if strings.Contains(gap, "\r\n") {
			member = strings.ReplaceAll(member, "\n", "\r\n")
		}
	}
	comma := ","
	if lastValue == container.Index+1 {
		comma = ""
	} else if strings.Contains(blankComments(d.text[lastValue:at]), ",") {
		comma, member = "", member+","
	}
	return newDocument(d.text[:lastValue] + comma + d.text[lastValue:at] + member + d.text[at:])
}

// indentUnit returns the indentation of the first indented key.
func (d document) indentUnit() string {
	for line := range strings.Lines(d.text) {
		if rest := strings.TrimLeft(line, " \t"); rest != line && strings.HasPrefix(rest, `"`) {
			return line[:len(line)-len(rest)]
		}
	}
	return "  "
}

// replace puts other JSON text in a value's place.
func (d document) replace(value gjson.Result, text string) document {
	return newDocument(d.text[:value.Index] + text + d.text[value.Index+len(value.Raw):])
}

// remove takes a value out of its container, with its key and one comma. A key
// must have no quotation mark in it.
func (d document) remove(value gjson.Result) document {
	start, end := value.Index, value.Index+len(value.Raw)
	if before := strings.TrimRight(d.bare[:start], whiteSpace); strings.HasSuffix(before, ":") {
		start = strings.LastIndexByte(before[:strings.LastIndexByte(before, '"')], '"')
	}
	previous := len(strings.TrimRight(d.bare[:start], whiteSpace)) - 1
	after := strings.TrimLeft(blankComments(d.text[end:]), whiteSpace)
	next := len(d.text) - len(after)
	head, tail := d.text[:start], d.text[end:]
	switch {
	case after[0] == ',':
		tail = d.text[end:next] + d.text[next+1:]
	case d.bare[previous] == ',':
		head = d.text[:previous] + d.text[previous+1:start]
	}
	// The line break before the value may be what ends a comment.
	if rest := strings.TrimLeft(tail, " \t\r"); strings.HasPrefix(rest, "\n") {
		head = strings.TrimRight(head, whiteSpace)
	}
	return newDocument(head + tail)
}

// removeIfEmpty removes a container that holds nothing, not even a comment.
func (d document) removeIfEmpty(path string) document {
	value := d.get(path)
	if !value.IsObject() && !value.IsArray() {
		return d
	}
	if strings.Trim(d.text[value.Index+1:value.Index+len(value.Raw)-1], whiteSpace) != "" {
		return d
	}
	return d.remove(value)
}
