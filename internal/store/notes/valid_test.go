package notes

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

// checkValidity makes the line long, since a short one goes straight to a library.
func checkValidity(t interface{ Fatalf(string, ...any) }, members string) {
	line := `{"pad":"` + strings.Repeat("x", 300) + `",` + members
	if got, want := isJSON(line), json.Valid([]byte(line)); got != want {
		t.Fatalf("%q: valid is %v, want %v", members, got, want)
	}
}

func FuzzValidityAgreesWithTheStandardLibrary(f *testing.F) {
	for _, members := range []string{
		`"a":"\"\\\/\b\f\n\r\t\u00e9 é"}`, `"a" : [1, {"b":null}]	}`, `"a":"x\`, `"a":"x`, `"a":"\u00g0"}`, `"a":"\u00"}`, `"a":"x"y}`, `"a":"x""y"}`,
		`"a":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + "}",
	} {
		f.Add(members)
	}
	f.Fuzz(func(t *testing.T, members string) { checkValidity(t, members) })
}

func TestEveryByteIsJudgedAtEveryPlaceInAString(t *testing.T) {
	for b := range 256 {
		for place := range 20 {
			for _, before := range []string{"", `\`, "\xff"} {
				checkValidity(t, `"a":"`+strings.Repeat("x", place)+before+string([]byte{byte(b)})+strings.Repeat("y", 20-place)+`"}`)
			}
		}
	}
}

func TestTheStartOfATextIsCutBetweenCharacters(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", " ", "\n", `"`, `\`, "购", "😀", "\x01"}), 0, 40)
	seeded.Check(t, 300, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		got := fieldsOf(Record{Line: encode(map[string]string{"text": text})}).start("text", rapid.IntRange(1, 30).Draw(t, "limit"))
		if start, cut := strings.CutSuffix(got, " ..."); got != text && (!cut || !strings.HasPrefix(text, start+" ")) {
			t.Fatalf("%q is not the start of %q", got, text)
		}
	})
}
