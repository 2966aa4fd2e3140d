package message

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestTheTrailerLandsWhereGitPutsIt(t *testing.T) {
	repo := testrepo.New(t)
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"", "", "Some prose.", "See this: it broke", "Fixes #12", "Signed-off-by: A <a@example.com>", "signed-off-by: a", "Co-authored-by: B",
		"Bug : 7", "Reviewed-by: C", "(cherry picked from commit 1234abc)", "  folded", "\tfile.c", "Conflicts:", "# comment", "---", "é: x", ": x",
	}), 0, 9)
	comments, blanks := regexp.MustCompile(`(?m)^#.*\n`), regexp.MustCompile(`\n\n+`)
	// Git respells the trailers that it finds, and drops the comments among them.
	respell := strings.NewReplacer(":\n ", "", ":\n\t", "", "\t", "", " ", "", ":", "", "#", "")
	plain := func(text string) string {
		return strings.TrimSpace(blanks.ReplaceAllString(respell.Replace(comments.ReplaceAllString(text, "")), "\n\n"))
	}
	seeded.Check(t, 300, func(rt *rapid.T) {
		content := strings.Join(append([]string{"fix: cart", ""}, lines.Draw(rt, "lines")...), "\n") + "\n"
		key, value, _ := strings.Cut(rapid.SampledFrom([]string{"a.b=c", "trailer.separators=:#", "trailer.review.key=Reviewed-by"}).Draw(rt, "setting"), "=")
		options := Options{Edited: rapid.Bool().Draw(rt, "edited"), Settings: git.Config{key: {value}}}
		committed := content
		if options.Edited {
			committed = comments.ReplaceAllString(content, "")
		}
		want, err := repo.Command(t.Context(), "-c", key+"="+value, "interpret-trailers", "--no-divider", "--trailer", "Agent-Session: s1").
			Input(strings.NewReader(committed)).Output()
		got, _ := Parse(content, options).WithSessions([]string{"s1"})
		if err != nil || plain(got) != plain(string(want)) {
			rt.Fatalf("got\n%s\nwant\n%s\n%v", got, want, err)
		}
		if strings.Replace(got, "\nAgent-Session: s1\n", "", 1) != content && strings.Replace(got, "Agent-Session: s1\n", "", 1) != content {
			rt.Fatalf("more than the trailer changed:\n%s", got)
		}
	})
}
