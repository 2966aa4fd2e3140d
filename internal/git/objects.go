package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unsafe"
)

// ErrMissing means that the repository has no object of the name asked for.
var ErrMissing = errors.New("no such object")

// An Object is a commit, tree, blob or tag.
type Object struct {
	ID   string
	Type string
	Size int64
	Data []byte // nil if Size is over the limit that the reader was given
}

// Objects reads any number of objects through one git process. It is not safe
// for concurrent use.
type Objects struct {
	command  *Command
	requests io.WriteCloser
	answers  *bufio.Reader
	closed   bool
}

// Objects starts a reader, which the caller must close.
func (r *Repo) Objects(ctx context.Context) (*Objects, error) {
	// Above the threshold, git sends a packed object as it inflates it.
	command := r.Command(ctx, "-c", "core.bigFileThreshold=1m", "cat-file", "--batch")
	requests, err := command.cmd.StdinPipe()
	if err != nil {
		return nil, command.failure(err)
	}
	answers, err := command.start()
	if err != nil {
		return nil, err
	}
	return &Objects{command: command, requests: requests, answers: answers}, nil
}

// Get returns the object that name, such as an id or "HEAD:path", stands for.
// An object larger than limit bytes comes without its data.
func (o *Objects) Get(name string, limit int64) (Object, error) {
	var data []byte
	object, err := o.read(name, limit, func(content *io.LimitedReader) error {
		data = make([]byte, content.N)
		_, err := io.ReadFull(content, data)
		return err
	})
	object.Data = data
	return object, err
}

// widePipe is the size of the pipe for a large object, and Linux's usual ceiling.
const widePipe = 1 << 20

// A LineReader takes an object's size, and its lines with their newlines.
type LineReader func(size int64, lines iter.Seq[string])

// Lines is [Objects.Get] for a caller that works on each line while git inflates
// the next. The object comes without its data.
func (o *Objects) Lines(name string, limit int64, read LineReader) (Object, error) {
	return o.read(name, limit, func(content *io.LimitedReader) (err error) {
		data := make([]byte, content.N)
		if content.N > widePipe {
			widen(o.command.stdout)
			preferLargePages(data)
		}
		read(content.N, func(yield func(string) bool) {
			for start, end, filled := 0, 0, 0; filled < len(data) && err == nil; start = end {
				var n int
				if n, err = content.Read(data[filled:]); filled+n == len(data) {
					end = len(data)
				} else if last := bytes.LastIndexByte(data[filled:filled+n], '\n'); last >= 0 {
					end = filled + last + 1
				}
				filled += n
				// The lines share the buffer, no byte of which is written twice.
				for line := range strings.Lines(unsafe.String(&data[start], end-start)) {
					if !yield(line) {
						return
					}
				}
			}
		})
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
}

// read asks for an object, and hands its content to use if it is within the limit.
func (o *Objects) read(name string, limit int64, use func(content *io.LimitedReader) error) (Object, error) {
	object, err := o.request(name)
	if errors.Is(err, ErrMissing) {
		return Object{}, err
	}
	content := &io.LimitedReader{R: o.answers, N: object.Size}
	if err == nil && object.Size <= limit {
		err = use(content)
	}
	if err == nil {
		// A newline follows the content, so this also fails if git stopped short.
		_, err = io.CopyN(io.Discard, o.answers, content.N+1)
	}
	if err != nil {
		return Object{}, cmp.Or(o.Close(), fmt.Errorf("reading from git cat-file: %w", err))
	}
	return object, nil
}

// request returns the header of git's answer.
func (o *Objects) request(name string) (Object, error) {
	if strings.ContainsAny(name, "\r\n") {
		return Object{}, fmt.Errorf("%q: %w", name, ErrMissing)
	}
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return Object{}, err
	}
	header, err := o.answers.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	if fields := strings.Fields(header); len(fields) == 3 {
		if size, err := strconv.ParseInt(fields[2], 10, 64); err == nil {
			return Object{ID: fields[0], Type: fields[1], Size: size}, nil
		}
	}
	return Object{}, fmt.Errorf("%s: %w", strings.TrimSpace(header), ErrMissing)
}

// Close ends the process.
func (o *Objects) Close() error {
	if o.closed {
		return nil
	}
	o.closed = true
	_ = o.requests.Close() // Wait reports what matters
	return o.command.failure(o.command.cmd.Wait())
}
