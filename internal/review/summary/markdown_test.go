package summary

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// filledWith returns a report whose every untrusted field is text.
func filledWith(text string, sessions, files, steps int) *Report {
	commit := strings.Repeat("a", 40)
	report := &Report{Head: commit, Commits: 300, Share: 50, Lines: query.Tally{Agent: 1, Edited: 1, Command: 1, Other: 1, Unrecorded: 1}, Unrecorded: 1, MissingNotes: []string{commit}}
	var places []Place
	for i := range files {
		path := fmt.Sprint(i, text)
		report.Files = append(report.Files, File{Path: path, Status: "renamed", Lines: report.Lines, Removed: 1, Purpose: text, Sessions: []int{1, 2, 3, 4, 5}})
		places = append(places, Place{path, 1, 9, 2, 0})
	}
	for i := range sessions {
		session := Session{
			Number: i + 1, Agent: text, ID: text, Title: text, Models: []string{text, text, text}, Commits: []string{commit, commit, commit, commit},
			Tasks: []Task{{text, text, []Quote{{"answered", text}}, text, 1}, {text, text, nil, text, 2}}, Report: text,
			Tokens: cost.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}, Omitted: 1, LastTest: &TestRun{text, query.TestFailed, text, false},
		}
		for range steps {
			session.Steps = append(session.Steps, Step{Kind: "call", Tool: text, Text: text, Failed: true, Error: text}, Step{Tool: text})
		}
		report.Sessions = append(report.Sessions, session)
	}
	for _, kind := range []FindingKind{ChangedAfterTest, ManyAttempts, EditedAfterwards} {
		report.Findings = append(report.Findings, Finding{Kind: kind, Session: 1, Places: places})
	}
	for _, kind := range []FindingKind{TestDeleted, TestSkipped, HookBypassed, CheckFailed, LastTestFailed, ItemsOpen, ProblemReported} {
		report.Findings = append(report.Findings, slices.Repeat([]Finding{{kind, 1, commit, text, true, []string{text, text, text}, places}}, min(sessions, 4))...)
	}
	return report
}

// hostilePieces try to leave a code span, a cell or a fold. Each word that must
// stay inside code has a Z in it, which our own text never has.
var hostilePieces = []string{
	"`", "``", "```", "~~~", strings.Repeat("`", 90), "|", `\`, `\|`, "\n", "\n\n", "\r", " ", "    ", "Z", "[", "]", "](", "]: Z", "<", "<!--", "-->",
	"@Zed", "@Z/team", "#12Z", "fixes Z/repo#1", "![Z](https://Z.example/a.png)", "<img src=Z>", "</details>", "</code>Z", "https://Z.example", "&#64;Z",
	"# Z", "> Z", "- [ ] Z", "$Z$", ":Z:", "|---|---|", "\u202eZ", "\u2028", "\x00", "\x1b[2J", "\xff", "`\u200b`", "::error::Z", "##[error]Z", Marker,
}

var (
	codeElement = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	logCommand  = regexp.MustCompile(`(?m)^\s*::|##\[`)
	tag         = regexp.MustCompile(`<(/?\w+|!--)`)
	ownLink     = regexp.MustCompile(`<a href="` + regexp.QuoteMeta(pullURL) + `/(files#diff-[0-9a-f]{64}(R\d+)?|commits/a{40})">`)
)

// checkInert fails if text, rendered, is anywhere but inside code, or changes the page's structure.
func checkInert(t interface{ Fatalf(string, ...any) }, render func(string) string, text string) {
	structure := func(text string) string {
		markdown := filledWith(text, 1, 13, 1).Markdown(pullURL, CommentSize)
		if !utf8.ValidString(markdown) || strings.ContainsFunc(markdown, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl) }) {
			t.Fatalf("%q leaves invisible characters", text)
		}
		if logCommand.MatchString(markdown) {
			t.Fatalf("%q would be a workflow command in a job's log", text)
		}
		outside := ownLink.ReplaceAllString(codeElement.ReplaceAllString(render(markdown), ""), "")
		if strings.Contains(outside, "Z") || strings.Contains(outside, "<a ") {
			t.Fatalf("%q gets out of code:\n%s", text, outside)
		}
		return strings.ReplaceAll(strings.Join(tag.FindAllString(outside, -1), ""), "<br", "") // one a line of text
	}
	if got, want := structure(text), structure("Z"); got != want {
		t.Fatalf("%q changes the structure:\n got %s\nwant %s", text, got, want)
	}
}

