package lsp

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func TestStoredTextStaysInItsCodeBlock(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"```", "`", strings.Repeat("`", 300), "~~~", "\n", "\r", "\r\n", "\u2028", "\t", "    ", "\x1b[2J", "\xff", "word ", "汉字",
		"![a](https://example.com/a.png)", "[run](command:x)", "<img src=x>", "# ", "---", "</code>",
	})
	seeded.Check(t, 500, func(t *rapid.T) {
		var h hover
		h.add("Prompt", "x"+strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), promptLines)
		h.add("More", "end", 1)
		source := []byte(h.markup(true)["value"].(string))
		var kinds []string
		document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
		_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering {
				kinds = append(kinds, node.Kind().String())
			}
			return ast.WalkContinue, nil
		})
		if got := strings.Join(kinds, " "); got != "Document"+strings.Repeat(" Paragraph Emphasis Text FencedCodeBlock", 2) {
			t.Fatalf("%s parses as %s", source, got)
		}
		if strings.ContainsAny(string(source), "\x1b\r\u2028") || len(h[0].lines) > promptLines {
			t.Fatalf("unsafe or too long: %q", source)
		}
	})
}

func TestPathOf(t *testing.T) {
	for _, c := range []struct {
		uri     string
		windows bool
		want    string
	}{
		{"file:///a%20b/%E6%B1%89%23.go", false, "/a b/汉#.go"},
		{"file://localhost/a", false, "/a"},
		{"file:///c%3A/src/a.go", true, `c:\src\a.go`},
		{"file://server/share/a.go", true, `\\server\share\a.go`},
		{"file://server/a", false, ""},
		{"untitled:Untitled-1", false, ""},
		{"file:///%zz", false, ""},
	} {
		if got, err := pathOf(c.uri, c.windows); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v; want %q", c.uri, got, err, c.want)
		}
	}
}
