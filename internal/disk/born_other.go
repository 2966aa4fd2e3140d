//go:build !linux && !darwin

package disk

import (
	"io/fs"
	"time"
)

// Windows gives a file that is made again the creation time of the one before.
func born(string, fs.FileInfo) time.Time { return time.Time{} }
