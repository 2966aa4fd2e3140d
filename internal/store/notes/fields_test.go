package notes

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func TestALineThatIsNotJSONIsDamaged(t *testing.T) {
	for text, damaged := range map[string]int{
		`"\"\\\/\u00e9 é"`: 0, `"` + strings.Repeat("[", 20000) + `"`: 0,
		`"x`: 1, `"\u00g0"`: 1, "\"\x01\"": 1, `"x"y`: 1, strings.Repeat("[", 20<<20): 1,
	} {
		if got := Parse([]byte(`{"v":1,"id":"message/k/1","kind":"message","text":` + text + "}")).Damaged(); got != damaged {
			t.Errorf("%.20q: %d lines are damaged, want %d", text, got, damaged)
		}
	}
}

func TestARecordIsKnownWhateverTheOrderOfItsMembers(t *testing.T) {
	for _, line := range []string{
		`{"v":1,"ord":"1","id":"message/k/1","kind":"message","id":"later"}`,
		`{"kind":"message","text":"x","ord":"1","id":"message/k/1","v":1}`,
		`{ "agent" : {"id":"inner"}, "v" : 1, "\u0069d" : "message\/k\/1", "ord" : "1", "kind" : "message" }`,
	} {
		if got, ok := parseRecord(line); !ok || got != (Record{1, "message/k/1", KindMessage, line}) {
			t.Errorf("got %+v, %v", got, ok)
		}
	}
}

func TestALargeNoteIsReadWhole(t *testing.T) {
	const count = 3000
	var data []byte
	for n := range count {
		data = fmt.Appendf(data, `{"v":1,"id":"message/k/%d","kind":"message","text":%q}`+"\n", n, strings.Repeat("x", n%2000))
	}
	if note := Parse(append(data, "{cut"...)); note.Len() != count || note.Damaged() != 1 {
		t.Errorf("%d records, and %d damaged", note.Len(), note.Damaged())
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
