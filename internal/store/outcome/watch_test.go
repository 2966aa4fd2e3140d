package outcome

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWatchTakesInThePlacesOfARelease(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"watch":  `{"started":"2026-01-02T03:04:05Z","seen":{}}`,
		"places": `{"tree":"/work/shop","former":[{"name":"/work/draft","until":"2026-01-03T00:00:00Z"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	history := History(filepath.Join(dir, "history"))
	if err := history.EditWatch(func(w *Watch) { w.Tree = "/work/store" }); err != nil {
		t.Fatal(err)
	}
	w, whole := history.Watch()
	if !whole || w.Started.IsZero() || w.Tree != "/work/store" || len(w.Former) != 1 || w.Former[0].Name != "/work/draft" {
		t.Errorf("the watch is %+v", w)
	}
}
