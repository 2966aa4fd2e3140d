package source

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

// maxRemembered is how many of a log's first calls are kept in its cursors. A
// provider that counts its calls starts again with one of those.
const maxRemembered = 12

// callIDs tells apart the calls of a provider that gives the same id to several,
// as in "call_0" for the first call of each response. It holds only checksums.
type callIDs struct {
	First  [][2]uint32 `json:"firstCalls,omitempty"` // of the id, and of what was asked
	Reused bool        `json:"reusedIDs,omitempty"`
}

// name returns the logged id until one is seen on two different calls. From then
// on it adds a checksum of the call, so that a copy of a record keeps its name.
func (c *callIDs) name(id string, call provenance.Call) string {
	if !isCounted(id) {
		return id
	}
	pair := [2]uint32{crc32.ChecksumIEEE([]byte(id)), checksum(call)}
	if slices.Contains(c.First, pair) {
		return id
	}
	if c.Reused = c.Reused || slices.ContainsFunc(c.First, func(p [2]uint32) bool { return p[0] == pair[0] }); c.Reused {
		return id + "~" + strconv.FormatUint(uint64(pair[1]), 36)
	}
	if len(c.First) < maxRemembered {
		c.First = append(slices.Clip(c.First), pair) // checkpoints share the old array
	}
	return id
}

// isCounted reports whether an id is too plain to be random.
func isCounted(id string) bool {
	const shortest = 9 // of random ids
	stem := strings.TrimRight(id, "0123456789")
	return id != "" && len(id) < shortest || stem != id && len(id)-len(stem) <= 3 && strings.ContainsAny(stem[len(stem)-1:], "_-:.")
}

func checksum(call provenance.Call) uint32 {
	parts := []string{call.Tool, call.Target}
	for _, edit := range call.Edits {
		parts = append(parts, edit.Old, edit.New)
		for _, hunk := range edit.Hunks {
			parts = append(parts, hunk.Lines...)
		}
	}
	return crc32.ChecksumIEEE([]byte(strings.Join(parts, "\x00")))
}
