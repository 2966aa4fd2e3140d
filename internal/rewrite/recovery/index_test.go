package recovery

import (
	"reflect"
	"strings"
	"testing"
)

func sampleIndex() []entry {
	return []entry{
		{commit: strings.Repeat("a", 40), version: 1, identity: 2, since: 3, sketches: []sketch{{4, 5, 6}, {7}}},
		{commit: strings.Repeat("b", 64), version: 8, sketches: []sketch{}},
	}
}

func TestTheIndexReadsBack(t *testing.T) {
	stamp, entries := decodeIndex(encodeIndex(9, sampleIndex()))
	if stamp != 9 || !reflect.DeepEqual(entries, sampleIndex()) {
		t.Errorf("got %d, %v", stamp, entries)
	}
}

func TestADamagedIndexIsNeverCurrent(t *testing.T) {
	whole := encodeIndex(9, sampleIndex())
	for i := range whole {
		flipped := append([]byte{}, whole...)
		flipped[i] ^= 0x80
		for _, data := range [][]byte{whole[:i], flipped} {
			if stamp, entries := decodeIndex(data); stamp != 0 || entries != nil {
				t.Fatalf("damage at byte %d gave %d, %v", i, stamp, entries)
			}
		}
	}
}
