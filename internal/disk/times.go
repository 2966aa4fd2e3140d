package disk

import (
	"os"
	"time"
)

// Times returns when a file was created and when it was last written. Either is
// zero if it is unknown.
func Times(path string) (created, modified time.Time) {
	info, err := os.Lstat(path)
	if err != nil {
		return created, modified
	}
	return born(path, info), info.ModTime()
}
