//go:build integration

package summary

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// cmark-gfm is the parser that GitHub uses.
func TestUntrustedTextStaysInsideCodeForGitHubsParser(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		checkInert(t, func(markdown string) string {
			cmark := exec.Command("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "tasklist", "-e", "footnotes")
			cmark.Stdin = strings.NewReader(markdown)
			page, err := cmark.Output()
			if err != nil {
				t.Fatal(err)
			}
			return string(page)
		}, hostileText(t))
	})
}
