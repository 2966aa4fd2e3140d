package terminal_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func TestWrap(t *testing.T) {
	for line, want := range map[string][]string{
		"fix 空购物车，然后测试":        {"fix", "空购物车，", "然后测试"},
		"  run a/b-c.py now":   {"  run", "  a/b-c.py", "  now"},
		"abcdefghijklmnop qrs": {"abcdefghij", "klmnop qrs"},
		"修复空购物，好":              {"修复空购", "物，好"},
	} {
		if got := terminal.Wrap(line, 10); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestWrappedAndTruncatedTextFits(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "\t", "/", "购物", "，", "e\u0301", "👩‍💻", "-"})
	solid := func(text string) string { return strings.Join(strings.Fields(text), "") }
	seeded.Check(t, 500, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(4, 20).Draw(t, "width")
		lines := terminal.Wrap(text, width)
		if solid(strings.Join(lines, "")) != solid(text) {
			t.Fatalf("wrapping changed the text: %q", lines)
		}
		for _, line := range append(lines, terminal.Truncate(terminal.OneLine(text), width)) {
			if terminal.Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	})
}

func TestEscaperKeepsCharactersWhole(t *testing.T) {
	var out strings.Builder
	escaper := &terminal.Escaper{Out: &out}
	for _, b := range []byte("购\x1b[2J\n物") {
		if _, err := escaper.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if err := escaper.Close(); err != nil || out.String() != "购\\x1b[2J\n物" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
