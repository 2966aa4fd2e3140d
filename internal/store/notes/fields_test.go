package notes

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzFieldsAgreeWithAGeneralParser(f *testing.F) {
	f.Add(`{"a":"x\\","b":"\"\n\t\r\\\"","\u0063" : -1.5e3 ,"d":[{"e":"]"}],"f":{},"g":"\ud83d\ude00\/","":null}`)
	f.Add(`{ }`)
	f.Fuzz(func(t *testing.T, line string) {
		if !strings.HasPrefix(line, "{") || strings.Contains(line, "\n") || !json.Valid([]byte(line)) {
			return
		}
		got := appendFields(nil, Record{Line: line})
		gjson.Parse(line).ForEach(func(name, value gjson.Result) bool {
			if len(got) == 0 || got[0] != (field{name.Str, value.Raw}) || got.text(name.Str) != value.Str {
				t.Fatalf("want %s: %s, got %q", name.Raw, value.Raw, got)
			}
			got = got[1:]
			return true
		})
		if len(got) > 0 {
			t.Fatalf("too many: %q", got)
		}
	})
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
