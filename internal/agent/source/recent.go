package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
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

func namesIn(dir string) (names []string, err error) {
	// The final dot makes the open fail at once on a pipe.
	file, err := os.Open(dir + string(filepath.Separator) + ".")
	if err == nil {
		names, err = file.Readdirnames(0)
		err = errors.Join(err, file.Close())
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	slices.Sort(names)
	return names, err
}
