package git

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

const submoduleMode = "160000"

// A patch is the two versions of a file, as one of git's patches shows them.
type patch struct {
	old, new       []string
	added, removed []int
	size           int
	binary         bool
}

// blobPair identifies a patch. A file's name cannot, because git quotes it there.
type blobPair struct{ old, new string }

// readChanges reads one diff: a raw record for each file, then the patches.
func readChanges(out *bufio.Reader) ([]Change, error) {
	var changes []Change
	for peek(out) == ':' {
		change, err := readRawRecord(out)
		if err != nil {
			return nil, err
		}
		if change.Blob != "" || change.OldBlob != "" {
			changes = append(changes, change)
		}
	}
	if peek(out) == 0 {
		_, _ = out.Discard(1) // just seen
	}
	patches, err := readPatches(out)
	for i := range changes {
		fill(&changes[i], patches)
	}
	return changes, err
}

// readRawRecord reads ":mode mode id id status", with one more of each for every
// further parent, and the names that follow it.
func readRawRecord(out *bufio.Reader) (Change, error) {
	record, err := readField(out)
	if err != nil {
		return Change{}, err
	}
	fields := strings.Fields(strings.TrimLeft(record, ":"))
	parents := strings.Count(record, ":")
	if len(fields) != 2*parents+3 {
		return Change{}, fmt.Errorf("unexpected record %q in git's diff", record)
	}
	modes, ids, status := fields[:parents+1], fields[parents+1:2*parents+2], fields[2*parents+2]
	names := make([]string, 1, parents+1)
	if parents > 1 || status[0] == 'R' {
		names = names[:parents+1]
	}
	for i := range names {
		if names[i], err = readField(out); err != nil {
			return Change{}, err
		}
	}
	change := Change{Path: names[len(names)-1], OldBlob: blobID(ids[0]), Blob: blobID(ids[parents])}
	if change.OldBlob != "" {
		change.OldPath = names[0]
	}
	if modes[0] == submoduleMode || modes[parents] == submoduleMode {
		change.Skipped = SkippedSubmodule
	}
	return change, nil
}

// readPatches reads up to the next commit's id, or to the end.
func readPatches(out *bufio.Reader) (map[blobPair]*patch, error) {
	patches := map[blobPair]*patch{}
	current, columns := &patch{}, 0 // columns is 0 outside a hunk
	for !atCommitID(out) {
		line, err := out.ReadString('\n')
		if errors.Is(err, io.EOF) && line == "" {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("reading git's diff: %w", err)
		}
		line = line[:len(line)-1]
		switch {
		case strings.HasPrefix(line, "diff --"):
			current, columns = &patch{}, 0
		case strings.HasPrefix(line, "@@"):
			columns = strings.IndexByte(line, ' ') - 1
		case columns > 0:
			if len(line) >= columns && strings.Trim(line[:columns], " +-") == "" {
				current.add(line[:columns], line[columns:])
			}
		case strings.HasPrefix(line, "index "):
			parents, result, _ := strings.Cut(strings.Fields(line)[1], "..")
			first, _, _ := strings.Cut(parents, ",")
			patches[blobPair{blobID(first), blobID(result)}] = current
		case strings.HasPrefix(line, "Binary files "):
			current.binary = true
		}
	}
	return patches, nil
}

// add takes a line of a hunk, which has one mark for each parent.
func (p *patch) add(marks, text string) {
	// Git applies its size limit neither to merges nor to files that an attribute calls text.
	if p.size += len(text); p.size > 2*MaxTextSize {
		*p = patch{size: p.size, binary: true}
		return
	}
	if strings.Trim(marks, "+") == "" {
		p.added = append(p.added, len(p.new))
	}
	if strings.Trim(marks, "-") == "" {
		p.removed = append(p.removed, len(p.old))
	}
	survives := !strings.Contains(marks, "-")
	if survives {
		p.new = append(p.new, text)
	}
	if marks[0] == '-' || marks[0] == ' ' && survives {
		p.old = append(p.old, text)
	}
}

func fill(c *Change, patches map[blobPair]*patch) {
	if c.Skipped != "" || c.Blob == c.OldBlob {
		return
	}
	before := patches[blobPair{c.OldBlob, c.Blob}]
	after := before
	if before == nil {
		// Git shows a change between file and link as a deletion and a creation.
		before, after = patches[blobPair{old: c.OldBlob}], patches[blobPair{new: c.Blob}]
	}
	switch {
	case before == nil || after == nil:
	case before.binary || after.binary:
		c.Skipped = SkippedBinary
	default:
		c.Old, c.Removed, c.New, c.Added = before.old, before.removed, after.new, after.added
	}
}

// blobID turns git's id of zeros, which stands for no file, into "".
func blobID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

func readField(out *bufio.Reader) (string, error) {
	field, err := out.ReadString(0)
	if err != nil {
		return "", fmt.Errorf("reading git's diff: %w", err)
	}
	return field[:len(field)-1], nil
}

// peek returns the next byte, or -1 at the end.
func peek(out *bufio.Reader) int {
	next, err := out.Peek(1)
	if err != nil {
		return -1
	}
	return int(next[0])
}

// atCommitID reports whether a commit's id comes next. No line of a patch starts like one.
func atCommitID(out *bufio.Reader) bool {
	next, err := out.Peek(40)
	return err == nil && isHex(next)
}

func isHex(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'f') })
}
