package source

import (
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// Text returns the text of content that is a string, a block with "text", or a
// list of those. Images and other blocks have none.
func Text(content lazyjson.Value) string {
	if content.IsObject() {
		return content.Get("text").String()
	}
	if content.IsString() {
		return content.String()
	}
	var texts []string
	for block := range content.Items() {
		if text := Text(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// Element returns what the first <tag> element in text holds.
func Element(text, tag string) (content string, found bool) {
	_, rest, opened := strings.Cut(text, "<"+tag+">")
	content, _, closed := strings.Cut(rest, "</"+tag+">")
	return strings.Clone(content), opened && closed
}

// PartID names one of several steps in the record with an id, if it has one.
func PartID(id, part string) string {
	if id == "" {
		return ""
	}
	return id + "." + part
}
