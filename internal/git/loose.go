package git

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// Loose reads and writes objects that have a file each, which is how git keeps new
// ones. It spares a commit three processes. It is not safe for concurrent use.
type Loose struct {
	repo *Repo
	// These are reused, since they are costly to make.
	deflater        *zlib.Writer
	inflater        io.Reader
	stored, content bufio.Reader
}

// Loose returns the repository's loose objects. It does no I/O.
func (r *Repo) Loose() *Loose { return &Loose{repo: r} }

func (l *Loose) path(id string) string {
	return filepath.Join(l.repo.CommonDir, "objects", id[:2], id[2:])
}

func (l *Loose) elsewhere() bool { return l.repo.Getenv("GIT_OBJECT_DIRECTORY") != "" }

// Get is [Objects.Get] for a full id or a full ref name. If the object is not
// found it may still be packed, borrowed, large or damaged, and git must be asked.
func (l *Loose) Get(name string, limit int64) (object Object, found bool) {
	if strings.HasPrefix(name, "refs/") {
		name = readLine(filepath.Join(l.repo.CommonDir, filepath.FromSlash(name)))
	}
	if !IsID(name) || l.elsewhere() {
		return Object{}, false
	}
	file, err := os.Open(l.path(name))
	if err != nil {
		return Object{}, false
	}
	defer func() { _ = file.Close() }()
	content, err := l.inflate(file)
	if err != nil {
		return Object{}, false
	}
	header, _ := content.ReadSlice(0) // a bad one has no size
	kind, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	size, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || size < 0 || size > min(limit, MaxTextSize) {
		return Object{}, false
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(content, data); err != nil {
		return Object{}, false
	}
	_, err = content.ReadByte() // reaching the end checks the checksum
	return Object{ID: name, Type: kind, Size: size, Data: data}, errors.Is(err, io.EOF)
}

func (l *Loose) inflate(file io.Reader) (_ *bufio.Reader, err error) {
	if l.stored.Reset(file); l.inflater == nil {
		l.inflater, err = zlib.NewReader(&l.stored)
	} else if err = l.inflater.(zlib.Resetter).Reset(&l.stored, nil); err != nil {
		l.inflater = nil
	}
	l.content.Reset(l.inflater)
	return &l.content, err
}

// Writable reports whether [Loose.Put] stores an object just as git would.
func (l *Loose) Writable(ctx context.Context) bool {
	if l.elsewhere() || l.repo.PlainObjects {
		return !l.elsewhere()
	}
	config, err := l.repo.Config(ctx)
	return err == nil && config.PlainObjects()
}

// PlainObjects reports whether no setting asks for a flush to disk, other
// permissions or a second hash when an object is stored.
func (c Config) PlainObjects() bool {
	keys := []string{"core.fsync", "core.fsyncObjectFiles", "core.sharedRepository", "core.createObject", "extensions.compatObjectFormat"}
	return !slices.ContainsFunc(keys, func(key string) bool { return c.All(key) != nil })
}

// Put stores an object, in a repository whose ids look like sample, and returns its id.
func (l *Loose) Put(kind string, data []byte, sample string) (id string, err error) {
	content := append(fmt.Appendf(nil, "%s %d\x00", kind, len(data)), data...)
	if len(sample) == 2*sha256.Size {
		id = fmt.Sprintf("%x", sha256.Sum256(content))
	} else {
		id = fmt.Sprintf("%x", sha1.Sum(content))
	}
	// A new time keeps git gc from pruning an object that is there already.
	if now := time.Now(); os.Chtimes(l.path(id), now, now) == nil {
		return id, nil
	}
	compressed, err := l.deflate(content)
	if err != nil {
		return "", err
	}
	return id, writeObjectFile(l.path(id), compressed)
}

func (l *Loose) deflate(content []byte) ([]byte, error) {
	var compressed bytes.Buffer
	if l.deflater == nil {
		l.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid, and is git's for loose objects
	}
	l.deflater.Reset(&compressed)
	_, err := l.deflater.Write(content)
	err = errors.Join(err, l.deflater.Close())
	return compressed.Bytes(), err
}

func writeObjectFile(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	// By this name git gc knows what a killed writer left.
	draft := filepath.Join(dir, fmt.Sprintf("tmp_obj_%d_%d", os.Getpid(), time.Now().UnixNano()))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = disk.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error is the one to report
	}
	return err
}

// MoveRef points a ref at the commit that build stores, unless the ref has moved on from
// old. An empty old means that it must not exist. Git starts up while build runs, and
// does nothing if that returns "". Cancelling ctx does not stop git, which could leave
// the ref locked.
func (r *Repo) MoveRef(ctx context.Context, ref, old string, build func() string) (commit string, err error) {
	input, orders, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer func() { _, _ = input.Close(), orders.Close() }()
	err = r.Command(context.WithoutCancel(ctx), "update-ref", "--stdin").Input(input).Stream(func(*bufio.Reader) (err error) {
		if commit = build(); commit != "" {
			_, err = fmt.Fprintln(orders, "update", ref, commit, cmp.Or(old, strings.Repeat("0", len(commit))))
		}
		return errors.Join(err, orders.Close())
	})
	return commit, err
}
