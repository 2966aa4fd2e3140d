package mcp

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func TestPagesAreBoundedAndLoseNothing(t *testing.T) {
	seeded.Check(t, 100, func(t *rapid.T) {
		var text string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "汉", "😀", "\n", "a line\n"}), 0, 8).Draw(t, "pieces") {
			text += strings.Repeat(piece, rapid.IntRange(1, pageSize).Draw(t, "count"))
		}
		pages := paginate(text)
		for _, page := range pages {
			if len(page) > pageSize || !utf8.ValidString(page) {
				t.Fatalf("a page of %d bytes, valid: %v", len(page), utf8.ValidString(page))
			}
		}
		if len(pages) == 0 || strings.Join(pages, "") != text {
			t.Fatal("the pages are not the text")
		}
	})
}

func TestAnEarlierReplyCannotCloseALaterOne(t *testing.T) {
	text := mark(mark("stored"))
	closing := text[strings.LastIndex(text, "</"):]
	if strings.Count(text, closing) != 1 {
		t.Errorf("%s occurs twice in\n%s", closing, text)
	}
}
