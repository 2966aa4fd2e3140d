package source

import (
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/wording"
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

// SayBlocks adds the text and the thinking among a response's blocks, which it names by
// their place, and passes each use of a tool to call. The text is a step of the kind given.
func (b *Builder) SayBlocks(kind provenance.StepKind, id string, content lazyjson.Value, call func(part string, use lazyjson.Value)) {
	count := 0
	for block := range content.Items() {
		count++
		switch part := PartID(id, strconv.Itoa(count)); string(block.Get("type").Word()) {
		case "text":
			b.Say(kind, part, block.Get("text").String())
		case "thinking":
			b.Say(provenance.Reasoning, part, block.Get("thinking").String())
		case "tool_use", "toolCall":
			call(part, block)
		}
	}
}

// Tokens returns the counts that an object has under four keys.
func Tokens(usage lazyjson.Value, input, output, cacheRead, cacheWrite string) provenance.Tokens {
	return provenance.Tokens{
		Input: usage.Get(input).Int(), Output: usage.Get(output).Int(),
		CacheRead: usage.Get(cacheRead).Int(), CacheWrite: usage.Get(cacheWrite).Int(),
	}
}

// Uncached corrects the counts of an agent whose input includes the cached tokens.
func Uncached(tokens provenance.Tokens) provenance.Tokens {
	tokens.Input -= tokens.CacheRead + tokens.CacheWrite
	return tokens
}

// OwnTitle returns the name that an agent gave a session, or "" if it is only
// the start of the first prompt.
func OwnTitle(name, firstPrompt string) string {
	if strings.HasPrefix(wording.OneLine(firstPrompt), wording.OneLine(strings.TrimRight(name, ".…"))) {
		return ""
	}
	return name
}
