package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// reflogLineSize is well above the usual length of a line in a reflog file.
const reflogLineSize = 1 << 10

// A ReflogEntry is one move of HEAD.
type ReflogEntry struct {
	Commit string // where HEAD went
	When   time.Time
	Action string // what git did, such as "commit (amend)" or "rebase (pick)"
}

// Reflog returns up to limit of the latest moves of this work tree's HEAD, oldest
// first. It is empty if git keeps no reflog.
func (r *Repo) Reflog(ctx context.Context, limit int) ([]ReflogEntry, error) {
	if _, err := os.Stat(filepath.Join(r.CommonDir, "reftable")); err == nil {
		return r.askReflog(ctx, limit)
	}
	lines, err := lastLines(filepath.Join(r.GitDir, "logs", "HEAD"), int64(limit+4)*reflogLineSize)
	var entries []ReflogEntry
	for _, line := range lines[max(0, len(lines)-limit):] {
		// old new name <email> seconds zone TAB subject
		head, subject, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) >= 4 && IsID(fields[1]) {
			entries = append(entries, reflogEntry(fields[1], fields[len(fields)-2], subject))
		}
	}
	return entries, err
}

func (r *Repo) askReflog(ctx context.Context, limit int) ([]ReflogEntry, error) {
	out, err := r.Run(ctx, "log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--date=unix",
		"--format=%H %gd %gs", "--max-count="+strconv.Itoa(limit), "HEAD", "--")
	var entries []ReflogEntry
	for line := range strings.Lines(string(out)) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			entries = append(entries, reflogEntry(fields[0], strings.Trim(fields[1], "HEAD@{}"), fields[2]))
		}
	}
	slices.Reverse(entries)
	return entries, err
}

func reflogEntry(commit, seconds, subject string) ReflogEntry {
	when, _ := strconv.ParseInt(seconds, 10, 64) // a broken date is a very old one
	action, _, _ := strings.Cut(subject, ":")
	return ReflogEntry{commit, time.Unix(when, 0), action}
}

// lastLines returns the whole lines among the last size bytes of a file. A
// missing file has none.
func lastLines(path string, size int64) ([]string, error) {
	file, err := os.Open(path)
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	_, seekErr := file.Seek(-size, io.SeekEnd) // fails if the file is shorter
	content, err := io.ReadAll(file)
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	if seekErr == nil {
		lines = lines[1:]
	}
	return lines, err
}
