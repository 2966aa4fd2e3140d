package install

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestAddExtendsKeepsTheUsersSettings(t *testing.T) {
	type settings struct {
		Extends []string
		Colors  string
	}
	for text, want := range map[string]settings{
		"":                                    {[]string{"ctx"}, ""},
		"# Nothing yet.":                      {[]string{"ctx"}, ""},
		"colors: dark":                        {[]string{"ctx"}, "dark"},
		"# A schema.\n---\ncolors: dark\n":    {[]string{"ctx"}, "dark"},
		"\ufeffcolors: dark\r\n":              {[]string{"ctx"}, "dark"},
		"  colors: dark\n":                    {[]string{"ctx"}, "dark"},
		"extends:\r\n- a\r\ncolors: dark\r\n": {[]string{"ctx", "a"}, "dark"},
		"'extends': # mine\n  # one\n  - a\n": {[]string{"ctx", "a"}, ""},
	} {
		extended, ok := addExtends(text, "", "ctx")
		var got settings
		if err := yaml.Unmarshal([]byte(extended), &got); !ok || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %q: %v", text, extended, err)
		}
		if before, _, after, _ := cutBlock(extended); before+after != text {
			t.Errorf("%q is restored as %q", text, before+after)
		}
	}
	for _, text := range []string{"extends: [a]\n", "extends: a\n", "extends:\n", "{colors: dark}\n", "- a\n", "a: [\n"} {
		if extended, ok := addExtends(text, "", "ctx"); ok {
			t.Errorf("%q became %q", text, extended)
		}
	}
}

func TestABlockIsFoundAfterItsLineEndsChanged(t *testing.T) {
	text := strings.ReplaceAll("first\n"+block(madeByCtx+"\n")+"last\n", "\n", "\r\n")
	if before, body, after, _ := cutBlock(text); before != "first\r\n" || !strings.Contains(body, madeByCtx) || after != "last\r\n" {
		t.Errorf("got %q, %q and %q", before, body, after)
	}
}
