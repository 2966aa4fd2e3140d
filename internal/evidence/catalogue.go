package evidence

import (
	"encoding/binary"
	"hash/crc32"
	"os"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// A catalogue says, in one file, which paths each log touched. It spares a commit
// from opening the summaries of thousands of logs that have nothing to do with it.
// It is keyed by a log's stamp, so an entry that is out of date is never found.
type catalogue map[uint64]pathSet

// The file is a checksum and then, for each log, its stamp, a count and that many hashes.
const (
	checksumSize    = 4
	entryHeaderSize = 12
	pathHashSize    = 4
)

// readCatalogue returns an empty catalogue for a missing or damaged file.
func readCatalogue(path string) catalogue {
	data, _ := os.ReadFile(path)
	if len(data) < checksumSize || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[checksumSize:]) {
		return nil
	}
	c := catalogue{}
	for data = data[checksumSize:]; len(data) >= entryHeaderSize; {
		stamp, count := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint32(data[8:])
		if data = data[entryHeaderSize:]; uint64(count)*pathHashSize > uint64(len(data)) {
			return nil
		}
		paths := make(pathSet, count)
		for i := range paths {
			paths[i], data = binary.LittleEndian.Uint32(data), data[pathHashSize:]
		}
		c[stamp] = paths
	}
	return c
}

// write stores what is known of logs, and drops the entries of all others.
func (c catalogue) write(path string, logs []*logIndex) {
	data := make([]byte, checksumSize)
	for _, l := range logs {
		stamp := stampOf(l.Log)
		paths, known := c[stamp]
		if l.head != nil && l.head.Stamp == stamp {
			paths, known = l.head.Paths, true
		}
		if !known {
			continue
		}
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(data, stamp), uint32(len(paths)))
		for _, pathHash := range paths {
			data = binary.LittleEndian.AppendUint32(data, pathHash)
		}
	}
	binary.LittleEndian.PutUint32(data, crc32.ChecksumIEEE(data[checksumSize:]))
	_ = disk.ReplaceCache(path, data) // it is only a cache
}

func (l *logIndex) catalogued() bool {
	_, known := l.index.catalogue[stampOf(l.Log)]
	return known
}

// mayTouch reports whether the log has to be opened to look for paths.
func (l *logIndex) mayTouch(paths pathSet) bool {
	if l.current {
		return l.head.Paths.meets(paths)
	}
	touched, known := l.index.catalogue[stampOf(l.Log)]
	return !known || touched.meets(paths)
}
