package redact

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func FuzzRedactor(f *testing.F) {
	for _, template := range passwordTemplates {
		f.Add(strings.ReplaceAll(template, "§", "hunter"+"2"))
	}
	for _, text := range readable {
		f.Add(text[:min(len(text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, text) })
}

// TestSplicedTexts joins pieces of the texts that the detectors know, which
// reaches their edges far sooner than random bytes do.
func TestSplicedTexts(t *testing.T) {
	sources := slices.Concat(passwordTemplates, readable, []string{Marker, "ann@example.com 10.1.2.3 db1.internal /home/al Ann Lee"})
	piece := rapid.Custom(func(t *rapid.T) string {
		source := strings.ReplaceAll(rapid.SampledFrom(sources).Draw(t, "source"), "§", "hunter"+"2")
		source = source[:min(len(source), 100)]
		start := rapid.IntRange(0, len(source)).Draw(t, "start")
		return source[start : len(source)-rapid.IntRange(0, len(source)-start).Draw(t, "cut")]
	})
	seeded.Check(t, 2000, func(t *rapid.T) {
		checkInvariants(t, strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "pieces"), ""))
	})
}

func checkInvariants(t rapid.TB, text string) {
	key := "ghp" + "_" + fake(base62, 36)
	r := newRedactor(t, Options{Patterns: []string{`ACME-\d+`}, Names: []string{"Ann Lee"}, Home: "/home/al"})
	session := provenance.Session{Steps: []provenance.Step{{Call: command("cat .env", text)}, {Call: command(text, "")}}}
	for range 2 { // before and after learning
		once := r.Text(text)
		if twice := r.Text(once); twice != once {
			t.Errorf("%q became %q, then %q", text, once, twice)
		}
		if utf8.ValidString(text) && !utf8.ValidString(once) {
			t.Errorf("%q became invalid UTF-8: %q", text, once)
		}
		if got := r.Text(text + " " + key + " " + text); strings.Contains(got, key[4:]) {
			t.Errorf("the key survived in %q", got)
		}
		for _, record := range []string{text, marshal(t, map[string]string{text: text})} {
			if got := r.JSON([]byte(record)); json.Valid([]byte(record)) && !json.Valid(got) {
				t.Errorf("%q became invalid JSON: %q", record, got)
			}
		}
		r.Learn(session)
		r.Session(session)
	}
}
