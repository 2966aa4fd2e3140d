package source

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Recent returns, with their sizes and times, the logs that are regular files
// and were written since a time. It reuses the slice. An agent that keeps all
// projects' logs together can have thousands, so they are looked at in parallel.
func Recent(logs []Log, since time.Time) []Log {
	const minBatch = 256
	var group sync.WaitGroup
	for batch := range slices.Chunk(logs, max(minBatch, len(logs)/runtime.GOMAXPROCS(0)+1)) {
		group.Go(func() {
			for i := range batch {
				var regular bool
				if batch[i], regular = Stat(batch[i]); !regular {
					batch[i].Path = ""
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(logs, func(log Log) bool { return log.Path == "" || log.Modified.Before(since) })
}

// ListDir returns a folder's entries. One that does not exist has none.
func ListDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