func hostileText(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom(hostilePieces), 0, 12)
	return strings.Join(pieces.Draw(t, "before"), "") + "Z" + strings.Join(pieces.Draw(t, "after"), "")
}

func TestUntrustedTextStaysInsideCode(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	seeded.Check(t, 200, func(t *rapid.T) {
		checkInert(t, func(markdown string) string {
			var page bytes.Buffer
			if err := renderer.Convert([]byte(markdown), &page); err != nil {
				t.Fatal(err)
			}
			return page.String()
		}, hostileText(t))
	})
}

func TestLargeReportFitsAndSaysWhatItLeftOut(t *testing.T) {
	for _, text := range []string{"src/module.py", strings.Repeat("😀", 700), strings.Repeat("|````````", 90), strings.Repeat("😀😀😀😀 \n", 99)} {
		for _, sessions := range []int{1, 3, 300} {
			report := filledWith(text, sessions, 3500, 3000/sessions)
			markdown := report.Markdown(pullURL, CommentSize)
			if len(markdown) > CommentSize || len(markdown) < CommentSize*3/4 {
				t.Errorf("%d sessions of %.12q take %d bytes", sessions, text, len(markdown))
			}
			rows := strings.Count(markdown, "\n| [")
			expectText(t, markdown, wording.Number(3500-rows)+" files left out for lack of room", "Look here first", "and 3,496 more", "</sub>\n")
			if sessions == 300 {
				expectText(t, markdown, wording.Number(300-strings.Count(markdown, "<summary>Session "))+" sessions left out")
			} else {
				expectText(t, markdown, "later steps left out", "more failures left out")
			}
			if strings.Count(markdown, "<details>") != strings.Count(markdown, "</details>") {
				t.Error("a fold was cut")
			}
		}
	}
}

func TestLinksLeadToTheDiff(t *testing.T) {
	// The anchor is the one that GitHub gives README.md.
	want := "[`README.md`](" + pullURL + "/files#diff-b335630551682c19a781afebcf4d07bf978fb1f8ac04c6bf87428ed5106870f5R10)"
	if got := (page{pullURL: pullURL}).fileLink("README.md", 10); got != want {
		t.Errorf("got %s", got)
	}
}

func TestExcerptSaysWhenItCuts(t *testing.T) {
	for text, want := range map[string]string{
		"one\n\n```\ntwo":          "`one` `two`",
		"one\ntwo\nthree":          "`one` `two …`",
		strings.Repeat("ab ", 100): "`" + strings.Repeat("ab ", 12) + "ab…`",
	} {
		if got := strings.Join(excerpt(text, 2, 40), " "); got != want {
			t.Errorf("excerpt(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestUndecoratedKeepsCode(t *testing.T) {
	if got := undecorated("## Done\n**Two** fixes: f(**kwargs), a**b**c, #12"); got != "Done\nTwo fixes: f(**kwargs), a**b**c, #12" {
		t.Errorf("got %q", got)
	}
}

func TestAFailedRunIsCalledTheLastOnlyIfNoStepIsLeftOut(t *testing.T) {
	for omitted, want := range []string{"last test run failed", "last recorded test run failed"} {
		report := filledWith("text", 1, 1, 1)
		report.Sessions[0].Omitted = omitted
		if got := report.Markdown(pullURL, CommentSize); !strings.Contains(got, want) {
			t.Errorf("with %d steps left out, no %q in\n%s", omitted, want, got)
		}
	}
}
