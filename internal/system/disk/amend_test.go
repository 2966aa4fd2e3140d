package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAmendLeavesTheNewContent(t *testing.T) {
	const old = "Subject\n# comment\n"
	for _, want := range []string{old + "Key: value\n", "Subject\n\nKey: value\n# comment\n", "Sub", old} {
		path := filepath.Join(t.TempDir(), "message")
		if err := os.WriteFile(path, []byte(old), Private); err != nil {
			t.Fatal(err)
		}
		if err := Amend(path, []byte(old), []byte(want), Private); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("the file holds %q (%v), want %q", got, err, want)
		}
	}
}
