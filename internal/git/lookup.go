package git

import (
	"context"
	"fmt"
	"strings"
)

// ObjectIDs returns the id of the object that each name, such as "HEAD:path",
// stands for, or "". It reads no blob.
func (r *Repo) ObjectIDs(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	requests := make([]string, len(names))
	for i, name := range names {
		if !strings.ContainsAny(name, "\r\n") {
			requests[i] = name
		}
	}
	out, err := r.Command(ctx, "cat-file", "--batch-check=%(objectname)", "--buffer").InputLines(requests).Output()
	if err != nil {
		return nil, err
	}
	ids := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(ids) != len(names) {
		return nil, fmt.Errorf("git cat-file: %d answers to %d names", len(ids), len(names))
	}
	for i, id := range ids {
		if !IsID(id) {
			ids[i] = ""
		}
	}
	return ids, nil
}
