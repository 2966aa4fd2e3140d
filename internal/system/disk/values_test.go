package disk

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestACacheReadsBackWholeOrNotAtAll(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "cache"), []uint32{1, 2, 3}
	if err := SaveCache(path, want); err != nil || !slices.Equal(LoadCache[[]uint32](path), want) {
		t.Fatal("it does not read back:", err)
	}
	whole, _ := os.ReadFile(path)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, content := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(path, content, Private); err != nil || LoadCache[[]uint32](path) != nil {
				t.Fatalf("damage at byte %d went unseen: %v", i, err)
			}
		}
	}
}
