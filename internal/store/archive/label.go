package archive

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/git-ctx/ctx/internal/store/notes"
)

// A kind says what a copy is to its session.
type kind string

const (
	kindLog       kind = "log"
	kindCompanion kind = "companion" // saved output, a backup, a title
	kindLinked    kind = "linked"    // the session's records from a file that sessions share
	kindProject   kind = "project"   // needed by all of a project's sessions, and without their text
)

// A label describes a copy. It holds none of the session's text.
type label struct {
	Format  int    `json:"format"`
	Kind    kind   `json:"kind"`
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Thread  string `json:"thread,omitempty"`
	outline
	// Whole is set if the copy is one document or text, and not a record a line.
	Whole bool `json:"whole,omitempty"`

	// The original, as it was found.
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// Length bytes of it were copied, and Digest tells whether it still has them.
	Length int64  `json:"length"`
	Digest string `json:"digest,omitempty"`

	// Quotes are the other sessions of which it has records, as a fork does.
	Quotes []string `json:"quotes,omitempty"`
	// Digests of the settings and the ledger's entries that were applied.
	Settings string `json:"settings,omitempty"`
	Erased   string `json:"erased,omitempty"`
}

// An outline is what only reading a session's logs tells.
type outline struct {
	Dirs   []string  `json:"dirs,omitempty"`   // where it started, then the work trees that it touched
	Masked []string  `json:"masked,omitempty"` // folders with stand-ins, beside the home
	First  time.Time `json:"first,omitzero"`   // the time of its first step
	Traces []string  `json:"traces,omitempty"`
}

func (l label) key() string { return notes.SessionKey(l.Agent, l.Session) }

// A stored is a copy in the archive.
type stored struct {
	label
	path string
	size int64
}

// The label is in a frame that zstd skips: a magic number, a length, and a
// payload of JSON that ends with its own length, so as to be found from the end.
const (
	labelMagic   = 0x184D2A5C
	labelHead    = 8
	labelTail    = 4
	maxLabelSize = 16 << 20
	suffix       = ".zst"
)

var errNoLabel = errors.New("it is damaged, or is not ctx's")

// write stores a copy. Its content may fill in the label.
func (a *Archive) write(path string, l *label, content func(io.Writer) error) error {
	return a.replace(path, func(file io.Writer) error {
		encoder, err := zstd.NewWriter(file, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true))
		if err != nil {
			return err
		}
		if err := errors.Join(content(encoder), encoder.Close()); err != nil {
			return err
		}
		l.Format = Format
		text, err := json.Marshal(l)
		if err != nil {
			return err
		}
		order := binary.LittleEndian
		frame := order.AppendUint32(order.AppendUint32(nil, labelMagic), uint32(len(text)+labelTail))
		_, err = file.Write(order.AppendUint32(append(frame, text...), uint32(len(text))))
		return err
	})
}

func readLabel(path string) (stored, error) {
	c := stored{path: path}
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer func() { _ = file.Close() }()
	if c.size, err = file.Seek(0, io.SeekEnd); err != nil {
		return c, err
	}
	var tail [labelTail]byte
	if _, err := file.ReadAt(tail[:], c.size-labelTail); err != nil {
		return c, errNoLabel
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > min(c.size, maxLabelSize) {
		return c, errNoLabel
	}
	frame := make([]byte, labelHead+length)
	_, err = file.ReadAt(frame, c.size-labelTail-int64(len(frame)))
	if err != nil || binary.LittleEndian.Uint32(frame) != labelMagic || json.Unmarshal(frame[labelHead:], &c.label) != nil {
		return c, errNoLabel
	}
	if c.Format > Format {
		return c, fmt.Errorf("it has format %d, from a newer ctx", c.Format)
	}
	return c, nil
}

// contents is an archive's copies, by the key of their session.
type contents map[string][]stored

// latest returns the copy that knows the most about its session.
func latest(copies []stored) stored {
	return slices.MaxFunc(copies, func(a, b stored) int {
		return cmp.Or(len(a.Dirs)-len(b.Dirs), len(a.Traces)-len(b.Traces), a.Modified.Compare(b.Modified))
	})
}

// list reads every label. A copy that has none is a problem, and hides no other.
func (a *Archive) list() (all contents, problems []error) {
	all = contents{}
	_ = filepath.WalkDir(a.path(copiesDir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			var c stored
			if c, err = readLabel(path); err == nil {
				all[c.key()] = append(all[c.key()], c)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, fmt.Errorf("cannot read the archived %s: %w", path, err))
		}
		return nil
	})
	return all, problems
}
