package source

import (
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// restTime is how long a log must have been left alone for its origin to be
// remembered. A session that is under way would have the file rewritten every time.
const restTime = 10 * time.Minute

// An Origin is whose a log is, and where its session started.
type Origin struct{ Session, Thread, Dir string }

// Origins returns what read says of each of one agent's logs. Among very many, it
// remembers the answers in the scope's cache, and asks again only about a log that
// has changed or whose Dir was unknown. No answer depends on the scope.
func (s Scope) Origins(logs []Log, read func(Log) Origin) []Origin {
	origins := make([]Origin, len(logs))
	if s.Cache == "" || len(logs) < leastSaving {
		for i, log := range logs {
			origins[i] = read(log)
		}
		return origins
	}
	path := filepath.Join(s.Cache, "origins-"+logs[0].Agent)
	stored, kept, learnt := loadOrigins(path), make(map[string]Origin, len(logs)), false
	for i, log := range logs {
		key := versionOf(log)
		origin, known := stored[key]
		if !known {
			origin = read(log)
		}
		if origins[i] = origin; known || origin.storable() && time.Since(log.Modified) > restTime {
			kept[key], learnt = origin, learnt || !known
		}
	}
	if learnt {
		saveOrigins(path, kept)
	}
	return origins
}

func (o Origin) storable() bool {
	return o.Dir != "" && !strings.Contains(o.Session+o.Thread+o.Dir, fieldEnd)
}

// versionOf names a log as it is now.
func versionOf(log Log) string {
	sum := fnv.New64a()
	_, _ = fmt.Fprint(sum, log.Path, fieldEnd, log.Size, log.Modified.UnixNano()) // a hash never fails
	return strconv.FormatUint(sum.Sum64(), 36)
}

// The file is a checksum, and then a version and its origin for each log. JSON
// would take a good part of the time that the file saves.
const (
	fieldEnd     = "\x00"
	originFields = 4
)

// loadOrigins returns none for a missing or damaged file.
func loadOrigins(path string) map[string]Origin {
	data, _ := os.ReadFile(path)
	sum, body, _ := strings.Cut(string(data), fieldEnd)
	if sum != checksumOf(body) {
		return nil
	}
	fields := strings.Split(body, fieldEnd)
	origins := make(map[string]Origin, len(fields)/originFields)
	for ; len(fields) >= originFields; fields = fields[originFields:] {
		origins[fields[0]] = Origin{fields[1], fields[2], fields[3]}
	}
	return origins
}

func saveOrigins(path string, origins map[string]Origin) {
	fields := make([]string, 0, originFields*len(origins))
	for key, origin := range origins {
		fields = append(fields, key, origin.Session, origin.Thread, origin.Dir)
	}
	body := strings.Join(fields, fieldEnd)
	_ = disk.ReplaceCache(path, []byte(checksumOf(body)+fieldEnd+body)) // it is only a cache
}

func checksumOf(text string) string { return fmt.Sprint(crc32.ChecksumIEEE([]byte(text))) }
