package source

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
	"github.com/git-ctx/ctx/internal/system/pathname"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// Compressed ends the name of a log that is compressed with zstd.
const Compressed = ".zst"

const maxZstdWindow = 32 << 20

// OpenFile opens a log for reading, and decompresses it if its name says so.
func OpenFile(path string) (io.ReadCloser, error) {
	// Opening a pipe would wait for a writer, and stall the commit.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &os.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(path, Compressed) {
		return file, nil
	}
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return compressedFile{decoder, file}, nil
}

// CheckUTF8 refuses a file that a person or a script saved in another encoding.
func CheckUTF8(path string) error {
	file, err := OpenFile(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := plaintext.Check(file); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

// ReadFile returns the text of a file that accompanies a log, or of its compressed
// copy, as [plaintext.Decode] does. It is for small files, and refuses one over limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := OpenFile(path)
	if errors.Is(err, os.ErrNotExist) {
		if compressed, otherErr := OpenFile(path + Compressed); otherErr == nil {
			file, err = compressed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	text, textErr := plaintext.Decode(data)
	if err = errors.Join(err, textErr); err != nil {
		return text, fmt.Errorf("reading %s: %w", path, err)
	}
	return text, nil
}

// ReadJSON returns the document in a small file that accompanies a log. If that is
// missing or damaged, so is the value.
func ReadJSON(path string, limit int64) lazyjson.Value {
	text, _ := ReadFile(path, limit)
	return lazyjson.Parse(text)
}

// Head returns a file's first bytes, or nothing if it cannot be read. A scan reports that.
func Head(path string, size int) []byte {
	file, err := OpenFile(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head := make([]byte, size)
	length, _ := io.ReadFull(file, head)
	return head[:length]
}

// Existing lists the file at path, if there is one.
func Existing(path string) []string {
	if _, regular := Stat(Log{Path: path}); !regular {
		return nil
	}
	return []string{path}
}

type compressedFile struct {
	decoder *zstd.Decoder
	file    *os.File
}

// Read treats a stream that was cut short like a log that was.
func (c compressedFile) Read(p []byte) (int, error) {
	n, err := c.decoder.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

func (c compressedFile) Close() error {
	c.decoder.Close()
	return c.file.Close()
}

// AbsPath returns name as a clean path with forward slashes, taken from dir if
// it is relative. Logs travel, so Windows paths are understood on any system.
func AbsPath(dir, name string) string { return pathname.Resolve(dir, name) }

// Dashed turns each character outside A-Za-z0-9 into "-", as several agents do
// to name a project's folder. They count in UTF-16, where an emoji is two.
func Dashed(dir string) string {
	var name strings.Builder
	name.Grow(len(dir))
	for _, r := range dir {
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9':
			name.WriteRune(r)
		case r > 0xFFFF:
			name.WriteString("--")
		default:
			name.WriteByte('-')
		}
	}
	return name.String()
}

// Under returns a path below a folder, or "" if the folder is.
func Under(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// Stem returns a name without an extension, be the file compressed or not, and whether it had it.
func Stem(name, extension string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(name, Compressed), extension)
}

// HasExtension is the second result of [Stem].
func HasExtension(name, extension string) bool {
	_, has := Stem(name, extension)
	return has
}
