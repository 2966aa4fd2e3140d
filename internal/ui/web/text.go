package web

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/system/wording"
)

// clip returns the start of a text, on one line.
func clip(limit int, text string) string { return wording.OneLine(wording.Clip(text, limit, "…")) }

// digest names any text in a way that is safe in a file name or an anchor.
func digest(texts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(texts, "\x00"))))
}

// A span is a piece of an agent's prose.
type span struct {
	Style string // block, code, strong or none
	Text  string
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?m)^```\\w*\n((?s).*?)\n```$\n?|`([^`\n]+)`|\\B\\*\\*(\\w[^*`\n]*)\\*\\*\\B|^#{1,6} ([^`\n]+)$")
})

// parseProse finds the code and emphasis that agents write in Markdown. It knows
// no links, images or HTML, which therefore stay text.
func parseProse(text string) []span {
	var spans []span
	text = strings.TrimSpace(text)
	at := 0
	for _, match := range markup().FindAllStringSubmatchIndex(text, -1) {
		for group, style := range []string{1: "block", 2: "code", 3: "strong", 4: "strong"} {
			if start := match[2*group]; group > 0 && start >= 0 {
				spans = append(spans, span{"", text[at:match[0]]}, span{style, text[start:match[2*group+1]]})
			}
		}
		at = match[1]
	}
	return append(spans, span{"", text[at:]})
}

// code returns a line of a file without its carriage return.
func code(line string) string { return strings.TrimSuffix(line, "\r") }
