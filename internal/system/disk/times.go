package disk

import (
	"os"
	"time"
)

// Modified returns when a file was last written, or zero if that is unknown.
func Modified(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
