package plaintext_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/system/plaintext"
)

func TestMarksAreObeyed(t *testing.T) {
	for data, want := range map[string]string{
		"": "", "a": "a", "a车": "a车", "\ufeffa车": "a车", "\xff\xfea\x00\x66\x8f": "a车", "\xfe\xff\xd8\x3d\xde\x00": "😀",
	} {
		if text, err := plaintext.Decode([]byte(data)); string(text) != want || err != nil {
			t.Errorf("%q gives %q, %v", data, text, err)
		}
	}
}

func TestOtherEncodingsAreRefusedByLine(t *testing.T) {
	for data, want := range map[string]string{
		"caf\xe9": "line 1 ", "\ufeffa\n\xb3\xb5\n": "line 2 ", strings.Repeat("车\n", 9999) + "\x93a\x94": "line 10000 ",
	} {
		if _, err := plaintext.Decode([]byte(data)); !errors.Is(err, plaintext.ErrNotUTF8) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q gives %v", data, err)
		}
	}
}
