package lazyjson_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// decode converts a value as encoding/json would.
func decode(v lazyjson.Value) any {
	switch {
	case v.IsString():
		return v.String()
	case v.IsArray():
		items := []any{}
		for item := range v.Items() {
			items = append(items, decode(item))
		}
		return items
	case v.IsObject():
		fields := map[string]any{}
		for key, field := range v.Fields() {
			fields[key] = decode(field)
		}
		return fields
	}
	var scalar any
	_ = json.Unmarshal(v.Raw(), &scalar)
	return scalar
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [1, -2.5e3, true, false, null, {}, []], "b\"\\" : "\\\"" } `,
		`"\n\t\r\b\f\/\u00e9\ud83d\ude00 \ud83d \ude00\ud83d\u0041 子"`,
		`{"a":"}{","b":{"c":"\\"}}`, `{"a":`, `"\u12`, `"\q\u"`, "\"\xff\"", `[1,]`, `nul`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value := lazyjson.Parse(data)
		got := decode(value)
		if !utf8.ValidString(value.String()) {
			t.Errorf("%q is not UTF-8", value.String())
		}
		var want any
		if !utf8.Valid(data) || len(data) > lazyjson.MaxDepth || json.Unmarshal(data, &want) != nil {
			return
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		const junk = `{"cut":"sho`
		if value.IsObject() && lazyjson.LastObject(append([]byte(junk), value.Raw()...)) != len(junk) {
			t.Errorf("LastObject misses %s", value.Raw())
		}
	})
}

func TestBrokenOrHugeDocumentsAreMissing(t *testing.T) {
	for _, text := range []string{
		``, `{`, `{"a"}`, `{"a":1,}`, `{"a":1}}`, `[1 2]`, `{a:1}`, `"a\"`, `tru`, `-`,
		strings.Repeat("[", lazyjson.MaxDepth+2) + strings.Repeat("]", lazyjson.MaxDepth+2),
		"[" + strings.Repeat("0,", lazyjson.MaxValues) + "0]",
	} {
		if lazyjson.Parse([]byte(text)).Exists() {
			t.Errorf("%.20s was accepted", text)
		}
	}
}

func TestLookUps(t *testing.T) {
	v := lazyjson.Parse([]byte(`{"x":{"n":1},"n":2.9,"big":1e30,"null":null,"s":"{\"n\":3}"}`))
	for i, test := range []struct{ got, want int64 }{
		{v.Get("x", "n").Int(), 1}, {v.Any("null", "none", "n").Int(), 2}, {v.Get("s").Embedded().Get("n").Int(), 3},
		{v.Get("big").Int(), 0}, {v.Get("s").Int(), 0}, {v.Get("n", "n").Int(), 0},
	} {
		if test.got != test.want {
			t.Errorf("look-up %d = %d, want %d", i, test.got, test.want)
		}
	}
}

func TestTime(t *testing.T) {
	noon := time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Time{
		`"2026-05-04T20:00:00+08:00"`: noon, `"2026-05-04T12:00:00.000"`: noon, `1777896000`: noon, `1777896000000`: noon,
		`"2026-05-04T20:00:00+0800"`: noon, `"2026-05-04 07:00:00 -0500"`: noon,
		`"noon"`: {}, `9000000000000000000`: {}, `-1`: {},
	} {
		if got := lazyjson.Parse([]byte(text)).Time(); !got.Equal(want) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestTokensReadWhatIsDamaged(t *testing.T) {
	for text, want := range map[string]string{
		`{"a\\" : [-1.5e3, true, "b\":"]}`: `{ "a\\": [ -1.5e3 "b\":" ] }`,
		`}, 7 {"cut":"sho`:                 `} 7 { "cut": "sho`,
		`"`:                                `"`,
	} {
		var got []string
		for start, end := range lazyjson.Tokens([]byte(text)) {
			if got = append(got, text[start:end]); lazyjson.IsKey([]byte(text), end) {
				got[len(got)-1] += ":"
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gave %q", text, got)
		}
	}
}
