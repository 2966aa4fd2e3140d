// Package journal keeps notes on disk from before they are written to git until
// they have been read back, and lets one process write at a time.
package journal

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// The files of a journal.
const (
	lockName      = "lock"
	tipName       = "tip"
	batchSuffix   = ".batch"
	draftSuffix   = ".draft"   // a batch that is being written
	scratchSuffix = ".scratch" // of the process that holds the lock
)

const (
	lockPoll = 2 * time.Millisecond
	// draftLife is the age at which a draft's writer is taken for dead.
	draftLife = time.Minute
)

// A Journal is the folder that holds one repository's journal.
type Journal string

// A Write is one note on its way into git.
type Write struct {
	Commit  string
	Replace bool   // not a union with the stored note
	Note    []byte // whole lines, each of which starts with "{"
}

// A Batch is the writes of one call to [Journal.Append].
type Batch struct {
	Writes []Write
	path   string
}

// Append stores writes, all or none. It needs no lock, so a writer that gives up
// waiting for the lock leaves its notes to the next one.
func (j Journal) Append(writes []Write) error {
	if err := os.MkdirAll(string(j), 0o777); err != nil {
		return err
	}
	draft, err := j.create(draftSuffix)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(draft)
	for _, write := range writes {
		fmt.Fprintf(buffer, "%s %t\n%s", write.Commit, write.Replace, write.Note)
	}
	if err = errors.Join(buffer.Flush(), draft.Close()); err == nil {
		err = disk.Rename(draft.Name(), strings.TrimSuffix(draft.Name(), draftSuffix)+batchSuffix)
	}
	if err != nil {
		return errors.Join(err, disk.Remove(draft.Name()))
	}
	return nil
}

// create makes a new file whose name sorts by time. Unlike os.CreateTemp's, its
// permissions suit a repository that a group shares.
func (j Journal) create(suffix string) (*os.File, error) {
	for {
		name := fmt.Sprintf("%020d-%d%s", time.Now().UnixNano(), os.Getpid(), suffix)
		file, err := os.OpenFile(j.path(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// Pending returns the batches that are not done, oldest first.
func (j Journal) Pending() ([]Batch, error) {
	paths, err := j.files(batchSuffix)
	if err != nil {
		return nil, err
	}
	batches := make([]Batch, 0, len(paths))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		batches = append(batches, Batch{parse(data), path})
	}
	return batches, nil
}

func parse(data []byte) []Write {
	var writes []Write
	for line := range bytes.Lines(data) {
		if line[0] != '{' {
			commit, replace, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
			writes = append(writes, Write{Commit: commit, Replace: replace == "true"})
		} else if last := len(writes) - 1; last >= 0 {
			writes[last].Note = append(writes[last].Note, line...)
		}
	}
	return writes
}

// Done removes batches that git now holds, and remembers the notes commit that
// holds them.
func (j Journal) Done(batches []Batch, tip string) error {
	if tip != j.Tip() {
		// Written in place: ids have one length, and a rename would cost a flush.
		file, err := os.OpenFile(j.path(tipName), os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(file, "%-64s\n", tip)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	for _, batch := range batches {
		if err := disk.Remove(batch.path); err != nil {
			return err
		}
	}
	return nil
}

// Tip returns the notes commit that [Journal.Done] was last given, or "".
func (j Journal) Tip() string {
	data, _ := os.ReadFile(j.path(tipName)) // without it, there is nothing to restore from
	return strings.TrimSpace(string(data))
}

// Lock waits until no other process writes. The system releases the lock of a
// process that dies; interrupted reports that the last holder died while git
// was writing for it.
func (j Journal) Lock(ctx context.Context) (unlock func(), interrupted bool, err error) {
	if err := os.MkdirAll(string(j), 0o777); err != nil {
		return nil, false, err
	}
	lock := flock.New(j.path(lockName), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, false, fmt.Errorf("waiting for another ctx to finish writing: %w", err)
	}
	return func() { _ = lock.Close() }, j.sweep(), nil
}

// sweep removes what dead processes left, which may hold text, and reports
// whether a scratch file was among it. A file that resists goes next time.
func (j Journal) sweep() bool {
	leftovers, _ := j.files(scratchSuffix, draftSuffix)
	found := false
	for _, path := range leftovers {
		isScratch := strings.HasSuffix(path, scratchSuffix)
		if info, err := os.Stat(path); err == nil && (isScratch || time.Since(info.ModTime()) > draftLife) {
			_ = disk.Remove(path)
		}
		found = found || isScratch
	}
	return found
}

// WithScratch lends the holder of the lock an empty file. Even unused, it tells the
// next holder that this one was killed while it wrote.
func (j Journal) WithScratch(use func(*os.File) error) error {
	file, err := j.create(scratchSuffix)
	if err != nil {
		return err
	}
	return errors.Join(use(file), file.Close(), disk.Remove(file.Name()))
}

// DropDrafts removes every batch that is still being written, however young.
// A writer that is alive reports the failure.
func (j Journal) DropDrafts() error {
	drafts, err := j.files(draftSuffix)
	for _, path := range drafts {
		err = errors.Join(err, disk.Remove(path))
	}
	return err
}

func (j Journal) files(suffixes ...string) ([]string, error) {
	entries, err := os.ReadDir(string(j))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		for _, suffix := range suffixes {
			if strings.HasSuffix(entry.Name(), suffix) {
				paths = append(paths, j.path(entry.Name()))
			}
		}
	}
	return paths, err
}

func (j Journal) path(name string) string { return filepath.Join(string(j), name) }
