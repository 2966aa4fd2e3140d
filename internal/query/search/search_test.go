package search

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestBestHit(t *testing.T) {
	t.Parallel()
	steps := []string{
		"Retry the upload when the connection drops",
		"The limit is a rate that applies to each tenant",
		"Add a rate limit to the public endpoints of each tenant",
		"Rename parseConfigFile and document its authentication",
		"给购物车加上缓存，过期时间五分钟",
		"保存用户的设置",
		"!dial tcp 10.0.3.7:5432: connect: connection refused",
		"!src/cart/total.go:41:9: undefined: roundCents",
		"!src/api/routes.go:88:2: declared and not used: router",
		"!Traceback (most recent call last):\n  File \"shop/cart.py\", line 12, in total\nKeyError: 'price'",
		"!Traceback (most recent call last):\n  File \"billing/invoice.py\", line 807, in render\nZeroDivisionError: division by zero",
		"!error: GET /health gave 503",
		"Größe prüfen 🚀",
	}
	f := newFixture(t)
	f.commit(noteOf("s", steps...))
	for text, want := range map[string]int{
		"retries":                  0,
		"DROPPED connections":      0,
		"rate limit":               2,
		"config":                   3,
		"parse_config_file":        3,
		"auth":                     3,
		"缓存":                       4,
		"购":                        4,
		"为什么购物车要加缓存":               4,
		"保存":                       5,
		"total.go":                 7,
		"KeyError: weight":         9,
		"503":                      11,
		"GRÖßE":                    12,
		"🚀":                        12,
		"存保":                       -1,
		"error: zebra":             -1,
		"rate zebra":               -1,
		"why is the zebra in it":   -1,
		"/src/api/x.go:88: zebras": -1,

		"dial tcp 127.0.0.1:6379: connect: connection refused":                                                     6,
		"src/api/routes.go:88:2: undefined: taxRate":                                                               7,
		"Traceback (most recent call last):\n File \"billing/invoice.py\", line 807, in render\nKeyError: 'total'": 9,
	} {
		got := -1
		if hits := f.find(text).Hits; len(hits) > 0 {
			got = hits[0].Step - 1
		}
		if got != want {
			t.Errorf("%q finds step %d first, want %d", text, got, want)
		}
	}
}

func TestRepeatedFailureIsOneHitAndLimitIsReported(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var steps []string
	for i := range DefaultLimit + 1 {
		steps = append(steps, "!disk full", "!disk full", "!disk full", fmt.Sprint("walrus ", i))
	}
	f.commit(noteOf("s", steps...))
	f.findOne("disk")
	if result := f.find("walrus"); len(result.Hits) != DefaultLimit || !result.More {
		t.Errorf("got %d hits, and More is %v", len(result.Hits), result.More)
	}
}

func TestStepInSeveralNotesIsOneHitOnTheBestCommit(t *testing.T) {
	t.Parallel()
	f, note := newFixture(t), noteOf("s", "walrus")
	expect := func(commit string, unreachable bool) {
		t.Helper()
		if hit := f.findOne("walrus"); hit.Commit.ID != commit || hit.Unreachable != unreachable {
			t.Errorf("got %s (unreachable: %v), want %s", hit.Commit.ID, hit.Unreachable, commit)
		}
	}
	base := f.commit(noteOf("other", "start"))
	lost := f.commit(note)
	f.Git("reset", "--hard", base)
	expect(lost, true)

	onBranch := f.commit(note)
	f.Git("branch", "side")
	f.Git("reset", "--hard", base)
	expect(onBranch, false)

	// This note claims lines that its commit does not have, as if git had miscopied it.
	stray := notes.Merge(note)
	source := provenance.Source{Origin: provenance.Agent, Agent: "bot", Session: "s", Call: "c"}
	stray.AddFile(provenance.Claim{Path: "a", Blob: base, Runs: []provenance.Run{{Line: 1, Prints: []provenance.Fingerprint{1}, Source: source}}})
	f.commit(stray)
	expect(onBranch, false)

	first := f.commit(note)
	f.commit(note)
	expect(first, false)
}

func TestMatchOnAbsentCommitIsACaveat(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.check(f.store.Add(t.Context(), map[string]*notes.Note{strings.Repeat("ab", 20): noteOf("s", "walrus")}))
	if result := f.find("walrus"); len(result.Hits) > 0 || !strings.Contains(fmt.Sprint(result.Caveats), "this clone lacks") {
		t.Errorf("got %+v", result)
	}
}

func TestAnyTextFindsItselfAndHasAFaithfulSnippet(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{" ", "/", "'", "缓存", "aB", "İ", "ing", "12", "KeyError: ", strings.Repeat("é", 90)}))
	seeded.Check(t, 300, func(t *rapid.T) {
		text := wording.OneLine(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		terms, commit := parseTerms(text), "c"
		if len(terms) == 0 {
			return
		}
		var ranked []*candidate
		err := transact(t.Context(), ":memory:", func(tx *sql.Tx) (err error) {
			if err = insert(tx, commit, 1, noteOf("s", " "+text)); err == nil {
				ranked, err = rank(tx, terms, scope{})
			}
			return err
		})
		if len(ranked) != 1 {
			t.Fatalf("%q does not find itself: %v", text, err)
		}
		snippet := newSnippet(text, marksIn(text, terms), terms).String()
		if !utf8.ValidString(snippet) || !strings.Contains(text, strings.Trim(snippet, ".")) {
			t.Fatalf("%q is not a part of %q", snippet, text)
		}
	})
}

func TestSnippetShowsTheDensestMatch(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 50)
	text, terms := "disk "+filler+"the disk is full "+filler, parseTerms("disk full")
	var marked []string
	for _, span := range newSnippet(text, marksIn(text, terms), terms) {
		if span.Match {
			marked = append(marked, span.Text)
		}
	}
	if fmt.Sprint(marked) != "[disk full]" {
		t.Errorf("marked %q", marked)
	}
}

func TestMarkdownTranscriptsAreSearched(t *testing.T) {
	f := newFixture(t)
	write := func(commit, task string) {
		testrepo.WriteFile(t, filepath.Join(f.WorkTree, ".ctx", "transcripts", "cart.md"),
			"commit: "+commit[:10]+"\ntask: "+task+"\n\n## Step 1: Look\nThe basket is nil.\n")
	}
	f.Git("commit", "--allow-empty", "--message=work")
	first := f.Git("rev-parse", "HEAD")
	write(first, "Fix the empty cart")
	if hit := f.findOne("basket"); hit.Commit.ID != first || hit.Step != 1 {
		t.Errorf("the hit is step %d of %s, want step 1 of %s", hit.Step, hit.Commit.ID, first)
	}

	write(first, "Mend the trolley")
	f.Git("commit", "--amend", "--allow-empty", "--message=reworded")
	if hit, amended := f.findOne("trolley"), f.Git("rev-parse", "HEAD"); hit.Commit.ID != amended {
		t.Errorf("the hit is on %s, want the amended commit %s", hit.Commit.ID, amended)
	}

	write(f.commit(noteOf("s", "Add a coupon")), "Mend the trolley")
	if hits := f.find("trolley").Hits; len(hits) > 0 {
		t.Errorf("a transcript is found where a note takes its place: %+v", hits)
	}
}
